// Strong updates: a field of a fresh object that is overwritten lets go of what it held.
//
// The graph has no order, so while it is solved a field holds all that was ever stored in it, and every load,
// here or in a callee, sees all of that. Afterwards a store no longer counts as holding its value if:
//  - the holder's node stands for one object, as its `new` is the method's own and runs at most once;
//  - the node is Local and no exception leads to it, so only a return can show it to other code or threads;
//  - every path from the store to a return, by handlers too, completes an instruction that writes the same
//    field of that very SSA value, itself or in a callee that does so on each of its own paths.
// So when the holder is first seen from outside, the field has another value, whose store still counts.
// A load in between got the old value from the graph, and the flows after it account for that.
#pragma once

#include "analysis/solver/solution.h"

namespace jescape::analysis {

/// The solution must be complete.
void forget_overwritten_stores(Solution& solution);

}  // namespace jescape::analysis
