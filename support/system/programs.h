// Finding and starting other programs, where systems differ. See support/process/ for the whole job.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace jescape {

/// The executable that a path, or a name on PATH, stands for. On Windows its ending may be left off.
std::optional<std::string> find_program(llvm::StringRef name);

/// For the programs that start from now on.
void set_variable(const char* name, const std::string& value);

struct Ending {
  /// The exit status; negative after a signal or a crash.
  int status = 0;
  /// The user asked for the end, with Ctrl-C or its like.
  bool was_interrupted = false;
};

/// Runs `program` as `command`, on this process's streams. An interrupt ends that program and not this one,
/// which waits for it.
llvm::Expected<Ending> run_to_its_end(const std::string& program, llvm::ArrayRef<std::string> command);

}  // namespace jescape
