#include "alloc-model/forecast/recorded/replay.h"

#include "alloc-model/forecast/fates/site_fates.h"

namespace jescape::alloc_model {
namespace {

using forecasting::Compilation;

/// The call of the compiled code that the sample lies under, if there is one that was not followed.
const forecasting::OpenCall* find_open_call(const Compilation& compilation, llvm::ArrayRef<Place> sample) {
  const auto found = llvm::find_if(compilation.calls, [&](const forecasting::OpenCall& call) {
    return call.stack.size() < sample.size() && call.stack.is_outer_part_of(sample) &&
           call.callee == sample[sample.size() - call.stack.size() - 1].method;
  });
  return found == compilation.calls.end() ? nullptr : &*found;
}

}  // namespace

const Compilation& Replay::compilation_of(const classfile::Method& root) {
  return *roots_.get_or_make(root.id, [&] {
    Compilation made = compiler_.compile(root);
    const std::scoped_lock guard(mutex_);
    return &compilations_.emplace_back(std::move(made));
  });
}

// An object that goes in the compilation of one root goes in those of its callers too, which either inline
// that root or call it. So they are tried from the inside out. Any frame may be a root unless it was inlined.
std::optional<SiteFate> Replay::try_roots(llvm::ArrayRef<RecordedFrame> frames, const classfile::Class* type,
                                          bool tries_inlined) {
  std::optional<SiteFate> fate;
  llvm::SmallVector<Place, 32> sample;
  std::uint32_t roots_left = compiler_.knowledge().rules.inline_depth + 2;
  for (const RecordedFrame& frame : frames) {
    sample.push_back(frame.place);
    if (frame.is_inlined && !tries_inlined && &frame != &frames.back()) continue;
    const Compilation& compilation = compilation_of(*frame.place.method);
    const Allocation* allocation = forecasting::find_sampled(compilation, sample, type);
    if (allocation) {
      fate = forecasting::fate_of(*allocation);
      // Only a caller can keep it from escaping, or tell the class of a receiver.
      const Obstacle obstacle = fate->cause.obstacle;
      if (obstacle != Obstacle::Escapes && obstacle != Obstacle::UnknownReceiver) break;
    }
    if (const forecasting::OpenCall* call = find_open_call(compilation, sample)) {
      if (fate && fate->cause.obstacle == Obstacle::Escapes && fate->cause.callee && call->refusal)
        fate = {Fate::Heap, call->refusal};
      break;
    }
    // It was returned to this root, whose run did not come to it.
    if (!allocation && fate && fate->cause.obstacle == Obstacle::Escapes && fate->cause.callee) fate.reset();
    if (--roots_left == 0) break;
  }
  return fate;
}

// A wrong guess on the way from a large root may end the path before the object is made. A method further in
// has fewer guesses before it.
SiteFate Replay::fate_under(llvm::ArrayRef<RecordedFrame> frames, const classfile::Class* type) {
  std::optional<SiteFate> fate = try_roots(frames, type, false);
  if (!fate || fate->cause.obstacle == Obstacle::TooComplex) fate = try_roots(frames, type, true);
  return fate.value_or(
      SiteFate{Fate::Heap, {Obstacle::TooComplex, frames.empty() ? Place() : frames.front().place}});
}

}  // namespace jescape::alloc_model
