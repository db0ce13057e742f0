// What one method's own code costs more or less in the head than in the base.
//
// Both versions are sums of terms, and equal terms cancel. So no estimate is needed for what the edit left
// alone, and moving code into a helper or out of one comes to nothing. A call counts at the callee's cost in
// the base: how the callee itself changed is its own difference.
#pragma once

#include "gate/costs/cost_book.h"
#include "gate/matching/matching.h"

namespace jescape::gate {

/// A term that grew, or that shrank.
struct Gain {
  /// The cost of the head's method that it is, or that it lies below. Null for a loss.
  const CostRecord* record = nullptr;
  /// In one call of that method; below zero for a loss.
  double bytes = 0;
  alloc_model::Certainty certainty = alloc_model::Certainty::Known;
  bool is_exact = false;
  /// The same objects are made as before, and are larger.
  bool only_grew = false;
  /// The method itself calls a library for it.
  bool is_of_library = false;
  /// No path through the method avoids it.
  bool is_in_every_call = false;
};

/// The largest gain first.
using Difference = std::vector<Gain>;

struct Versions {
  Versions(const CostBook& its_base, const CostBook& its_head, const Matching& its_matching);

  /// `none` for a new method.
  CostId in_base(CostId method) const;

  struct Targets {
    /// The costliest in the base of those that are in both versions, by its id there.
    CostId old = none;
    /// The costliest of the new ones.
    CostId newest = none;
  };

  const CostBook& base;
  const CostBook& head;
  const Matching& matching;
  /// By the dispatches of the head.
  llvm::DenseMap<CostId, Targets> targets;
};

Difference difference_of(const Versions& versions, const MethodRecord& base, const MethodRecord& head);

}  // namespace jescape::gate
