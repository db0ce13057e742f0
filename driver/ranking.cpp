#include "driver/ranking.h"

#include <llvm/ADT/DenseSet.h>

#include <numeric>

namespace jescape::driver {
namespace {

using alloc_model::Allocation;
using alloc_model::Fate;
using classfile::Place;

/// An array whose length varies is taken to be large, and any other object of unknown size small.
constexpr std::uint64_t bytes_of_unknown_array = UINT16_MAX;

/// The greater is the more urgent; each field decides before the next.
struct Urgency {
  bool costs_heap;
  bool runs_again;
  bool is_avoidable;
  bool is_sure;
  unsigned loop_depth;
  std::uint64_t bytes;

  Urgency(Fate fate, const classfile::Method& root, bool sure, unsigned loops, const classfile::Class& type,
          std::optional<std::uint64_t> size)
      : costs_heap(fate >= Fate::CouldBeOnStack),
        runs_again(!root.is_class_initializer()),
        is_avoidable(fate == Fate::CouldBeOnStack),
        is_sure(sure),
        loop_depth(loops),
        bytes(size.value_or(type.is_array() ? bytes_of_unknown_array : 0)) {}

  auto operator<=>(const Urgency&) const = default;
};

Urgency urgency_of(const Finding& finding) {
  const analysis::Site& site = *finding.site;
  return {finding.fate->fate, *site.place.method, true, site.loop_depth, *site.type, finding.bytes};
}

Urgency urgency_of(const Allocation* allocation) {
  return {allocation->fate,   *allocation->stack.outermost().method,
          !allocation->doubt, allocation->loop_depth,
          *allocation->type,  allocation->bytes};
}

template <typename Item>
void most_urgent_first(std::vector<Item>& items) {
  llvm::stable_sort(items,
                    [](const Item& left, const Item& right) { return urgency_of(left) > urgency_of(right); });
}

}  // namespace

void sort_by_urgency(std::vector<Finding>& findings) { most_urgent_first(findings); }

std::vector<std::uint32_t> ranks_of(llvm::ArrayRef<Finding> findings,
                                    llvm::ArrayRef<std::int64_t> measured_bytes) {
  const auto key = [&](std::uint32_t index) {
    return std::pair(measured_bytes[index], urgency_of(findings[index]));
  };
  std::vector<std::uint32_t> order(findings.size());
  std::iota(order.begin(), order.end(), 0);
  llvm::stable_sort(order, [&](std::uint32_t left, std::uint32_t right) { return key(left) > key(right); });
  std::vector<std::uint32_t> ranks(order.size());
  for (const auto& [position, index] : llvm::enumerate(order)) ranks[index] = position + 1;
  return ranks;
}

std::vector<Finding> avoidable_sites(llvm::ArrayRef<Finding> findings) {
  std::vector<Finding> avoidable;
  llvm::copy_if(findings, std::back_inserter(avoidable),
                [](const Finding& each) { return each.fate->fate == Fate::CouldBeOnStack; });
  most_urgent_first(avoidable);
  return avoidable;
}

std::vector<const Allocation*> avoidable_allocations(llvm::ArrayRef<alloc_model::MethodForecast> methods) {
  std::vector<const Allocation*> avoidable;
  for (const alloc_model::MethodForecast& method : methods) {
    for (const Allocation& allocation : method.allocations) {
      if (allocation.fate == Fate::CouldBeOnStack) avoidable.push_back(&allocation);
    }
  }
  most_urgent_first(avoidable);
  llvm::DenseSet<std::pair<const classfile::Method*, std::uint32_t>> seen;
  std::erase_if(avoidable, [&](const Allocation* allocation) {
    const Place place = own_place(allocation->stack);
    return !seen.insert({place.method, place.bci}).second;
  });
  return avoidable;
}

Place own_place(const alloc_model::CallStack& stack) {
  for (const Place place : stack.frames()) {
    if (place.method->owner->origin == classfile::Origin::Input) return place;
  }
  return stack.outermost();
}

}  // namespace jescape::driver
