#include "support/threads/thread_pool.h"

#include <llvm/Support/ErrorHandling.h>

#include <condition_variable>
#include <deque>
#include <mutex>

#include "support/system/threads.h"

namespace jescape {
namespace {

class ThreadPool {
 public:
  void run(unsigned count, llvm::function_ref<void(unsigned)> work) {
    Batch batch{work, count - 1, {}};
    std::unique_lock lock(mutex_);
    for (unsigned index = 1; index < count; ++index) shares_.push_back({&batch, index});
    while (idle_ < shares_.size()) add_thread();
    lock.unlock();
    has_shares_.notify_all();
    work(0);
    lock.lock();
    batch.done.wait(lock, [&] { return batch.unfinished == 0; });
  }

 private:
  struct Batch {
    llvm::function_ref<void(unsigned)> work;
    unsigned unfinished;
    std::condition_variable done;
  };
  struct Share {
    Batch* batch;
    unsigned index;
  };

  void add_thread() {
    const auto run = [](void* pool) -> void* { static_cast<ThreadPool*>(pool)->serve(); };
    start_lasting_thread(run, this);
    ++idle_;
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      has_shares_.wait(lock, [&] { return !shares_.empty(); });
      const Share share = shares_.front();
      shares_.pop_front();
      --idle_;
      lock.unlock();
      share.batch->work(share.index);
      lock.lock();
      ++idle_;
      if (--share.batch->unfinished == 0) share.batch->done.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_shares_;
  std::deque<Share> shares_;
  std::size_t idle_ = 0;
};

}  // namespace

void start_lasting_thread(void* (*run)(void*), void* argument) {
  if (!start_thread(run, argument)) llvm::report_bad_alloc_error(out_of_threads);
}

void run_together(unsigned count, llvm::function_ref<void(unsigned)> work) {
  // Its threads wait in it until the process ends.
  static ThreadPool& pool = *new ThreadPool;
  pool.run(count, work);
}

}  // namespace jescape
