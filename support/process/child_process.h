// Runs another program.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

#include "support/system/programs.h"

namespace jescape {

/// With no shell, on this process's streams, and with `addition` appended to the environment's `variable`.
/// An interrupt ends the program and not this process, which waits for it.
llvm::Expected<Ending> run_in_foreground(llvm::ArrayRef<std::string> command, const char* variable,
                                         const std::string& addition);

/// What a short command writes to standard error; empty if it cannot run. The first word is a path.
std::string messages_of(llvm::ArrayRef<llvm::StringRef> command);

}  // namespace jescape
