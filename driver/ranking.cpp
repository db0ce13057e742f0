#include "driver/ranking.h"

#include <llvm/ADT/DenseSet.h>

#include "alloc-model/forecast/fates/proofs.h"

namespace jescape::driver {
namespace {

using alloc_model::Allocation;
using alloc_model::Fate;
using classfile::Place;

/// An array whose length varies is taken to be large, and any other object of unknown size small.
constexpr std::uint64_t bytes_of_unknown_array = UINT16_MAX;

/// How many allocations are put to the analysis at first, or sites to the forecast.
constexpr std::size_t first_batch = 32;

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

/// With no fate yet, the most that it may turn out to be.
Urgency urgency_of(const Finding& finding) {
  const analysis::Site& site = *finding.site;
  const alloc_model::SiteFate fate =
      finding.fate ? *finding.fate : alloc_model::SiteFate{Fate::CouldBeOnStack};
  return {fate.fate,  fate.cause,   true, finding.call_rate * assumed_turns(site.loop_depth),
          *site.type, finding.bytes};
}

/// Once it is proven not to escape. The loops of a library are not the reader's, and are often short.
Urgency urgency_of(const Allocation& allocation, const CallRates& rates) {
  const bool is_own = allocation.stack.innermost() == own_place(allocation.stack);
  const double rate =
      rates.of(*allocation.stack.outermost().method) * assumed_turns(is_own ? allocation.loop_depth : 0);
  return {Fate::CouldBeOnStack, allocation.cause, !allocation.doubt, rate,
          *allocation.type,     allocation.bytes};
}

}  // namespace

void sort_by_urgency(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), [](const Finding& each) { return urgency_of(each); });
}

std::vector<Finding> avoidable_sites(Session& session, Findings& findings, std::size_t count) {
  std::vector<Finding*> candidates;
  for (Finding& each : findings.sites)
    if (each.site->verdict == analysis::Verdict::NoEscape && urgency_of(each).deserves_a_look())
      candidates.push_back(&each);
  std::ranges::stable_sort(candidates, std::greater(), [](const Finding* each) { return urgency_of(*each); });
  std::vector<Finding> avoidable;
  llvm::ArrayRef<Finding*> rest = candidates;
  // One that has a cause is as urgent as it might have been, so none of the rest comes before it.
  const auto has_cause = [](const Finding& each) { return urgency_of(each).has_cause; };
  for (std::size_t size = first_batch; !rest.empty(); size *= 2) {
    if (!rest.front()->fate && std::cmp_greater_equal(llvm::count_if(avoidable, has_cause), count)) break;
    const llvm::ArrayRef<Finding*> batch = rest.take_front(size);
    rest = rest.drop_front(batch.size());
    add_fates(session, findings, batch);
    for (const Finding* each : batch)
      if (urgency_of(*each).deserves_a_look()) avoidable.push_back(*each);
  }
  sort_by_urgency(avoidable);
  return avoidable;
}

std::vector<const Allocation*> avoidable_allocations(
    llvm::MutableArrayRef<alloc_model::MethodForecast> methods, const CallRates& rates,
    analysis::Analysis& analysis, std::size_t count) {
  const std::vector<Allocation*> awaiting = alloc_model::awaiting_proof(methods);
  std::vector<std::optional<Urgency>> urgencies(awaiting.size());
  parallel_for(awaiting.size(), [&](std::size_t index) {
    if (awaiting[index]->is_known()) urgencies[index] = urgency_of(*awaiting[index], rates);
  });
  std::vector<std::pair<Urgency, Allocation*>> ranked;
  for (const auto& [urgency, allocation] : llvm::zip_equal(urgencies, awaiting))
    if (urgency && urgency->deserves_a_look()) ranked.emplace_back(*urgency, allocation);
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  const auto candidates = llvm::to_vector(llvm::make_second_range(ranked));
  std::vector<const Allocation*> avoidable;
  llvm::DenseSet<std::pair<const classfile::Method*, std::uint32_t>> seen;
  llvm::ArrayRef<Allocation*> rest = candidates;
  for (std::size_t size = first_batch; !rest.empty() && avoidable.size() < count; size *= 2) {
    const llvm::ArrayRef<Allocation*> batch = rest.take_front(size);
    rest = rest.drop_front(batch.size());
    alloc_model::add_proofs(batch, analysis);
    for (const Allocation* allocation : batch) {
      const Place place = own_place(allocation->stack);
      if (allocation->fate == Fate::CouldBeOnStack && seen.insert({place.method, place.bci}).second)
        avoidable.push_back(allocation);
    }
  }
  avoidable.resize(std::min(avoidable.size(), count));
  return avoidable;
}

Place own_place(const alloc_model::CallStack& stack) {
  for (const Place place : stack.frames()) {
    if (place.method->owner->origin == classfile::Origin::Input) return place;
  }
  return stack.outermost();
}

}  // namespace jescape::driver
