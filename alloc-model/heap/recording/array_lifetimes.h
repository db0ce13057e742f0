// How long the large arrays of a recording lived. It matters apart from small objects, as G1 never copies
// them.
//
// Invariant: an array outlives a collection only if that collection found at least as many bytes alive.
#pragma once

#include "alloc-model/heap/recording/lifetimes.h"
#include "alloc-model/heap/recording/volume.h"

namespace jescape::alloc_model {

/// The arrays of one site, in the order of time, are taken to be buffers, of which the site keeps its last
/// few: as many as fit the survivors best, or none. Returns when each dies, and takes them out of
/// `lifetimes`.
std::vector<double> take_array_lifetimes(llvm::ArrayRef<LargeArray> arrays, const Volume& volume,
                                         Lifetimes& lifetimes);

}  // namespace jescape::alloc_model
