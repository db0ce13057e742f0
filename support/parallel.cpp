#include "support/parallel.h"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>

#include "support/threads/thread_pool.h"

namespace jescape {
namespace {

unsigned requested_jobs = 0;

}  // namespace

void set_job_count(unsigned jobs) { requested_jobs = jobs; }

unsigned job_count() { return llvm::hardware_concurrency(requested_jobs).compute_thread_count(); }

void on_all_threads(llvm::function_ref<void(unsigned)> work) { run_together(job_count(), work); }

void parallel_for(std::size_t count, llvm::function_ref<void(std::size_t)> body) {
  if (count == 1) body(0);
  if (count <= 1) return;
  const std::size_t stride = std::clamp<std::size_t>(count / 256, 1, 32);
  std::atomic<std::size_t> next{0};
  run_together(std::min<std::size_t>(job_count(), count), [&](unsigned) {
    for (std::size_t first = next.fetch_add(stride); first < count; first = next.fetch_add(stride)) {
      for (std::size_t index = first; index < std::min(first + stride, count); ++index) body(index);
    }
  });
}

}  // namespace jescape
