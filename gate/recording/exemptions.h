// The forecast to which a @NoAllocation is held: without the methods that its `except` names.
#pragma once

#include "alloc-model/forecast/forecast.h"
#include "ir/functions.h"

namespace jescape::gate {

/// Replaces the forecast of each method whose promise has exceptions.
void apply_exemptions(llvm::MutableArrayRef<alloc_model::MethodForecast> forecasts, ir::Functions& functions,
                      alloc_model::Forecaster& forecaster);

}  // namespace jescape::gate
