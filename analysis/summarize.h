// From a solved graph to the Body that callers apply in place of the method.
#pragma once

#include "analysis/solution.h"

namespace jescape::analysis {

/// A summary that would be large is coarsened, by merging nodes, until it is small.
const Body& summarize(const Solution& solution);

}  // namespace jescape::analysis
