// The least and the most bytes of a call where they are not a constant, and what they grow with.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "alloc-model/forecast/fates/compilation.h"
#include "alloc-model/forecast/fates/path_sums.h"

namespace jescape::alloc_model::forecasting {

/// A bound that only the range of an `int` sets is none.
ByteRange to_byte_range(Sum bytes);

/// With what `taint` tells. It joins its like, and is dropped if the list is full.
void add_growth(std::vector<Growth>& all, Growth growth, Taint taint);

/// Gives `forecast` the bytes and the growth of the first of `compilations`, with those of all that it calls.
/// `index_of` finds a method among them, unless it was not followed.
void total_bytes(MethodForecast& forecast, llvm::ArrayRef<const Compilation*> compilations,
                 llvm::function_ref<std::optional<std::size_t>(const Method&)> index_of);

}  // namespace jescape::alloc_model::forecasting
