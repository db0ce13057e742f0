// From the arguments of the process to a command that has run.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

#include "cli/command.h"

namespace jescape::cli {

/// Prints whatever goes wrong.
ExitStatus run_command_line(llvm::ArrayRef<std::string> arguments);

}  // namespace jescape::cli
