// The forecast's allocations in the shape of a profile's stacks. Their bytes are rough: see runs.h.
#pragma once

#include "alloc-model/heap/site_bytes.h"

namespace jescape::driver {

/// For one call of each method, by itself. They come in batches of whole source files, in the order of their
/// paths.
void estimate_each_method(llvm::ArrayRef<const classfile::Method*> methods, analysis::Analysis& analysis,
                          alloc_model::Forecaster& forecaster,
                          llvm::function_ref<void(const alloc_model::Stacks&)> use);

/// For one call of each entry point. Calls within the input are followed much further, the likeliest first.
alloc_model::Stacks estimate_hot_paths(llvm::ArrayRef<const classfile::Method*> entries,
                                       analysis::Analysis& analysis, alloc_model::Forecaster& forecaster);

}  // namespace jescape::driver
