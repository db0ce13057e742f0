// What the callees in a `try` can throw to a handler. A summary leaves out an exception that carries nothing
// of the caller's, so without this a handler has to expect any shared object.
//
// It is sound for a handler of the program's own exceptions alone: the JVM makes none, and wraps
// those of a class initialiser. So one can only come from an `athrow`, and all code that the calls can run is
// read.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "analysis/body/flow.h"

namespace jescape::analysis {

struct Environment;

/// The exact classes of all that callees can throw to that handler, if each is made, thrown at once and known
/// to nothing else. What the function throws itself is not among them.
std::optional<llvm::SmallVector<const Class*, 2>> fresh_exceptions(Environment& environment,
                                                                   const ir::Function& function,
                                                                   ir::BlockId handler);

}  // namespace jescape::analysis
