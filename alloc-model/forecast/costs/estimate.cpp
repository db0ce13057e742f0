#include "alloc-model/forecast/costs/estimate.h"

#include "ir/linker.h"

namespace jescape::alloc_model {
namespace {

/// For an object that a library makes in a loop of its own.
constexpr unsigned usual_repeats = 2;

}  // namespace

void Estimate::add(const Allocation& allocation, bool knows_arguments) {
  if (allocation.certainty() != certainty_) {
    is_exact_ &= allocation.certainty() == Certainty::Guarded;
    return;
  }
  const bool repeats = allocation.stack.size() > 1 && allocation.loop_depth > loop_depth_;
  const Object object{allocation.type, allocation.stack.innermost(),
                      allocation.bytes.value_or(allocation.usual_bytes) * (repeats ? usual_repeats : 1)};
  is_exact_ &= allocation.bytes && knows_arguments && !repeats;
  Object* known = llvm::find_if(objects_, [&](const Object& other) { return other.type == object.type; });
  if (known == objects_.end()) return objects_.push_back(object);
  is_exact_ &= known->place == object.place && known->bytes == object.bytes;
  known->bytes = std::min(known->bytes, object.bytes);
}

std::uint32_t Estimate::bytes() const {
  std::uint64_t sum = 0;
  for (const Object& object : objects_) sum += object.bytes;
  return std::min<std::uint64_t>(sum, UINT32_MAX);
}

forecasting::Compilation outline_of(const classfile::Method& method, ir::Functions& functions,
                                    classfile::Hierarchy& in_sight) {
  forecasting::Compilation outline;
  const ir::Function* function = functions.of(method);
  if (!function) return outline;
  for (const ir::Instruction& at : function->instructions) {
    if (at.op != ir::Op::Invoke || function->blocks[at.block].ends_in_throw) continue;
    const ir::Link link = ir::link(functions.program(), method, at);
    if (!link.method || link.method->owner->origin != classfile::Origin::Input) continue;
    const Place place{&method, at.bci};
    forecasting::OpenCall& call = outline.calls.emplace_back();
    call.callee = link.method;
    call.stack = CallStack(place, {});
    call.doubt = {Doubt::Kind::TooComplex, place, link.method, Certainty::Likely};
    if (link.kind == ir::Link::Kind::Virtual) call.overrides = in_sight.targets(link.named, *link.method).methods;
  }
  return outline;
}

}  // namespace jescape::alloc_model
