// Threads, and putting off Ctrl-C and its like.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace jescape {

/// Starts `run(argument)` on a thread that nobody joins, with at least 8 MiB of stack. It takes no
/// interrupts, so that the main thread can put them off. False if the system refuses.
bool start_thread(void* (*run)(void*), void* argument);

/// An interrupt that arrives during the work ends the process after it. For the main thread.
void without_interrupts(llvm::function_ref<void()> work);

}  // namespace jescape
