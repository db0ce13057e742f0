// From a solved graph to the verdicts of the method's sites and locks.
#pragma once

#include "analysis/solver/solution.h"

namespace jescape::analysis {

/// What became, in a caller, of the objects that a callee of the input made.
struct Delivery {
  /// The site in the callee, which may itself be a call.
  Place origin;
  /// Null if objects of several classes are judged together.
  const Class* type;
  /// The caller's call.
  Place call;
  Verdict verdict;
  /// The call runs no other method than that of the origin.
  bool is_only_target;

  bool may_be_of(const Site& site) const { return !type || !site.type_is_exact || type == site.type; }
};

struct MethodVerdicts {
  const Method* method = nullptr;
  llvm::MutableArrayRef<Site> sites = {};
  llvm::ArrayRef<Lock> locks = {};
  llvm::ArrayRef<Delivery> deliveries = {};
  /// What its graph cost.
  std::uint64_t steps = 0;
};

MethodVerdicts judge(const Solution& solution);

}  // namespace jescape::analysis
