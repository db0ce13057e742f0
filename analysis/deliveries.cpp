#include "analysis/deliveries.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include "classfile/names.h"

namespace jescape::analysis {
namespace {

using PlaceKey = std::pair<const Method*, std::uint32_t>;
using Deliveries = llvm::DenseMap<PlaceKey, llvm::SmallVector<const Delivery*, 2>>;

/// How far an object is followed through callers that only pass it up.
constexpr unsigned max_levels = 4;

PlaceKey key_of(Place place) { return {place.method, place.bci}; }

bool may_be_of(const Delivery& delivery, const Site& site) {
  return !delivery.type || !site.type_is_exact || delivery.type == site.type;
}

llvm::SmallVector<Place, 4> captors_of(const Site& site, const Deliveries& by_origin) {
  llvm::SmallVector<Place, 4> captors;
  llvm::SmallSetVector<PlaceKey, 8> places;
  places.insert(key_of(site.place));
  for (std::size_t level = 0, next = 0; level < max_levels; ++level) {
    for (const std::size_t end = places.size(); next < end; ++next) {
      const auto found = by_origin.find(places[next]);
      if (found == by_origin.end()) continue;
      // The deliveries to one call are adjacent.
      for (llvm::ArrayRef<const Delivery*> rest = found->second; !rest.empty();) {
        const Place call = rest.front()->call;
        std::optional<Verdict> worst;
        for (; !rest.empty() && rest.front()->call == call; rest = rest.drop_front()) {
          if (may_be_of(*rest.front(), site)) worst = std::max(worst, std::optional(rest.front()->verdict));
        }
        if (worst == Verdict::NoEscape) captors.push_back(call);
        if (worst == Verdict::ArgEscape) places.insert(key_of(call));
      }
    }
  }
  llvm::sort(captors, [](Place left, Place right) {
    return left.method == right.method ? left.bci < right.bci
                                       : classfile::name_less(*left.method, *right.method);
  });
  captors.erase(llvm::unique(captors), captors.end());
  return captors;
}

}  // namespace

void find_captors(Arena& arena, llvm::MutableArrayRef<MethodVerdicts> methods) {
  Deliveries by_origin;
  for (const MethodVerdicts& method : methods) {
    if (method.method->owner->origin != classfile::Origin::Input) continue;
    for (const Delivery& delivery : method.deliveries) {
      by_origin[key_of(delivery.origin)].push_back(&delivery);
    }
  }
  parallel_for(methods.size(), [&](std::size_t index) {
    for (Site& site : methods[index].sites) {
      if (site.verdict == Verdict::ArgEscape) site.captured_by = arena.copy(captors_of(site, by_origin));
    }
  });
}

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
      if (delivery.call != stack[frame] || !may_be_of(delivery, *site) || !is_its_origin(delivery.origin))
        continue;
      if (!worst || delivery.verdict > worst->verdict) worst = &delivery;
    }
    if (worst) judged = {worst->verdict, worst->reason, frame};
  }
  return judged;
}

}  // namespace jescape::analysis
