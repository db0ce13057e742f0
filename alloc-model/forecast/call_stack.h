// An instruction and the calls above it.
//
// Invariant: it never changes. Stacks share their outer frames, so a tree of calls costs one frame for each
// call. A large program still has millions, so a frame is three words.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <vector>

#include "classfile/class.h"

namespace jescape::alloc_model {

using classfile::Place;

class CallStack {
 public:
  CallStack() = default;
  CallStack(Place innermost, const CallStack& callers) : top_(new Frame(innermost, callers)) {}

  std::size_t size() const { return top_ ? top_->size : 0; }
  /// These two need a frame.
  Place innermost() const;
  Place outermost() const;
  /// The innermost first.
  std::vector<Place> frames() const;

  /// These frames, with `callers` above them.
  CallStack under(const CallStack& callers) const;
  /// Whether these are the outermost frames of `longer`, whose innermost comes first.
  bool is_outer_part_of(llvm::ArrayRef<Place> longer) const;

 private:
  /// One frame, or all those of `inner`.
  struct Frame : llvm::ThreadSafeRefCountedBase<Frame> {
    /// No method is that long.
    static constexpr std::uint16_t has_inner = UINT16_MAX;

    Frame(Place place, const CallStack& callers);
    Frame(const CallStack& frames, const CallStack& callers);
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

    void append_to(std::vector<Place>& places) const;

    std::uint16_t bci;
    std::uint16_t size;
    union {
      const classfile::Method* method;
      const Frame* inner;
    };
    llvm::IntrusiveRefCntPtr<const Frame> caller;
  };

  llvm::IntrusiveRefCntPtr<const Frame> top_;
};

}  // namespace jescape::alloc_model
