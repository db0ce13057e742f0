// The changes that the gate could not weigh in full. It counts them, so that a pass says how much it is
// worth.
#pragma once

#include "gate/costs/cost_book.h"
#include "gate/rules/findings.h"

namespace jescape::gate {

class UnjudgedFinder {
 public:
  /// `book` is that of the head.
  UnjudgedFinder(const Snapshot& base, const Snapshot& head, const Matching& matching, const CostBook& book);

  /// For a method that is new or changed.
  std::optional<Unjudged> of(const Subject& subject) const;
  /// The methods that a class of the head has lost, and now inherits.
  std::vector<Unjudged> inherited_by(const ClassRecord& owner) const;

 private:
  std::optional<alloc_model::Doubt> new_unknown_call(const Subject& subject) const;

  const Snapshot& base_;
  const Snapshot& head_;
  const Matching& matching_;
  const CostBook& book_;
  /// Those that are in the base too, and all whose cost comes to bear on them.
  IdVector<CostId, bool> is_weighed_;
};

}  // namespace jescape::gate
