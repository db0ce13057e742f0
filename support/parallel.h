// Parallel loops. Callers write results by index, so that no order of arrival can reach the output.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstddef>
#include <functional>

namespace jescape {

/// Told how much of a long job is done. It is called from any thread.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

/// Sets the number of threads for the process; 0, the default, is one for each core.
void set_job_count(unsigned jobs);
unsigned job_count();

/// Runs `work(thread)` once on each of `job_count()` threads, the caller's among them.
void on_all_threads(llvm::function_ref<void(unsigned)> work);

/// Runs `body(index)` for each index below `count`.
void parallel_for(std::size_t count, llvm::function_ref<void(std::size_t)> body);

}  // namespace jescape
