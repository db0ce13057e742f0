#include "analysis/verdicts/deliveries.h"

namespace jescape::analysis {

std::optional<StackVerdict> judge_stack(
    llvm::ArrayRef<Place> stack, llvm::function_ref<const MethodVerdicts*(const Method*)> verdicts_of) {
  // A native method's object has its site at the call.
  std::size_t frame = 0;
  while (frame < stack.size() && !verdicts_of(stack[frame].method)) ++frame;
  if (frame == stack.size()) return std::nullopt;
  const auto sites = verdicts_of(stack[frame].method)->sites;
  const auto* site =
      llvm::find_if(sites, [&](const Site& candidate) { return candidate.place == stack[frame]; });
  if (site == sites.end()) return std::nullopt;

  // A caller may know the receiver of a call that its callee could not follow, so no verdict but NoEscape is
  // final.
  StackVerdict judged{site->verdict, site->reason, frame};
  for (++frame; frame < stack.size() && judged.verdict != Verdict::NoEscape; ++frame) {
    const MethodVerdicts* caller = verdicts_of(stack[frame].method);
    if (!caller) continue;
    const auto below = stack.take_front(frame);
    const auto is_its_origin = [&](Place origin) {
      const bool is_model = origin.bci == Delivery::whole_method;
      return is_model ? llvm::is_contained(llvm::map_range(below, std::mem_fn(&Place::method)), origin.method)
                      : origin == stack[judged.frame];
    };
    const Delivery* worst = nullptr;
    for (const Delivery& delivery : caller->deliveries) {
      if (delivery.call != stack[frame] || !delivery.may_be_of(*site) || !is_its_origin(delivery.origin))
        continue;
      if (!worst || delivery.verdict > worst->verdict) worst = &delivery;
    }
    if (worst) judged = {worst->verdict, worst->reason, frame};
  }
  return judged;
}

}  // namespace jescape::analysis
