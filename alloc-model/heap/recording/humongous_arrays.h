// The arrays that filled the humongous regions of a recording: their sizes, their stacks and their deaths.
//
// Invariant: the regions say how much there was, and when; samples only say of what size and from where.
#pragma once

#include "alloc-model/heap/recording/lifetimes.h"
#include "alloc-model/heap/recording/volume.h"

namespace jescape::alloc_model {

/// Moves the humongous ones out of the volume's large arrays, and makes as many like them as fill the
/// regions. The stretches between two collections must not hold them yet. `fill` is the share of a region
/// that is used.
void fill_humongous_regions(const Profile& profile, llvm::ArrayRef<double> object_bytes, double fill,
                            Volume& volume);

/// Gives the stacks of humongous arrays at least the bytes of those, at the cost of the other stacks.
void credit_humongous_stacks(Volume& volume);

/// `infer_lifetimes`, with humongous arrays apart from the other objects.
Lifetimes infer_all_lifetimes(const Profile& profile, const Volume& volume, double most_unchecked = never);

}  // namespace jescape::alloc_model
