#include "analysis/scheduler.h"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "analysis/cycle.h"
#include "analysis/summarize.h"
#include "support/parallel.h"

namespace jescape::analysis {

/// A solver at work on the summary `entry`, or if that is null on the verdicts of the method at `index`.
struct Job {
  Job(Environment& environment, SummaryTable& summaries) : solver(environment, summaries) {}

  Solver solver;
  SummaryEntry* entry = nullptr;
  std::size_t index = 0;
};

/// What one thread runs at a time: one job, or those of a cycle, the last first.
struct Task {
  llvm::SmallVector<Job*, 1> jobs;
  std::unique_ptr<Cycle> cycle;
  SummaryEntry* awaited = nullptr;
  Task* next_waiter = nullptr;
};

namespace {

/// Neighbours share callees, so each thread takes a run of methods.
constexpr std::size_t methods_per_turn = 16;
/// Each waiting task holds a graph, so no more methods are started while this many wait.
constexpr std::size_t max_waiting_tasks = 2000;

/// The largest cycle takes the others in, which keeps joining linear.
bool leads_before(const Task* left, const Task* right) {
  const auto size = [](const Task* task) { return task->cycle ? task->cycle->size() : 0; };
  if (size(left) != size(right)) return size(left) > size(right);
  return name_less(left->jobs.back()->entry->key, right->jobs.back()->entry->key);
}

/// Keeps the capacity of its objects. Each thread has its own list of spare ones.
template <typename T>
class Pool {
 public:
  template <typename... Args>
  T& take(std::vector<T*>& spare, Args&... args) {
    if (spare.empty()) {
      const std::lock_guard lock(mutex_);
      return all_.emplace_back(args...);
    }
    T& item = *spare.back();
    spare.pop_back();
    return item;
  }

 private:
  std::mutex mutex_;
  std::deque<T> all_;
};

class Scheduler {
 public:
  Scheduler(Environment& environment, SummaryTable& summaries, std::size_t count,
            llvm::function_ref<const Method*(std::size_t)> method_at,
            llvm::function_ref<void(std::size_t, const Solution&)> use)
      : environment_(environment), summaries_(summaries), count_(count), method_at_(method_at), use_(use) {}

  void work() {
    Worker worker;
    while (Task* task = next_task(worker)) {
      while (task) task = step(worker, *task);
    }
  }

 private:
  struct Worker {
    std::vector<Task*> spare_tasks;
    std::vector<Job*> spare_jobs;
    std::size_t next_index = 0;
    std::size_t end_index = 0;
  };

  Job& add_job(Worker& worker, Task& task, SummaryEntry* entry) {
    Job& job = jobs_.take(worker.spare_jobs, environment_, summaries_);
    job.entry = entry;
    task.jobs.push_back(&job);
    return job;
  }

  /// Null when all is done.
  Task* next_task(Worker& worker) {
    while (true) {
      while (worker.next_index < worker.end_index && !has_ready_.load(std::memory_order_relaxed)) {
        const std::size_t index = worker.next_index++;
        const Method* method = method_at_(index);
        if (!method) continue;
        Task& task = tasks_.take(worker.spare_tasks);
        Job& job = add_job(worker, task, nullptr);
        job.index = index;
        job.solver.start({method}, Goal::Verdicts);
        return &task;
      }
      std::unique_lock lock(mutex_);
      if (ready_.empty() && worker.next_index < worker.end_index) continue;
      // A task that waits is part of a chain whose head is running, so all is done when all are idle.

      ++idle_workers_;
      changed_.wait(lock, [&] { return !ready_.empty() || may_start_more() || idle_workers_ == job_count_; });
      if (ready_.empty() && !may_start_more()) {
        changed_.notify_all();
        return nullptr;
      }
      --idle_workers_;
      if (!ready_.empty()) return take_ready();
      worker.next_index = next_index_;
      worker.end_index = next_index_ = std::min(next_index_ + methods_per_turn, count_);
    }
  }

  bool may_start_more() const { return next_index_ < count_ && waiting_count_ < max_waiting_tasks; }

  Task* take_ready() {
    Task* task = ready_.back();
    ready_.pop_back();
    has_ready_.store(!ready_.empty(), std::memory_order_relaxed);
    return task;
  }

  /// Runs the task's last job as far as it gets. This and the next three return the task to go on with, if
  /// any.
  Task* step(Worker& worker, Task& task) {
    Job& job = *task.jobs.back();
    if (SummaryEntry* needed = job.solver.run()) {
      if (!task.cycle || !task.cycle->contains(*needed)) return wait(worker, task, *needed);
      job.solver.assume(*needed, task.cycle->read(*needed, *job.entry));
      return &task;
    }
    const Solution& solution = job.solver.solution();
    worker.spare_jobs.push_back(task.jobs.pop_back_val());
    if (!job.entry) {
      use_(job.index, solution);
      worker.spare_tasks.push_back(&task);
      return nullptr;
    }
    if (!task.cycle) return publish(worker, task, Cycle::Member{job.entry, &summarize(solution)});
    task.cycle->update(*job.entry, solution);
    if (!task.jobs.empty()) return &task;
    if (SummaryEntry* stale = task.cycle->next_stale()) {
      add_job(worker, task, stale).solver.start(stale->key, Goal::Summary);
      return &task;
    }
    const std::unique_ptr<Cycle> solved = std::move(task.cycle);
    return publish(worker, task, solved->members());
  }

  Task* wait(Worker& worker, Task& task, SummaryEntry& needed) {
    std::unique_lock lock(mutex_);
    if (needed.summary.load(std::memory_order_relaxed)) return &task;
    task.awaited = &needed;
    task.next_waiter = std::exchange(needed.waiters, &task);
    ++waiting_count_;
    if (!needed.maker) {
      Task& maker = *(needed.maker = &tasks_.take(worker.spare_tasks));
      lock.unlock();
      add_job(worker, maker, &needed).solver.start(needed.key, Goal::Summary);
      return &maker;
    }
    if (!task.jobs.back()->entry) return nullptr;
    llvm::SmallVector<Task*, 8> ring = {&task};
    for (Task* member = needed.maker; member != &task; member = member->awaited->maker) {
      if (!member->awaited) return nullptr;
      ring.push_back(member);
    }
    return join(worker, ring);
  }

  /// Each task of the ring waits for the next.
  Task* join(Worker& worker, llvm::MutableArrayRef<Task*> ring) {
    std::ranges::rotate(ring, std::ranges::min_element(ring, leads_before));
    Task& leader = *ring.front();
    if (!leader.cycle) {
      leader.cycle = std::make_unique<Cycle>();
      leader.cycle->add(*leader.jobs.back()->entry);
    }
    for (Task* member : ring) {
      Task** link = &std::exchange(member->awaited, nullptr)->waiters;
      while (*link != member) link = &(*link)->next_waiter;
      *link = member->next_waiter;
      --waiting_count_;
      if (member == &leader) continue;
      const std::size_t known = leader.cycle->size();
      if (const std::unique_ptr<Cycle> other = std::move(member->cycle)) {
        leader.cycle->add_all(*other);
      } else {
        leader.cycle->add(*member->jobs.back()->entry);
      }
      for (const Cycle::Member& added : leader.cycle->members().drop_front(known))
        added.entry->maker = &leader;
      llvm::append_range(leader.jobs, std::exchange(member->jobs, {}));
      worker.spare_tasks.push_back(member);
    }
    return &leader;
  }

  Task* publish(Worker& worker, Task& task, llvm::ArrayRef<Cycle::Member> members) {
    worker.spare_tasks.push_back(&task);
    const std::lock_guard lock(mutex_);
    for (const Cycle::Member& member : members) {
      member.entry->summary.store(member.summary, std::memory_order_release);
      member.entry->maker = nullptr;
      for (Task* waiter = std::exchange(member.entry->waiters, nullptr); waiter;
           waiter = waiter->next_waiter) {
        waiter->awaited = nullptr;
        --waiting_count_;
        ready_.push_back(waiter);
      }
    }
    Task* next = ready_.empty() ? nullptr : take_ready();
    if (!ready_.empty() || may_start_more()) changed_.notify_all();
    return next;
  }

  Environment& environment_;
  SummaryTable& summaries_;
  const std::size_t count_;
  const unsigned job_count_ = job_count();
  llvm::function_ref<const Method*(std::size_t)> method_at_;
  llvm::function_ref<void(std::size_t, const Solution&)> use_;

  Pool<Task> tasks_;
  Pool<Job> jobs_;
  /// Guards what follows, and who makes and awaits each summary.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Task*> ready_;
  std::atomic<bool> has_ready_{false};
  std::size_t next_index_ = 0;
  std::size_t waiting_count_ = 0;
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
