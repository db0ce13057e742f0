// How the cost of one call of each method changed: by its own code, and by all that it calls.
#pragma once

#include "gate/costs/difference.h"

namespace jescape::gate {

struct PlacedGain : Gain {
  /// The instruction that is most likely to have brought it. Null where the head is a baseline.
  const alloc_model::Cost* cost = nullptr;
  /// The base has no such instruction.
  bool is_new = false;
};

struct CostChange {
  /// Bytes more in one call, or with a minus less: by its own code, and in all.
  double own = 0;
  double total = 0;
  /// A part of `total` is an allocation that is Known.
  bool is_sure = false;
  /// No path avoids such a part.
  bool is_in_every_call = false;
  /// The largest first. They count only if `own` is above zero.
  std::vector<PlacedGain> gains;
  /// Gains that rest on the estimate of machine code, on a limit of the forecast, or on a guard. No sum has
  /// them.
  std::vector<PlacedGain> doubtful;
  /// A new allocation that took the place of others, where the estimates are too close to call.
  std::optional<PlacedGain> traded;

  bool grew() const { return total > 0.01; }
  bool grew_by_itself() const { return own > 0 && grew(); }
};

class CostChanges {
 public:
  CostChanges(const Snapshot& base, const Snapshot& head, const Matching& matching);

  const CostChange& of(const MethodRecord& head) const { return changes_[head_.id_of(head)]; }
  const CostBook& head() const { return head_; }
  /// The estimate for one call of a method of the base, if there is one that is worth showing.
  std::optional<double> bytes_in_base(const MethodRecord& base) const;
  /// What the method gained costs its callers nothing: they made it themselves before, or C2 removes it
  /// there.
  bool is_absorbed(const MethodRecord& head) const;

 private:
  CostChange own_change(const MethodRecord& base, const MethodRecord& head) const;
  void mark_unavoidable_gains();
  void spread_from(CostId source, IdVector<CostId, double>& weights);

  const Snapshot& base_snapshot_;
  const Snapshot& head_snapshot_;
  const Matching& matching_;
  CostBook base_;
  CostBook head_;
  Versions versions_{base_, head_, matching_};
  IdVector<CostId, CostChange> changes_;
};

}  // namespace jescape::gate
