#include <csignal>

#include "cli/command_line.h"

int main(int count, char** arguments) {
  // A file that outgrows its limit is then an error like a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(jescape::cli::run_command_line(count, arguments));
}
