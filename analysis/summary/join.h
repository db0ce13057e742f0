// One summary that says all that two others say.
#pragma once

#include "analysis/body/flow.h"
#include "support/arena.h"

namespace jescape::analysis {

/// Both are of one method. They share its parameters, and no other Var.
const Body& join(const Body& left, const Body& right, Arena& arena);

}  // namespace jescape::analysis
