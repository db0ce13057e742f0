// Where a run is: its frames, and the loops, scopes and handlers around the current instruction.
#pragma once

#include <memory>
#include <tuple>

#include "alloc-model/forecast/run/frame.h"

namespace jescape::alloc_model::forecasting {

/// What a loop meets again in each turn: a scope, an instruction, and a callee or class to tell cases apart.
using Position = std::tuple<ScopeId, ir::ValueId, const void*>;

class Cursor {
 public:
  Frame& frame() const { return *frame_; }
  /// 1 in the root.
  std::size_t depth() const { return depth_; }
  /// The frame that many calls above the current one.
  const Frame& caller(std::size_t count) const { return *frames_[depth_ - 1 - count]; }
  Place here() const { return {frame_->method, frame_->bci}; }
  Position position(const void* detail) const { return {scope, frame_->instruction, detail}; }

  /// How many of the innermost `count` frames run that method.
  std::size_t activations(const Method& method, std::size_t count) const {
    std::size_t found = 0;
    for (std::size_t index = depth_ - count; index < depth_; ++index)
      found += frames_[index]->method == &method;
    return found;
  }

  /// The innermost loop, if it belongs to the current frame.
  Loop* own_loop() const { return loop && loop->frame == frame_ ? loop : nullptr; }
  bool is_first_turn() const { return !loop || !loop->repeats; }

  /// A throw is off the steady path, unless a handler around it expects an exception.
  bool follows_throws_in(const MethodFacts& facts) const {
    return expected >= (facts.is_jdk ? Expectation::JdkException : Expectation::OwnException);
  }
  bool may_enter(ir::BlockId block) const {
    return !frame_->function->blocks[block].ends_in_throw || follows_throws_in(*frame_->facts);
  }

  /// The frame stays readable after `pop`, until the next `push`.
  Frame& push(const Method& method, const MethodFacts& facts, Values arguments);
  void pop() { frame_ = --depth_ > 0 ? frames_[depth_ - 1].get() : nullptr; }

  // Whoever enters one of these restores it on leaving.
  ScopeId scope = ScopeId::Root;
  /// The innermost loop that is running, in any frame.
  Loop* loop = nullptr;
  /// By the handlers around the instruction, in any frame.
  Expectation expected = Expectation::Nothing;
  /// Inside the first run of a lazy getter, whose objects are long-lived.
  bool is_warming_up = false;

 private:
  /// Kept from run to run for their memory.
  std::vector<std::unique_ptr<Frame>> frames_;
  Frame* frame_ = nullptr;
  std::size_t depth_ = 0;
};

inline Frame& Cursor::push(const Method& method, const MethodFacts& facts, Values arguments) {
  if (depth_ == frames_.size()) frames_.push_back(std::make_unique<Frame>());
  Frame& frame = *(frame_ = frames_[depth_++].get());
  const ir::Function& function = *facts.function;
  frame.method = &method;
  frame.facts = &facts;
  frame.function = &function;
  frame.warm_up = none;
  frame.returned.path.live = frame.thrown.path.live = false;
  if (frame.values.size() < function.instructions.size()) {
    frame.values.resize(function.instructions.size());
    frame.incoming.resize(function.instructions.size());
  }
  if (frame.waiting.size() < function.blocks.size()) frame.waiting.resize(function.blocks.size());
  std::ranges::copy(arguments, frame.values.begin());
  return frame;
}

}  // namespace jescape::alloc_model::forecasting
