// The ends of G1's old regions that stay empty because the next object did not fit.
//
// A full collection leaves a region alone if it is 95% full, and packs the others anew. With objects of mixed
// sizes some of those come out well packed by chance. So on a full heap each full collection gains a little
// room, less than the one before, and the run goes on for several more.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "alloc-model/heap/load.h"

namespace jescape::alloc_model {

/// Tails are given as a share of the bytes of objects.
class RegionTails {
 public:
  /// With no sizes there are no tails.
  RegionTails(llvm::ArrayRef<KeptSizes> kept, double region_bytes);

  /// The room that so many bytes of old objects take now, and what they would take if copied.
  double room_of_old(double bytes) const { return bytes * (1 + current_); }
  double room_to_copy(double bytes) const { return bytes * (1 + fresh_); }

  /// `promoted` is a part of `old_bytes`.
  void promote(double promoted, double old_bytes);
  /// By a full collection.
  void repack() { current_ -= settling_ * (current_ - least_); }

 private:
  /// In regions that were just filled, and once all are well packed.
  double fresh_ = 0;
  double least_ = 0;
  /// The share of the regions that come out well packed.
  double settling_ = 0;
  double current_ = 0;
};

}  // namespace jescape::alloc_model
