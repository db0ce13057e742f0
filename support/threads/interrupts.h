// Putting off Ctrl-C and its like.
#pragma once

#include <csignal>
#include <initializer_list>

namespace jescape {

/// While it lives, this thread takes no interrupt; a thread that it starts takes none ever.
class InterruptsPutOff {
 public:
  InterruptsPutOff() {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&interrupts, signal);
    pthread_sigmask(SIG_BLOCK, &interrupts, &before_);
  }
  InterruptsPutOff(const InterruptsPutOff&) = delete;
  InterruptsPutOff& operator=(const InterruptsPutOff&) = delete;
  ~InterruptsPutOff() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

}  // namespace jescape
