#include "analysis/scheduler.h"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "analysis/summarize.h"
#include "support/parallel.h"

namespace jescape::analysis {

struct Task {
  Task(Environment& environment, SummaryTable& summaries) : solver(environment, summaries) {}

  Solver solver;
  /// The summary that it makes; if null, it judges the method at `index`.
  SummaryEntry* entry = nullptr;
  std::size_t index = 0;
  SummaryEntry* awaited = nullptr;
  Task* next_waiter = nullptr;
};

namespace {

/// Neighbours share callees, so each thread takes a run of methods.
constexpr std::size_t methods_per_turn = 16;

/// The one that has absorbed the most goes on, so that a large cycle is not absorbed by each of its members.
bool breaks_cycle_before(const Task& left, const Task& right) {
  if (left.solver.absorbed_count() != right.solver.absorbed_count()) {
    return left.solver.absorbed_count() > right.solver.absorbed_count();
  }
  if (!left.entry->key.bound != !right.entry->key.bound) return left.entry->key.bound != nullptr;
  return name_less(left.entry->key, right.entry->key);
}

class Scheduler {
 public:
  Scheduler(Environment& environment, SummaryTable& summaries, std::size_t count,
            llvm::function_ref<const Method*(std::size_t)> method_at,
            llvm::function_ref<void(std::size_t, const Solution&)> use)
      : environment_(environment), summaries_(summaries), count_(count), method_at_(method_at), use_(use) {}

  void work() {
    Worker worker;
    while (Task* task = next_task(worker)) {
      while (task) {
        SummaryEntry* needed = task->solver.run();
        task = needed ? wait(worker, *task, *needed) : finish(worker, *task);
      }
    }
  }

 private:
  struct Worker {
    std::vector<Task*> spare_tasks;
    std::size_t next_index = 0;
    std::size_t end_index = 0;
  };

  Task& new_task(Worker& worker) {
    if (worker.spare_tasks.empty()) {
      const std::lock_guard lock(tasks_mutex_);
      return tasks_.emplace_back(environment_, summaries_);
    }
    Task& task = *worker.spare_tasks.back();
    worker.spare_tasks.pop_back();
    return task;
  }

  /// Null when all is done.
  Task* next_task(Worker& worker) {
    while (true) {
      while (worker.next_index < worker.end_index && !has_ready_.load(std::memory_order_relaxed)) {
        const std::size_t index = worker.next_index++;
        const Method* method = method_at_(index);
        if (!method) continue;
        Task& task = new_task(worker);
        task.entry = nullptr;
        task.index = index;
        task.solver.start({method}, Goal::Verdicts);
        return &task;
      }
      std::unique_lock lock(mutex_);
      if (ready_.empty() && worker.next_index < worker.end_index) continue;
      if (ready_.empty() && next_index_ < count_) {
        worker.next_index = next_index_;
        worker.end_index = next_index_ = std::min(next_index_ + methods_per_turn, count_);
        continue;
      }
      if (ready_.empty()) {
        // A task that waits is part of a chain whose head is running, so all is done when all are idle.
        if (++idle_workers_ == job_count_) changed_.notify_all();
        changed_.wait(lock, [&] { return !ready_.empty() || idle_workers_ == job_count_; });
        if (ready_.empty()) return nullptr;
        --idle_workers_;
      }
      return take_ready();
    }
  }

  Task* take_ready() {
    Task* task = ready_.back();
    ready_.pop_back();
    has_ready_.store(!ready_.empty(), std::memory_order_relaxed);
    return task;
  }

  /// Returns the task that this thread goes on with, if any.
  Task* wait(Worker& worker, Task& task, SummaryEntry& needed) {
    std::unique_lock lock(mutex_);
    if (needed.summary.load(std::memory_order_relaxed)) return &task;
    task.awaited = &needed;
    task.next_waiter = std::exchange(needed.waiters, &task);
    if (!needed.maker) {
      Task& maker = *(needed.maker = &new_task(worker));
      maker.entry = &needed;
      lock.unlock();
      maker.solver.start(needed.key, Goal::Summary);
      return &maker;
    }
    Task* breaker = &task;
    for (Task* member = needed.maker; member != &task; member = member->awaited->maker) {
      if (!member->awaited || !task.entry) return nullptr;
    }
    for (Task* member = needed.maker; member != &task; member = member->awaited->maker) {
      if (breaks_cycle_before(*member, *breaker)) breaker = member;
    }
    SummaryEntry& absorbed = *std::exchange(breaker->awaited, nullptr);
    Task** link = &absorbed.waiters;
    while (*link != breaker) link = &(*link)->next_waiter;
    *link = breaker->next_waiter;
    lock.unlock();
    breaker->solver.absorb(absorbed);
    return breaker;
  }

  Task* finish(Worker& worker, Task& task) {
    worker.spare_tasks.push_back(&task);
    if (!task.entry) {
      use_(task.index, task.solver.solution());
      return nullptr;
    }
    const Body& summary = summarize(task.solver.solution());
    const std::lock_guard lock(mutex_);
    task.entry->summary.store(&summary, std::memory_order_release);
    task.entry->maker = nullptr;
    for (Task* waiter = std::exchange(task.entry->waiters, nullptr); waiter; waiter = waiter->next_waiter) {
      waiter->awaited = nullptr;
      ready_.push_back(waiter);
    }
    Task* next = ready_.empty() ? nullptr : take_ready();
    if (!ready_.empty()) changed_.notify_all();
    return next;
  }

  Environment& environment_;
  SummaryTable& summaries_;
  const std::size_t count_;
  const unsigned job_count_ = job_count();
  llvm::function_ref<const Method*(std::size_t)> method_at_;
  llvm::function_ref<void(std::size_t, const Solution&)> use_;

  std::mutex tasks_mutex_;
  std::deque<Task> tasks_;
  /// Guards what follows, and who makes and awaits each summary.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Task*> ready_;
  std::atomic<bool> has_ready_{false};
  std::size_t next_index_ = 0;
  unsigned idle_workers_ = 0;
};

}  // namespace

void solve_all(Environment& environment, SummaryTable& summaries, std::size_t count,
               llvm::function_ref<const Method*(std::size_t)> method_at,
               llvm::function_ref<void(std::size_t, const Solution&)> use) {
  Scheduler scheduler(environment, summaries, count, method_at, use);
  on_all_threads([&](unsigned) { scheduler.work(); });
}

}  // namespace jescape::analysis
