// The invocations on a stack as one Body for a solver.
//
// Each frame's call runs the next frame's code: for this object, the target is a fact. That says nothing of
// another turn of the same call, so a call that can run twice also keeps its ordinary targets.
#pragma once

#include "analysis/body/flow.h"
#include "analysis/stacks/sighting.h"

namespace jescape::analysis {

struct Environment;

/// The frames of a sighting that have code which can be read, and that call one another.
struct LinkedFrames {
  /// How many frames lie below them, and count as a part of the first one's call.
  std::size_t skipped = 0;
  llvm::ArrayRef<StackFrame> frames;
  /// See Sighting::type.
  const Class* type = nullptr;

  bool operator==(const LinkedFrames&) const = default;
};

LinkedFrames link_frames(Environment& environment, const Sighting& sighting);

class StackCode {
 public:
  StackCode(Environment& environment, const LinkedFrames& linked);

  /// Calls the outermost frame.
  const Body& entry() const { return entry_; }
  /// The code of each frame, innermost first.
  llvm::ArrayRef<Body> frames() const { return frames_; }
  /// In a frame's code, the receiver of its virtual call, if that goes straight to the next frame.
  Var receiver_in(std::size_t frame) const { return receivers_[frame]; }

 private:
  Scratch memory_;
  std::vector<Body> frames_;
  std::vector<Var> receivers_;
  Body entry_;
};

}  // namespace jescape::analysis
