// The chains of appends that C2 turns into one concatenation (opto/stringopts.cpp).
#pragma once

#include <vector>

#include "ir/function.h"

namespace jescape::alloc_model::forecasting {

/// The `new` of each such chain, in order.
std::vector<ir::ValueId> find_fused_builders(const ir::Function& function);

}  // namespace jescape::alloc_model::forecasting
