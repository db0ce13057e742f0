// Follows objects from the method that makes them up through its callers.
#pragma once

#include "analysis/analysis.h"
#include "analysis/verdicts/verdicts.h"

namespace jescape::analysis {

/// `verdicts_of` answers null for a method that has no code. The deliveries must be complete.
std::optional<StackVerdict> judge_stack(llvm::ArrayRef<Place> stack,
                                        llvm::function_ref<const MethodVerdicts*(const Method*)> verdicts_of);

}  // namespace jescape::analysis
