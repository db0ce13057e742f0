// From the arguments of the process to a command that has run.
#pragma once

#include "cli/command.h"

namespace jescape::cli {

/// Prints whatever goes wrong.
ExitStatus run_command_line(int count, char** arguments);

}  // namespace jescape::cli
