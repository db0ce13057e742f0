// Runs another program in the foreground.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace jescape {

struct Ending {
  /// The exit status; negative after a signal.
  int status = 0;
  /// The user asked for the end, with Ctrl-C or its like.
  bool was_interrupted = false;
};

/// With no shell, on this process's streams, and with `addition` appended to the environment's `variable`.
/// An interrupt ends the program and not this process, which waits for it.
llvm::Expected<Ending> run_in_foreground(llvm::ArrayRef<std::string> command, const char* variable,
                                         const std::string& addition);

}  // namespace jescape
