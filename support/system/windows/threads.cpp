#include "support/system/threads.h"

#include <llvm/ADT/ScopeExit.h>

#include <mutex>
#include <system_error>
#include <thread>

#include "support/system/windows/api.h"

namespace jescape {
namespace {

std::mutex work_in_hand;

/// Windows calls it on a thread of its own, and then ends the process. It keeps the lock, so no more work
/// starts.
BOOL WINAPI wait_for_work(DWORD /*event*/) {
  work_in_hand.lock();
  return FALSE;
}

}  // namespace

/// The size of the stack is in the executable's header.
bool start_thread(void* (*run)(void*), void* argument) {
  try {
    std::thread(run, argument).detach();
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

void without_interrupts(llvm::function_ref<void()> work) {
  SetConsoleCtrlHandler(wait_for_work, TRUE);
  const auto restore = llvm::make_scope_exit([] { SetConsoleCtrlHandler(wait_for_work, FALSE); });
  const std::lock_guard lock(work_in_hand);
  work();
}

}  // namespace jescape
