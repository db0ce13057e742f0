#include "analysis/schedule/scheduler.h"

#include <llvm/ADT/ScopeExit.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "analysis/schedule/cycle.h"
#include "analysis/summary/join.h"
#include "analysis/summary/summarize.h"
#include "support/parallel.h"

namespace jescape::analysis {

/// The summary `entry`, or if that is null the question at `index`.
struct Job {
  SummaryEntry* entry = nullptr;
  std::size_t index = 0;
  Question question = {};
  /// Null until it starts, or starts again.
  std::unique_ptr<Solver> solver = nullptr;
  bool has_started_again = false;
  /// It is one of a round of several, whose summaries change together when the last is done.
  bool is_in_round = false;

  void start() const {
    if (entry) return solver->start(entry->key, Goal::Summary);
    if (question.stack) return solver->start_along(*question.stack, question.scrutiny);
    solver->start({question.method}, Goal::Verdicts);
  }
};

/// What one thread runs at a time: one job, or those of a cycle, the last first.
struct Task {
  llvm::SmallVector<Job, 1> jobs;
  std::unique_ptr<Cycle> cycle;
  /// Of the members of the cycle's round that are done.
  std::vector<std::pair<SummaryEntry*, Cycle::Draft>> drafts;
  SummaryEntry* awaited = nullptr;
  Task* next_waiter = nullptr;
};

namespace {

using FinalSummary = std::pair<SummaryEntry*, const Body*>;

/// Neighbours share callees, so each thread takes a run of methods.
constexpr std::size_t methods_per_turn = 16;
/// While this many tasks wait, one more gives up its graph and builds it again later, to the same result.
constexpr std::size_t max_waiting_graphs = 64;
constexpr std::size_t max_spare_solvers = 24;

/// The largest cycle takes the others in, which keeps joining linear.
bool leads_before(const Task* left, const Task* right) {
  const auto size = [](const Task* task) { return task->cycle ? task->cycle->size() : 0; };
  if (size(left) != size(right)) return size(left) > size(right);
  return name_less(left->jobs.back().entry->key, right->jobs.back().entry->key);
}

class Scheduler {
 public:
  Scheduler(Environment& environment, SummaryTable& summaries, std::size_t count,
            llvm::function_ref<Question(std::size_t)> question_at,
            llvm::function_ref<void(std::size_t, const Solution&)> use)
      : environment_(environment), summaries_(summaries), question_at_(question_at), use_(use) {
    for (unsigned thread = 0; thread < job_count_; ++thread) {
      stretches_.push_back({count * thread / job_count_, count * (thread + 1) / job_count_});
    }
  }

  void work(unsigned thread) {
    Worker worker;
    worker.thread = thread;
    while (Task* task = next_task(worker)) {
      while (task) task = step(worker, *task);
    }
  }

 private:
  /// Each thread starts in its own part of the methods, so that two seldom wait for one package's index.
  struct Stretch {
    std::size_t next;
    std::size_t end;
  };

  struct Worker {
    unsigned thread = 0;
    std::vector<Task*> spare_tasks;
    std::vector<std::unique_ptr<Solver>> spare_solvers;
    std::size_t next_index = 0;
    std::size_t end_index = 0;
  };

  /// A few solvers are kept for the capacity of their tables.
  static void recycle(Worker& worker, std::unique_ptr<Solver> solver) {
    if (worker.spare_solvers.size() < max_spare_solvers) worker.spare_solvers.push_back(std::move(solver));
  }

  std::unique_ptr<Solver> new_solver(Worker& worker) {
    if (worker.spare_solvers.empty()) return std::make_unique<Solver>(environment_, summaries_);
    std::unique_ptr<Solver> solver = std::move(worker.spare_solvers.back());
    worker.spare_solvers.pop_back();
    return solver;
  }

  Task& new_task(Worker& worker) {
    if (worker.spare_tasks.empty()) {
      const std::lock_guard lock(tasks_mutex_);
      return tasks_.emplace_back();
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
        const Question question = question_at_(index);
        if (!question.method && !question.stack) continue;
        Task& task = new_task(worker);
        task.jobs.push_back({nullptr, index, question});
        return &task;
      }
      std::unique_lock lock(mutex_);
      if (ready_.empty() && worker.next_index < worker.end_index) continue;
      const auto has_methods = [](const Stretch& stretch) { return stretch.next < stretch.end; };
      Stretch* stretch = &stretches_[worker.thread];
      if (!has_methods(*stretch)) stretch = llvm::find_if(stretches_, has_methods);
      if (ready_.empty() && stretch == stretches_.end()) {
        // A task that waits is part of a chain whose head is running, so all is done when all are idle.
        if (++idle_workers_ == job_count_) changed_.notify_all();
        changed_.wait(lock, [&] { return !ready_.empty() || idle_workers_ == job_count_; });
        if (ready_.empty()) return nullptr;
        --idle_workers_;
      }
      if (!ready_.empty()) return take_ready();
      // A thread that has finished its own stretch takes from the far end of another's.
      const std::size_t length = std::min(methods_per_turn, stretch->end - stretch->next);
      const bool is_own = stretch == &stretches_[worker.thread];
      worker.next_index =
          is_own ? std::exchange(stretch->next, stretch->next + length) : stretch->end -= length;
      worker.end_index = worker.next_index + length;
    }
  }

  Task* take_ready() {
    Task* task = ready_.back();
    ready_.pop_back();
    has_ready_.store(!ready_.empty(), std::memory_order_relaxed);
    return task;
  }

  /// Runs the task's last job as far as it gets. Each of these returns the task to go on with, if
  /// any.
  Task* step(Worker& worker, Task& task) {
    Job& current = task.jobs.back();
    if (!current.solver) {
      current.solver = new_solver(worker);
      current.start();
    }
    if (SummaryEntry* needed = current.solver->run()) {
      if (!task.cycle || !task.cycle->contains(*needed)) return wait(worker, task, *needed);
      task.cycle->note_read(*needed, *current.entry);
      current.solver->assume(*needed, task.cycle->summary_of(*needed));
      return &task;
    }
    Job job = task.jobs.pop_back_val();
    const Solution& solution = job.solver->solution();
    const auto recycled = llvm::make_scope_exit([&] { recycle(worker, std::move(job.solver)); });
    if (!job.entry) {
      use_(job.index, solution);
      worker.spare_tasks.push_back(&task);
      return nullptr;
    }
    if (!task.cycle) return publish(worker, task, {{job.entry, &summarize(solution, summaries_.arena())}});
    Cycle::Draft draft = task.cycle->draft(*job.entry, solution);
    if (job.is_in_round)
      task.drafts.emplace_back(job.entry, std::move(draft));
    else
      task.cycle->update(*job.entry, std::move(draft), environment_);
    return go_on_with_cycle(worker, task);
  }

  Task* go_on_with_cycle(Worker& worker, Task& task) {
    while (task.jobs.empty()) {
      // Timing decides which were done first, so that order must not count. Readers of one that changes
      // become stale in any order.
      for (auto& [entry, draft] : std::exchange(task.drafts, {}))
        task.cycle->update(*entry, std::move(draft), environment_);
      const auto round = task.cycle->next_round();
      if (round.size() == 1) {
        task.jobs.push_back({round.front()});
      } else if (!round.empty()) {
        solve_together(task, round);
      } else {
        std::vector<FinalSummary> finals;
        for (const Cycle::Member& member : task.cycle->members())
          finals.emplace_back(member.entry, &lasting_copy(*member.summary, summaries_.arena()));
        task.cycle.reset();
        return publish(worker, task, finals);
      }
    }
    return &task;
  }

  /// On all cores, over summaries that stay as they are. One that needs a summary from outside the cycle
  /// becomes a job of the task.
  void solve_together(Task& task, llvm::ArrayRef<SummaryEntry*> round) {
    struct Attempt {
      Job job;
      llvm::SmallVector<const SummaryEntry*> read;
      std::optional<Cycle::Draft> draft;
    };
    std::vector<Attempt> attempts(round.size());
    std::atomic<std::size_t> next = 0;
    on_all_threads([&](unsigned) {
      Worker helper;
      for (std::size_t index = next++; index < round.size(); index = next++) {
        auto& [job, read, draft] = attempts[index];
        job = {.entry = round[index], .solver = new_solver(helper), .is_in_round = true};
        job.start();
        SummaryEntry* needed = job.solver->run();
        for (; needed && task.cycle->contains(*needed); needed = job.solver->run())
          job.solver->assume(*read.emplace_back(needed), task.cycle->summary_of(*needed));
        if (needed) continue;
        draft = task.cycle->draft(*job.entry, job.solver->solution());
        recycle(helper, std::move(job.solver));
      }
    });
    for (auto& [job, read, draft] : attempts) {
      for (const SummaryEntry* entry : read) task.cycle->note_read(*entry, *job.entry);
      if (draft)
        task.drafts.emplace_back(job.entry, std::move(*draft));
      else
        task.jobs.push_back(std::move(job));
    }
  }

  Task* wait(Worker& worker, Task& task, SummaryEntry& needed) {
    std::unique_lock lock(mutex_);
    if (needed.summary.load(std::memory_order_relaxed)) return &task;
    task.awaited = &needed;
    task.next_waiter = std::exchange(needed.waiters, &task);
    Job& job = task.jobs.back();
    if (++waiting_count_ > max_waiting_graphs && !task.cycle && !std::exchange(job.has_started_again, true)) {
      recycle(worker, std::move(job.solver));
    }
    if (!needed.maker) {
      Task& maker = *(needed.maker = &new_task(worker));
      maker.jobs.push_back({&needed});
      return &maker;
    }
    if (!job.entry) return nullptr;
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
      leader.cycle->add(*leader.jobs.back().entry);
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
        leader.cycle->add(*member->jobs.back().entry);
      }
      for (const Cycle::Member& added : leader.cycle->members().drop_front(known))
        added.entry->maker = &leader;
      llvm::move(member->jobs, std::back_inserter(leader.jobs));
      member->jobs.clear();
      llvm::move(std::exchange(member->drafts, {}), std::back_inserter(leader.drafts));
      worker.spare_tasks.push_back(member);
    }
    return &leader;
  }

  Task* publish(Worker& worker, Task& task, llvm::ArrayRef<FinalSummary> finals) {
    worker.spare_tasks.push_back(&task);
    const std::lock_guard lock(mutex_);
    for (const auto& [entry, summary] : finals) {
      entry->summary.store(summary, std::memory_order_release);
      entry->maker = nullptr;
      for (Task* waiter = std::exchange(entry->waiters, nullptr); waiter; waiter = waiter->next_waiter) {
        waiter->awaited = nullptr;
        --waiting_count_;
        ready_.push_back(waiter);
      }
    }
    Task* next = ready_.empty() ? nullptr : take_ready();
    if (!ready_.empty()) changed_.notify_all();
    return next;
  }

  Environment& environment_;
  SummaryTable& summaries_;

  const unsigned job_count_ = job_count();
  llvm::function_ref<Question(std::size_t)> question_at_;
  llvm::function_ref<void(std::size_t, const Solution&)> use_;

  std::mutex tasks_mutex_;
  std::deque<Task> tasks_;
  /// Guards what follows, and who makes and awaits each summary.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Task*> ready_;
  std::atomic<bool> has_ready_{false};
  llvm::SmallVector<Stretch> stretches_;
  std::size_t waiting_count_ = 0;
  unsigned idle_workers_ = 0;
};

}  // namespace

void solve_all(Environment& environment, SummaryTable& summaries, std::size_t count,
               llvm::function_ref<Question(std::size_t)> question_at,
               llvm::function_ref<void(std::size_t, const Solution&)> use) {
  Scheduler scheduler(environment, summaries, count, question_at, use);
  on_all_threads([&](unsigned thread) { scheduler.work(thread); });
}

}  // namespace jescape::analysis
