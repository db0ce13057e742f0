// The threads of the process. They are started on demand and kept, with what each has cached for itself.
//
// Invariant: work never waits for a thread. Where all are busy, as under a loop inside another, more are
// started.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace jescape {

/// The reason that LLVM's handler of failed allocations is given when the system refuses a thread.
inline constexpr const char* out_of_threads = "out of threads";

/// Starts a thread that runs until the process ends. That the system refuses is as running out of memory.
void start_lasting_thread(void* (*run)(void*), void* argument);

/// Runs `work(0)` on this thread and `work(1)` to `work(count - 1)` each on another, all at once.
void run_together(unsigned count, llvm::function_ref<void(unsigned)> work);

}  // namespace jescape
