// Whether a method can get from one block to a return without passing certain others.
//
// Invariant: the way holds whichever side the settled branches take, and the open ones that it needs are
// independent of each other and of those that lead to its start. Where it cannot tell, it finds none.
#pragma once

#include <optional>

#include "analysis/paths/conditions.h"

namespace jescape::analysis {

struct Branch {
  /// The first that decides. Null if no exit lies ahead at all.
  Place place;
  /// All that must go the right way.
  Condition condition;

  /// False if the two may never go the right way together.
  bool add(const Branch& other) {
    if ((condition.inputs & other.condition.inputs) != 0) return false;
    condition |= other.condition;
    if (!place.method) place = other.place;
    return true;
  }
};

/// The conditions are those at a time when an object of `node` exists.
std::optional<Branch> find_way_round(const Solution& solution, NodeId node, llvm::ArrayRef<ir::BlockId> exits,
                                     ir::BlockId start);

/// The inputs of the branches on which it depends whether `block` runs, and so the object exists.
std::uint64_t inputs_of_guards(const Solution& solution, NodeId node, ir::BlockId block);

}  // namespace jescape::analysis
