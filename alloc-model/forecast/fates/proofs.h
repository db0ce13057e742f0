// Asks the escape analysis which of the objects that C2 leaves on the heap could be on the stack.
#pragma once

#include "alloc-model/forecast/forecast.h"

namespace jescape::alloc_model {

/// Those whose fate a proof would change.
std::vector<Allocation*> awaiting_proof(llvm::MutableArrayRef<MethodForecast> forecasts);

/// Makes CouldBeOnStack the fate of those that are proven to die within the call.
void add_proofs(llvm::ArrayRef<Allocation*> awaiting, analysis::Analysis& analysis);

}  // namespace jescape::alloc_model
