#include "driver/ranking.h"

#include <llvm/ADT/DenseSet.h>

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
  bool has_cause;
  bool is_sure;
  double rate;
  std::uint64_t bytes;

  Urgency(Fate fate, const alloc_model::Cause& cause, bool sure, double runs, const classfile::Class& type,
          std::optional<std::uint64_t> size)
      : costs_heap(fate >= Fate::CouldBeOnStack),
        runs_again(runs >= 1),
        is_avoidable(fate == Fate::CouldBeOnStack),
        has_cause(cause.obstacle != alloc_model::Obstacle::TooComplex),
        is_sure(sure),
        rate(runs),
        bytes(size.value_or(type.is_array() ? bytes_of_unknown_array : 0)) {}

  bool deserves_a_look() const { return is_avoidable && runs_again; }
  auto operator<=>(const Urgency&) const = default;
};

Urgency urgency_of(const Finding& finding) {
  const analysis::Site& site = *finding.site;
  return {finding.fate->fate, finding.fate->cause, true, finding.call_rate * assumed_turns(site.loop_depth),
          *site.type,         finding.bytes};
}

/// The loops of a library are not the reader's, and are often short.
Urgency urgency_of(const Allocation& allocation, const CallRates& rates) {
  const bool is_own = allocation.stack.innermost() == own_place(allocation.stack);
  const double rate =
      rates.of(*allocation.stack.outermost().method) * assumed_turns(is_own ? allocation.loop_depth : 0);
  return {allocation.fate, allocation.cause, !allocation.doubt, rate, *allocation.type, allocation.bytes};
}

}  // namespace

void sort_by_urgency(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), [](const Finding& each) { return urgency_of(each); });
}

std::vector<Finding> avoidable_sites(llvm::ArrayRef<Finding> findings) {
  std::vector<Finding> avoidable;
  llvm::copy_if(findings, std::back_inserter(avoidable),
                [](const Finding& each) { return urgency_of(each).deserves_a_look(); });
  sort_by_urgency(avoidable);
  return avoidable;
}

std::vector<const Allocation*> avoidable_allocations(llvm::ArrayRef<alloc_model::MethodForecast> methods,
                                                     const CallRates& rates) {
  std::vector<std::pair<Urgency, const Allocation*>> ranked;
  for (const alloc_model::MethodForecast& method : methods) {
    for (const Allocation& allocation : method.allocations) {
      if (allocation.fate != Fate::CouldBeOnStack || !allocation.is_known()) continue;
      if (const Urgency urgency = urgency_of(allocation, rates); urgency.deserves_a_look())
        ranked.emplace_back(urgency, &allocation);
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  std::vector<const Allocation*> avoidable;
  llvm::DenseSet<std::pair<const classfile::Method*, std::uint32_t>> seen;
  for (const Allocation* allocation : llvm::make_second_range(ranked)) {
    const Place place = own_place(allocation->stack);
    if (seen.insert({place.method, place.bci}).second) avoidable.push_back(allocation);
  }
  return avoidable;
}

Place own_place(const alloc_model::CallStack& stack) {
  for (const Place place : stack.frames()) {
    if (place.method->owner->origin == classfile::Origin::Input) return place;
  }
  return stack.outermost();
}

}  // namespace jescape::driver
