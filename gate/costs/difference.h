// What one method's own code costs more or less in the head than in the base.
//
// Both versions are sums of terms, and equal terms cancel. So no estimate is needed for what the edit left
// alone, and moving code into a helper or out of one comes to nothing. A call counts at the callee's cost in
// the base: how the callee itself changed is its own difference.
#pragma once

#include "gate/costs/cost_book.h"
#include "gate/matching/matching.h"

namespace jescape::gate {

/// A term that grew.
struct Gain {
  /// The cost of the head's method that it is, or that it lies below.
  const CostRecord* record = nullptr;
  /// In one call of that method.
  double bytes = 0;
  alloc_model::Certainty certainty = alloc_model::Certainty::Known;
  bool is_exact = false;
  /// The same objects are made as before, and are larger.
  bool only_grew = false;
};

struct Difference {
  /// The largest first.
  std::vector<Gain> gains;
  /// Of the terms that shrank.
  double lost_bytes = 0;
  bool are_losses_exact = true;
};

struct Versions {
  const CostBook& base;
  const CostBook& head;
  const Matching& matching;
};

Difference difference_of(const Versions& versions, const MethodRecord& base, const MethodRecord& head);

}  // namespace jescape::gate
