#include "support/system/process.h"

#include <llvm/Support/Process.h>
#include <unistd.h>

#include <csignal>
#include <tuple>

namespace jescape {

std::vector<std::string> start_process(int count, char** arguments) {
  // A file that outgrows its limit is then an error like a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  return {arguments, arguments + count};
}

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) && llvm::sys::Process::GetEnv("TERM") != "dumb";
}

void end_at_once(int status, llvm::StringRef message, const char* leftover) {
  if (leftover) unlink(leftover);
  std::ignore = write(standard_error, message.data(), message.size());
  _exit(status);
}

}  // namespace jescape
