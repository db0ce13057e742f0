// Proves in which frame of its stack an object dies.
//
// Why a proof holds: the graph has an instance for each invocation on the stack, and its edges are all those
// of any run. What is alive after a frame has ended has escaped, or is reachable from that frame's arguments,
// its result or its exception.
#pragma once

#include "analysis/stacks/sighting.h"
#include "analysis/summary/summary_table.h"

namespace jescape::analysis {

struct Environment;

/// Nothing for a sighting whose first frame makes no such object.
std::vector<std::optional<StackVerdict>> judge_sightings(Environment& environment, SummaryTable& summaries,
                                                         llvm::ArrayRef<Sighting> sightings,
                                                         Scrutiny scrutiny);

}  // namespace jescape::analysis
