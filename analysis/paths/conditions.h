// What decides a branch.
//
// A side of a branch counts as a way that some run takes only if the condition is *open*: it comes from
// outside the method, and not from constants or from objects that the method itself has made.
#pragma once

#include "analysis/solver/solution.h"

namespace jescape::analysis {

struct Condition {
  /// The parameters that it is computed from, a bit for each. A caller may pass a constant there.
  std::uint16_t parameters = 0;
  /// A bit for the hash of each variable, field or method that it reads. Two conditions that share one may
  /// never hold together.
  std::uint64_t inputs = 0;
  /// The method itself may have settled it.
  bool is_settled = false;

  bool is_open() const { return inputs != 0 && !is_settled; }
  /// Without the bits of the parameters, which mean nothing to a caller.
  std::uint64_t inputs_by_name() const { return inputs >> Constants::capacity << Constants::capacity; }
  Condition& operator|=(const Condition& other) {
    parameters |= other.parameters;
    inputs |= other.inputs;
    is_settled |= other.is_settled;
    return *this;
  }
};

/// Of these values of the solution's method, at a time when an object of `node` exists.
Condition condition_on(const Solution& solution, llvm::ArrayRef<ir::ValueId> values, NodeId node);

}  // namespace jescape::analysis
