// Tells the forecast what the stacks of a profile show, in the terms of the program.
#pragma once

#include "alloc-model/forecast/recorded/recorded_run.h"
#include "alloc-model/heap/stacks/stack_judge.h"

namespace jescape::alloc_model {

struct RecordedStacks {
  RecordedRun run;
  /// For each stack of the profile, the frames of its resolved places.
  std::vector<std::vector<RecordedFrame>> frames = {};
};

RecordedStacks read_stacks(const Profile& profile, const JudgedProfile& judged, ir::Functions& functions);

}  // namespace jescape::alloc_model
