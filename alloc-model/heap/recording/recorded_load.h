// Replays a profile as a load: each stretch between two collections, with the survivors that it really had.
//
// Invariant: a profile does not tell which sites the survivors came from. They are charged to the objects
// that are said to be long-lived, then evenly to those that escape; what an optimisation removes is taken
// from the garbage.
#pragma once

#include "alloc-model/heap/recording/lifetimes.h"
#include "alloc-model/heap/recording/volume.h"

namespace jescape::alloc_model {

/// What is to become of the objects of one of a Volume's stacks.
struct StackTraits {
  Removal removal = Removal::Never;
  bool holds_references = false;
  /// Their size in the simulated heap over that in the recorded one; 0 leaves them out.
  double scale = 1;
  /// Only for objects that are left out.
  bool is_long_lived = false;
};

Load replay(const Volume& volume, Lifetimes lifetimes, llvm::ArrayRef<StackTraits> traits);

}  // namespace jescape::alloc_model
