// The rules of the gate that are about promises and sites, applied to one method.
#pragma once

#include <vector>

#include "gate/comparison.h"
#include "gate/matching/matching.h"

namespace jescape::gate {

struct Subject {
  const ClassRecord& owner;
  const MethodRecord& method;
  /// Null for a new method, and where there is no base.
  const MethodRecord* base = nullptr;

  /// `identity` tells it from the method's other findings of that kind.
  Finding finding(ChangeKind change, Hash identity) const;
  /// One about the method as a whole. `allocation` is that to blame, if any is known.
  Finding finding(ChangeKind change, const alloc_model::Allocation* allocation) const;
};

struct MethodFindings {
  /// Without causes.
  std::vector<Finding> worse;
  std::vector<Finding> better;
  /// Their notes tell why.
  std::vector<Finding> undecided;

  /// In the order of the code, and each once.
  void put_in_order();
};

/// `matching` is null where there is no base. Promises count even if the method is not gated.
MethodFindings findings_in(const Subject& subject, const Matching* matching, bool is_gated);

}  // namespace jescape::gate
