// Calls of loggers, of any library: they are told by the names that all of them use.
#pragma once

#include "ir/function.h"

namespace jescape::driver {

/// The call at a level that is usually off, with no test of that level before it, which `instruction` is or
/// computes an argument of. Else null.
const ir::Instruction* unguarded_log_call(const ir::Function& function, const ir::Instruction& instruction);

}  // namespace jescape::driver
