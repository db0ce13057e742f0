#include "cli/command_line.h"
#include "support/system/process.h"

int main(int count, char** arguments) {
  return static_cast<int>(jescape::cli::run_command_line(jescape::start_process(count, arguments)));
}
