// An instruction and the calls above it.
//
// Invariant: it never changes. Stacks share their outer frames, so a tree of calls costs one frame for each
// call.
#pragma once

#include <memory>
#include <vector>

#include "classfile/class.h"

namespace jescape::alloc_model {

using classfile::Place;

class CallStack {
 public:
  CallStack() = default;
  CallStack(Place innermost, const CallStack& callers);

  std::size_t size() const { return top_ ? top_->size : 0; }
  /// These two need a frame.
  Place innermost() const { return top_->place; }
  Place outermost() const { return top_->outermost; }
  /// The innermost first.
  std::vector<Place> frames() const;

  /// These frames, with `callers` above them.
  CallStack under(const CallStack& callers) const;
  /// Whether these are the outermost frames of `longer`, whose innermost comes first.
  bool is_outer_part_of(llvm::ArrayRef<Place> longer) const;

 private:
  /// One frame, or all those of `inner`.
  struct Frame {
    Place place;
    Place outermost;
    std::size_t size;
    std::shared_ptr<const Frame> caller;
    std::shared_ptr<const Frame> inner = nullptr;

    void append_to(std::vector<Place>& places) const;
  };

  std::shared_ptr<const Frame> top_;
};

}  // namespace jescape::alloc_model
