// How long objects lived, read from what a recording's collections found alive.
//
// Invariant: a cohort is what was allocated between two collections, and has the index of the later one.
// Its survivors add up to what that collection found of it; no byte comes back to life.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <limits>
#include <vector>

#include "alloc-model/profile/profile.h"

namespace jescape::alloc_model {

struct Survivors {
  /// The last collection at which they were alive. Those of the very last are taken never to die.
  std::size_t last_seen = 0;
  double bytes = 0;
};

struct Lifetimes {
  std::vector<std::vector<Survivors>> cohorts;
  /// Born before the recording began.
  std::vector<Survivors> residents;
  /// What each collection copied; for a full one, all that it found alive.
  std::vector<double> moved;
  double peak_live = 0;
  /// What was promoted and is taken to be alive, though no collection of the old generation has shown that.
  double unchecked = 0;
  /// For each humongous array of the Volume.
  std::vector<double> humongous_deaths;
  /// The share of the dead ones that G1 did not free before it had marked the heap.
  double lingering_share = 0;

  /// Takes up to that much from the longest-lived of what the first collection found.
  void drop_first_survivors(double bytes);
};

/// `first_cohort_bytes` is what the recording saw allocated before its first collection. Unchecked objects
/// stay alive, but no more than `most_unchecked` of them.
Lifetimes infer_lifetimes(llvm::ArrayRef<RecordedCollection> collections, double first_cohort_bytes,
                          double most_unchecked = std::numeric_limits<double>::infinity());

}  // namespace jescape::alloc_model
