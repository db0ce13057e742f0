// A verdict for each stack of a profile.
//
// Invariant: where a frame fits several instructions, as one with no offset may, it is taken for the one from
// which the object gets furthest.
#pragma once

#include "alloc-model/heap/stacks/stack_resolver.h"
#include "analysis/analysis.h"

namespace jescape::alloc_model {

struct JudgedStack {
  ResolvedStack stack;
  /// Nothing if it matched no site.
  std::optional<analysis::StackVerdict> verdict;
};

struct JudgedProfile {
  std::vector<JudgedStack> stacks;
  std::vector<CodeLine> frames;
};

JudgedProfile judge_profile(const Profile& profile, analysis::Analysis& analysis);

}  // namespace jescape::alloc_model
