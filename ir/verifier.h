// Checks the invariants that ir/function.h states. It shares no logic with the builder.
#pragma once

#include <llvm/Support/Error.h>

#include "ir/function.h"

namespace jescape::ir {

/// The first invariant that is broken, which is a bug of ours.
llvm::Error verify(const Function& function);

}  // namespace jescape::ir
