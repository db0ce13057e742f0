// Whether a block can run more than once in one invocation.
#pragma once

#include "ir/function.h"

namespace jescape::analysis {

/// Unlike ir::Block::loop_depth, it also sees the cycles that a handler closes.
bool may_run_twice(const ir::Function& function, ir::BlockId start);

}  // namespace jescape::analysis
