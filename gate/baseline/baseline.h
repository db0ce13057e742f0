// A snapshot as a text file to keep in git. docs/gate-baseline.md describes the format.
//
// Invariant: the text holds no line numbers, offsets, paths or times, and its order is that of the names,
// so it changes only where the code does. Any bytes may be given to the reader.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include "gate/snapshot.h"

namespace jescape::gate {

inline constexpr unsigned baseline_format = 2;

/// Whether a file that starts with these bytes means to be a baseline. 64 bytes are enough to tell.
bool is_baseline(llvm::StringRef start);

/// What was read from format 1 has no costs, and is written in that format again.
void write_baseline(const Snapshot& snapshot, llvm::raw_ostream& out);
/// Errors start with `FILE:LINE:`.
llvm::Expected<Snapshot> read_baseline(llvm::StringRef text, llvm::StringRef file);

}  // namespace jescape::gate
