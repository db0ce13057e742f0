// The invocations on a stack as one Body for a solver.
//
// Each frame's call runs the next frame's code: for this object, the target is a fact. That says nothing of
// another turn of the same call, so a call that can run twice also keeps its ordinary targets.
#pragma once

#include "analysis/body/flow.h"
#include "analysis/stacks/sighting.h"

namespace jescape::analysis {

struct Environment;

/// How many frames, from the innermost, have code that can be read and call one another.
std::size_t count_linked_frames(Environment& environment, llvm::ArrayRef<StackFrame> stack);

class StackCode {
 public:
  /// The frames must be linked.
  StackCode(Environment& environment, llvm::ArrayRef<StackFrame> stack, const Class* type);

  /// Calls the outermost frame.
  const Body& entry() const { return entry_; }
  /// The code of each frame, innermost first.
  llvm::ArrayRef<Body> frames() const { return frames_; }

 private:
  Scratch memory_;
  std::vector<Body> frames_;
  Body entry_;
};

}  // namespace jescape::analysis
