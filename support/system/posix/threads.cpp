#include "support/system/threads.h"

#include <llvm/ADT/ScopeExit.h>
#include <pthread.h>

#include <algorithm>

#include "support/system/posix/interrupts.h"

namespace jescape {
namespace {

/// What glibc gives by default. macOS gives 512 KiB, and musl less.
constexpr std::size_t least_stack = 8 << 20;

}  // namespace

bool start_thread(void* (*run)(void*), void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t stack = 0;
  pthread_attr_getstacksize(&attributes, &stack);
  pthread_attr_setstacksize(&attributes, std::max(stack, least_stack));
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  bool has_started = false;
  // A thread keeps the mask of the one that starts it.
  without_interrupts([&] {
    pthread_t thread;
    has_started = pthread_create(&thread, &attributes, run, argument) == 0;
  });
  pthread_attr_destroy(&attributes);
  return has_started;
}

void without_interrupts(llvm::function_ref<void()> work) {
  sigset_t blocked, before;
  sigemptyset(&blocked);
  for (const int signal : interrupts) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const auto restore = llvm::make_scope_exit([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
  work();
}

}  // namespace jescape
