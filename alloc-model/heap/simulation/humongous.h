// G1's humongous regions in a recording. The heap's figures count them as old, though nothing was promoted.
//
// Invariant: where no collection shows a humongous allocation, the history is empty and changes nothing.
#pragma once

#include <vector>

#include "alloc-model/profile/profile.h"

namespace jescape::alloc_model {

/// Up to one collection. Sizes are those of whole regions.
struct HumongousStep {
  /// Since the collection before.
  double allocated = 0;
  /// What the pause itself freed, and what was left after it.
  double freed_early = 0;
  double held = 0;
  /// What a marking or a full collection found alive.
  std::optional<double> marked;
};

struct HumongousHistory {
  double region_bytes = 0;
  /// For each collection.
  std::vector<HumongousStep> steps = {};

  static HumongousHistory of(const Profile& profile);

  bool is_humongous(double object_bytes) const { return object_bytes > region_bytes / 2; }
  double in_regions(double object_bytes) const;
  /// The collections as they would read with no humongous object.
  std::vector<RecordedCollection> taken_from(std::vector<RecordedCollection> collections) const;
};

}  // namespace jescape::alloc_model
