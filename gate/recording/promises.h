// Checks each @NoEscape against the verdicts.
//
// Invariant: a promise is kept only if that is proven, for every object that the variable is ever given.
#pragma once

#include <string>
#include <vector>

#include "gate/snapshot.h"

namespace jescape::gate {

struct PromiseCheck {
  /// How many sites, and stores of other objects, the marks cover.
  std::size_t checked = 0;
  std::vector<BrokenPromise> broken;
  /// Some mark stands where it promises nothing.
  bool has_misplaced = false;
};

PromiseCheck check_no_escape(const analysis::MethodResult& result, ir::Functions& functions);

}  // namespace jescape::gate
