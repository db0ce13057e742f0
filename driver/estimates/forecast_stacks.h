// The forecast's allocations in the shape of a profile's stacks. Their bytes are rough: see runs.h.
#pragma once

#include "alloc-model/heap/site_bytes.h"

namespace jescape::driver {

/// For one call of each method, by itself.
alloc_model::Stacks estimate_each_method(llvm::ArrayRef<const classfile::Method*> methods,
                                         analysis::Analysis& analysis, alloc_model::Forecaster& forecaster);

/// For one call of each entry point. Calls within the input are followed much further, the likeliest first.
alloc_model::Stacks estimate_hot_paths(llvm::ArrayRef<const classfile::Method*> entries,
                                       analysis::Analysis& analysis, alloc_model::Forecaster& forecaster);

}  // namespace jescape::driver
