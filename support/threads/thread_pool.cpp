#include "support/threads/thread_pool.h"

#include <llvm/Support/ErrorHandling.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <thread>

#include "support/threads/interrupts.h"

namespace jescape {
namespace {

class ThreadPool {
 public:
  void run(unsigned count, llvm::function_ref<void(unsigned)> work) {
    Batch batch{work, count - 1, {}};
    std::unique_lock lock(mutex_);
    for (unsigned index = 1; index < count; ++index) shares_.push_back({&batch, index});
    while (idle_ < shares_.size()) start_thread();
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

  /// It takes no interrupts, so that the main thread can put them off while it writes a file.
  void start_thread() {
    const InterruptsPutOff interrupts;
    try {
      std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      llvm::report_bad_alloc_error(out_of_threads);
    }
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

void run_together(unsigned count, llvm::function_ref<void(unsigned)> work) {
  // Its threads wait in it until the process ends.
  static ThreadPool& pool = *new ThreadPool;
  pool.run(count, work);
}

}  // namespace jescape
