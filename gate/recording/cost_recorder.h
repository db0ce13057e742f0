// Gives the methods of a snapshot their costs.
#pragma once

#include "gate/snapshot.h"

namespace jescape::gate {

/// `graph` has all the methods of the snapshot, and must outlive it.
void record_costs(const alloc_model::CostGraph& graph, Snapshot& snapshot);

}  // namespace jescape::gate
