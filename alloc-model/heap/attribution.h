// Gives the bytes of a profile, or of static weights, to sites, each with the scenario that removes it.
//
// Invariant: C2's removals are a forecast, and stack allocation needs a proof. What is removed in one
// scenario is removed in the next.
#pragma once

#include <vector>

#include "alloc-model/heap/site_bytes.h"
#include "alloc-model/profile/profile.h"

namespace jescape::alloc_model {

/// The objects of one stack or site. `site.bytes` is left to the caller, but for static weights.
struct Attribution {
  SiteBytes site;
  /// Null if the class is not known.
  const classfile::Class* type = nullptr;
  /// Of an array, where it is a constant.
  std::optional<std::uint32_t> array_length;
  /// Pairs of lock and unlock on each object that C2 elides. One in a loop counts once.
  double elided_locks = 0;
  std::optional<CodeLine> mismatch;
  bool reaches_input = true;

  /// 0 where it is not a constant.
  double object_bytes(Layout& layout) const;
};

/// One for each stack of the profile, judged along its frames.
std::vector<Attribution> attribute_stacks(const Profile& profile, analysis::Analysis& analysis,
                                          Forecaster& forecaster);

/// One for each site of the input that a steady state can reach, weighted by its size and its loops.
std::vector<Attribution> attribute_statically(llvm::ArrayRef<analysis::MethodResult> results,
                                              llvm::ArrayRef<MethodFates> fates, Layout& layout);

}  // namespace jescape::alloc_model
