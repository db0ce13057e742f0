// Summaries that are made of other summaries. Each is a copy, which needs none of its parts' memory.
#pragma once

#include "analysis/body/flow.h"
#include "support/arena.h"

namespace jescape::analysis {

/// Has the flows of both summaries of one method.
const Body& join(const Body& left, const Body& right, Scratch& memory);
const Body& lasting_copy(const Body& summary, Arena& arena);

}  // namespace jescape::analysis
