// How a command opens a session, and chooses from it.
#pragma once

#include <llvm/Support/BuryPointer.h>

#include "cli/command.h"
#include "driver/findings.h"

namespace jescape::cli {

using driver::Selection;
using driver::Session;

/// Freeing what a command worked on would only cost time.
template <typename T>
T& keep_until_exit(std::unique_ptr<T> owned) {
  T& kept = *owned;
  llvm::BuryPointer(std::move(owned));
  return kept;
}

/// It shows its progress on a terminal, and lives until the process ends.
llvm::Expected<Session&> open_session(const Settings& settings);

void declare_selection(Options& options, Selection& selection);
void declare_caller_levels(Options& options, unsigned& levels);

}  // namespace jescape::cli
