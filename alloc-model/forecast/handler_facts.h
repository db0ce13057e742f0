// What the exception handlers of a method do, as far as its code alone tells.
#pragma once

#include "alloc-model/forecast/method_facts.h"

namespace jescape::alloc_model::forecasting {

/// Sets `expects` and `handler_uses`.
void find_handler_facts(const ir::Function& function, MutableIdArrayRef<ir::BlockId, BlockFacts> facts,
                        Arena& arena);

}  // namespace jescape::alloc_model::forecasting
