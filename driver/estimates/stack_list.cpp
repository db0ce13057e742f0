#include "driver/estimates/stack_list.h"

#include "classfile/names.h"

namespace jescape::driver {

using classfile::Place;

std::uint32_t StackList::number(Place place) {
  const auto [entry, is_new] = numbers_.try_emplace({place.method, place.bci}, stacks_.frames.size());
  if (is_new) stacks_.frames.push_back(alloc_model::code_line_of(place));
  return entry->second;
}

void StackList::add(const alloc_model::Allocation& allocation, double bytes, llvm::ArrayRef<Place> callers) {
  std::vector<Place> places = allocation.stack.frames();
  alloc_model::StackBytes& stack = stacks_.all.emplace_back();
  llvm::append_range(places, callers);
  for (const Place place : places) {
    if (place.method->owner->kind != classfile::ClassKind::Lambda) stack.frames.push_back(number(place));
  }
  const auto own =
      llvm::find_if(stack.frames, [&](std::uint32_t frame) { return stacks_.frames[frame].is_in_input(); });
  if (own != stack.frames.end()) stack.site = stacks_.frames[*own];
  if (!stack.frames.empty()) stack.allocation = stacks_.frames[stack.frames.front()];
  stack.type = classfile::java_name(*allocation.type);
  stack.bytes = bytes;
  stack.obstacle = allocation.cause;
  if (!allocation.is_known()) stack.doubt = allocation.doubt;
  stack.finding = alloc_model::Finding::Forecast;
  if (allocation.fate != alloc_model::Fate::CouldBeOnStack) return;
  stack.finding = alloc_model::Finding::Obstructed;
  stack.removal = alloc_model::Removal::StackAllocation;
  stack.verdict = analysis::Verdict::NoEscape;
  stack.frame = allocation.stack.outermost().method;
}

}  // namespace jescape::driver
