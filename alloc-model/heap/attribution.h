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
  StackBytes site;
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

struct AttributedProfile {
  /// One for each stack of the profile, judged along its frames.
  std::vector<Attribution> stacks;
  std::vector<CodeLine> frames;
};

AttributedProfile attribute_stacks(const Profile& profile, analysis::Analysis& analysis,
                                   Forecaster& forecaster);

/// What an object weighs with no profile: `bytes` where its size is known, in that many loops of unknown
/// length.
double static_weight(std::optional<std::uint64_t> bytes, unsigned loop_depth);

/// One for each site of the input that a steady state can reach, weighted by its size and its loops.
std::vector<StackBytes> attribute_statically(llvm::ArrayRef<analysis::MethodResult> results,
                                             llvm::ArrayRef<MethodFates> fates, Layout& layout);

}  // namespace jescape::alloc_model
