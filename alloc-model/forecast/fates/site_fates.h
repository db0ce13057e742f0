// Reads the fate of a site, or of a sampled object, out of a compilation.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "alloc-model/forecast/fates/compilation.h"
#include "ir/functions.h"

namespace jescape::alloc_model::forecasting {

inline SiteFate fate_of(const Allocation& allocation) {
  return {allocation.fate, allocation.cause, allocation.elided_locks};
}

/// Those of the root's own sites and locks.
class OwnFates {
 public:
  explicit OwnFates(const Compilation& compilation);

  SiteFate of(const analysis::Site& site) const;
  bool is_elided(const analysis::Lock& lock) const { return elided_.contains(lock.place.bci); }

 private:
  /// By offset: of the objects that an instruction makes or gets back, and of a call that was not followed.
  using Fates = llvm::DenseMap<std::uint32_t, SiteFate>;
  Fates made_;
  Fates returned_;
  Fates not_followed_;
  llvm::DenseSet<std::uint32_t> elided_;
  /// Of a site that the run did not come to.
  SiteFate otherwise_{Fate::NotReached};
};

/// It calls `compile` only if the verdicts leave a fate open.
MethodFates fates_of(const analysis::MethodResult& result, ir::Functions& functions,
                     llvm::function_ref<OwnFates()> compile);

/// The allocation that a sample stands for. The sample may go on into the method that an intrinsic replaces.
/// Its class, if that is known, tells a string from its array.
const Allocation* find_sampled(const Compilation& compilation, llvm::ArrayRef<Place> sample,
                               const Class* type);

/// Whether a proof that the object dies within the call makes its fate CouldBeOnStack.
inline bool awaits_proof(const SiteFate& fate) {
  return fate.fate == Fate::Heap && fate.cause.obstacle != Obstacle::Escapes;
}

}  // namespace jescape::alloc_model::forecasting
