// How much a profile's run allocated: by stack, between collections, and in large arrays.
//
// Invariant: the stacks and the stretches add up to the same bytes, and both include the large arrays.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <vector>

#include "alloc-model/heap/load.h"
#include "alloc-model/heap/simulation/humongous.h"
#include "alloc-model/profile/profile.h"

namespace jescape::alloc_model {

/// Past this many, large arrays are counted as small objects.
inline constexpr std::size_t max_large_arrays = 2'000'000;

struct LargeArray {
  double seconds = 0;
  double bytes = 0;
  std::size_t stack = 0;
};

struct Stretch {
  Period period;
  double bytes = 0;
};

struct Volume {
  /// For each of the profile's stacks, then for the arrays that JFR did not sample, then for bytes of a
  /// recording that has no samples at all.
  std::vector<double> by_stack;
  /// Up to each collection, and from the last to the end.
  std::vector<Stretch> stretches;
  /// In the order of time. Those that had regions of their own in the recorded heap are apart.
  std::vector<LargeArray> large_arrays;
  std::vector<LargeArray> humongous_arrays = {};
  HumongousHistory humongous = {};
  /// As many equally busy threads would share eden as the real ones do.
  double busy_threads = 1;

  std::size_t unsampled_arrays() const { return by_stack.size() - 2; }
  std::size_t not_sampled() const { return by_stack.size() - 1; }
  std::size_t stretch_at(double seconds) const;
};

/// `object_bytes` has, for each stack, the size of its objects where the bytecode fixes that, and else 0.
Volume measure_volume(const Profile& profile, llvm::ArrayRef<double> object_bytes);

}  // namespace jescape::alloc_model
