// How long a collection takes.
//
// Invariant: the costs here only relate one collection to another, across sizes and collectors. How fast the
// machine is, and how hard the program's objects are to trace, is all in a PauseScale.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "alloc-model/heap/config.h"
#include "alloc-model/heap/load.h"

namespace jescape::alloc_model {

/// What one collection has to do. Sizes are in bytes.
struct PauseWork {
  bool is_full = false;
  /// What it copies; for a full collection, all that is alive.
  double moved = 0;
  double heap_before = 0;
};

struct MeasuredPause {
  PauseWork work;
  double ms = 0;
};

/// A pause without the time to reach the safepoint.
double work_ms(const PauseWork& work, const HeapConfig& config, const PauseScale& scale);
/// The part of a young pause that grows with the bytes.
double copying_ms(double bytes, const HeapConfig& config, const PauseScale& scale);

/// The scale under which the young pauses, and the full ones, add up to what was measured under `config`.
/// A kind that was not measured follows the other.
PauseScale calibrate_pauses(llvm::ArrayRef<MeasuredPause> pauses, const HeapConfig& config);

}  // namespace jescape::alloc_model
