#include "alloc-model/forecast/call_stack.h"

namespace jescape::alloc_model {

CallStack::Frame::Frame(Place place, const CallStack& callers)
    : bci(place.bci), size(callers.size() + 1), method(place.method), caller(callers.top_) {
  assert(place.bci < has_inner);
}

CallStack::Frame::Frame(const CallStack& frames, const CallStack& callers)
    : bci(has_inner), size(frames.size() + callers.size()), inner(frames.top_.get()), caller(callers.top_) {
  assert(size > callers.size() && "the limits on depth and on callees keep stacks far shorter");
  inner->Retain();
}

CallStack::Frame::~Frame() {
  if (bci == has_inner) inner->Release();
}

void CallStack::Frame::append_to(std::vector<Place>& places) const {
  for (const Frame* frame = this; frame; frame = frame->caller.get()) {
    if (frame->bci == has_inner) {
      frame->inner->append_to(places);
    } else {
      places.push_back({frame->method, frame->bci});
    }
  }
}

Place CallStack::innermost() const {
  const Frame* frame = top_.get();
  while (frame->bci == Frame::has_inner) frame = frame->inner;
  return {frame->method, frame->bci};
}

// A frame with `inner` always has a caller.
Place CallStack::outermost() const {
  const Frame* frame = top_.get();
  while (frame->caller) frame = frame->caller.get();
  return {frame->method, frame->bci};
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
  joined.top_ = new Frame(*this, callers);
  return joined;
}

bool CallStack::is_outer_part_of(llvm::ArrayRef<Place> longer) const {
  if (size() > longer.size()) return false;
  longer = longer.take_back(size());
  return longer.empty() || (longer.front() == innermost() && longer == llvm::ArrayRef(frames()));
}

}  // namespace jescape::alloc_model
