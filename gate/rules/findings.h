// The rules of the gate, applied to one method.
#pragma once

#include <vector>

#include "gate/comparison.h"
#include "gate/matching/matching.h"

namespace jescape::gate {

struct MethodRules {
  /// `escapes` and `allocates` apply. Promises always do.
  bool is_gated = false;
  bool no_new_allocation = false;
};

struct MethodFindings {
  /// In the order of the code; without causes.
  std::vector<Finding> worse;
  std::vector<Finding> better;
};

/// `matching` is null where there is no base.
MethodFindings findings_in(const ClassRecord& owner, const MethodRecord& method, const Matching* matching,
                           MethodRules rules);

}  // namespace jescape::gate
