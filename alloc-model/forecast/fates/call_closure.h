// Completes the compilation of a method with those of the callees that it left open.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "alloc-model/forecast/fates/compilation.h"

namespace jescape::alloc_model::forecasting {

/// Searches outwards from the root, nearest callees first and up to a limit, so that the result does not
/// depend on where a cycle of calls is entered.
MethodForecast follow_calls(const Compilation& root,
                            llvm::function_ref<const Compilation&(const Method&)> compile);

/// Without what lies at or below an exempt place.
Compilation without(Compilation compilation, llvm::function_ref<bool(Place)> is_exempt);

/// Without what `follow_calls` does not need of a callee, if that is much.
Compilation abridged(Compilation callee);

}  // namespace jescape::alloc_model::forecasting
