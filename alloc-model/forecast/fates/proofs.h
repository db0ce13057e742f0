// Which of the objects that C2 leaves on the heap are proven to die within the call.
#pragma once

#include "alloc-model/forecast/forecast.h"

namespace jescape::alloc_model::forecasting {

/// Gives those the fate CouldBeOnStack. A method's own sites get the verdicts of a scan, so that the two
/// agree.
void add_proofs(llvm::MutableArrayRef<MethodForecast> forecasts, analysis::Analysis& analysis);

}  // namespace jescape::alloc_model::forecasting
