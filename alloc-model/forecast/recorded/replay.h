// The fates of sampled objects, by compiling the roots of a recorded run again with what it shows.
//
// Invariant: a fate depends on the run and the stack alone. Safe to use from any thread.
#pragma once

#include <deque>

#include "alloc-model/forecast/compiler.h"
#include "alloc-model/forecast/recorded/recorded_profile.h"

namespace jescape::alloc_model {

class Replay {
 public:
  Replay(const RecordedRun& run, forecasting::Compiler& guessing)
      : profile_(run, guessing.profile()), compiler_(guessing, profile_) {}

  /// Of an object that was allocated under `frames`, all of which are in the program, once they are hot:
  /// ScalarReplaced if C2 removes it when it compiles one of them, else Heap with the cause.
  SiteFate fate_under(llvm::ArrayRef<RecordedFrame> frames, const classfile::Class* type = nullptr);

 private:
  const forecasting::Compilation& compilation_of(const classfile::Method& root);
  std::optional<SiteFate> try_roots(llvm::ArrayRef<RecordedFrame> frames, const classfile::Class* type,
                                    bool tries_inlined);

  forecasting::RecordedProfile profile_;
  forecasting::Compiler compiler_;
  SideTable<const forecasting::Compilation> roots_;
  std::mutex mutex_;
  std::deque<forecasting::Compilation> compilations_;
};

}  // namespace jescape::alloc_model
