// Follows objects from the method that makes them up through its callers.
#pragma once

#include "analysis/analysis.h"
#include "analysis/verdicts.h"

namespace jescape::analysis {

/// Fills in `Site::captured_by` from the deliveries of all the methods.
void find_captors(Arena& arena, llvm::MutableArrayRef<MethodVerdicts> methods);

/// `verdicts_of` answers null for a method that has no code. The deliveries must be complete.
std::optional<StackVerdict> judge_stack(llvm::ArrayRef<Place> stack,
                                        llvm::function_ref<const MethodVerdicts*(const Method*)> verdicts_of);

}  // namespace jescape::analysis
