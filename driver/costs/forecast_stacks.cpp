#include "driver/costs/forecast_stacks.h"

#include "alloc-model/heap/attribution.h"
#include "classfile/names.h"

namespace jescape::driver {

using classfile::Place;

std::uint32_t ForecastStacks::number(Place place) {
  const auto [entry, is_new] = numbers_.try_emplace({place.method, place.bci}, stacks_.frames.size());
  if (is_new) stacks_.frames.push_back(alloc_model::code_line_of(place));
  return entry->second;
}

void ForecastStacks::add(const alloc_model::Allocation& allocation, double calls,
                         llvm::ArrayRef<Place> callers) {
  if (!allocation.costs_heap()) return;
  alloc_model::StackBytes& stack = stacks_.all.emplace_back();
  std::vector<Place> places = allocation.stack.frames();
  llvm::append_range(places, callers);
  for (const Place place : places) {
    if (place.method->owner->kind != classfile::ClassKind::Lambda) stack.frames.push_back(number(place));
  }
  for (const std::uint32_t frame : llvm::reverse(stack.frames)) {
    if (stacks_.frames[frame].is_in_input()) stack.site = stacks_.frames[frame];
  }
  if (!stack.frames.empty()) stack.allocation = stacks_.frames[stack.frames.front()];
  stack.type = classfile::java_name(*allocation.type);
  stack.bytes = calls * static_cast<double>(allocation.count.value_or(1)) *
                alloc_model::static_weight(allocation.bytes, allocation.count ? 0 : allocation.loop_depth);
  stack.obstacle = allocation.cause;
  stack.doubt = allocation.doubt;
  stack.finding = alloc_model::Finding::Forecast;
  if (allocation.fate != alloc_model::Fate::CouldBeOnStack) return;
  stack.finding = alloc_model::Finding::Obstructed;
  stack.removal = alloc_model::Removal::StackAllocation;
  stack.verdict = analysis::Verdict::NoEscape;
  stack.frame = allocation.stack.outermost().method;
}

}  // namespace jescape::driver
