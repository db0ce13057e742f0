// A unified diff between two texts whose lines correspond one to one.
#pragma once

#include "report/terminal.h"

namespace jescape::report {

/// Writes nothing if they are equal. The patch is exact, for `git apply` or `patch -p1`, except on a screen,
/// where control characters are escaped.
void write_patch(Terminal& out, llvm::StringRef path, llvm::StringRef before, llvm::StringRef after);

}  // namespace jescape::report
