#include "alloc-model/forecast/call_stack.h"

namespace jescape::alloc_model {

CallStack::CallStack(Place innermost, const CallStack& callers)
    : top_(std::make_shared<const Frame>(Frame{innermost, callers.top_ ? callers.outermost() : innermost,
                                               callers.size() + 1, callers.top_})) {}

void CallStack::Frame::append_to(std::vector<Place>& places) const {
  for (const Frame* frame = this; frame; frame = frame->caller.get()) {
    if (frame->inner) {
      frame->inner->append_to(places);
    } else {
      places.push_back(frame->place);
    }
  }
}

std::vector<Place> CallStack::frames() const {
  std::vector<Place> places;
  places.reserve(size());
  if (top_) top_->append_to(places);
  return places;
}

CallStack CallStack::under(const CallStack& callers) const {
  if (!top_ || !callers.top_) return top_ ? *this : callers;
  CallStack joined;
  joined.top_ = std::make_shared<const Frame>(
      Frame{innermost(), callers.outermost(), size() + callers.size(), callers.top_, top_});
  return joined;
}

bool CallStack::is_outer_part_of(llvm::ArrayRef<Place> longer) const {
  if (size() > longer.size()) return false;
  longer = longer.take_back(size());
  return longer.empty() || (longer.front() == innermost() && longer == llvm::ArrayRef(frames()));
}

}  // namespace jescape::alloc_model
