#include "alloc-model/forecast/fates/site_fates.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// A site is as costly as the costliest of the objects that it gives: a string may go while its array stays.
void worsen(llvm::DenseMap<std::uint32_t, SiteFate>& fates, std::uint32_t bci, const SiteFate& other) {
  SiteFate& known = fates.try_emplace(bci, other).first->second;
  if (other.fate > known.fate) known = other;
}

}  // namespace

OwnFates::OwnFates(const Compilation& compilation) {
  const MethodForecast& forecast = compilation.forecast;
  if (forecast.doubt.kind == Doubt::Kind::TooComplex && forecast.allocations.empty())
    otherwise_ = {Fate::Heap, {Obstacle::TooComplex, forecast.doubt.place}};
  for (const Allocation& allocation : forecast.allocations)
    if (allocation.stack.size() == 1) worsen(made_, allocation.stack.innermost().bci, fate_of(allocation));
  for (const CallResult& result : compilation.results) worsen(returned_, result.bci, result.fate);
  for (const OpenCall& call : compilation.calls)
    if (call.refusal) worsen(not_followed_, call.stack.outermost().bci, {Fate::Heap, call.refusal});
  for (const UnknownCall& call : compilation.unknown_calls) {
    const Cause cause{Obstacle::UnknownReceiver, call.doubt.place, call.doubt.callee};
    if (call.is_call) worsen(not_followed_, call.in_root().bci, {Fate::Heap, cause});
  }
  for (const LockForecast& lock : forecast.locks)
    if (lock.elided && lock.stack.size() == 1) elided_.insert(lock.stack.innermost().bci);
}

SiteFate OwnFates::of(const analysis::Site& site) const {
  SiteFate fate = otherwise_;
  const auto consider = [&](const Fates& fates) {
    if (const auto found = fates.find(site.place.bci); found != fates.end() && found->second.fate > fate.fate)
      fate = found->second;
  };
  consider(made_);
  if (site.kind != analysis::SiteKind::Call) return fate;
  consider(returned_);
  if (fate.fate == Fate::NotReached) consider(not_followed_);
  return fate;
}

const Allocation* find_sampled(const Compilation& compilation, llvm::ArrayRef<Place> sample,
                               const Class* type) {
  const auto fit_of = [&](const Allocation& allocation) {
    return std::tuple(allocation.stack.size(), allocation.type == type, allocation.fate);
  };
  const Allocation* best = nullptr;
  for (const Allocation& allocation : compilation.forecast.allocations)
    if (allocation.stack.is_outer_part_of(sample) && (!best || fit_of(allocation) > fit_of(*best)))
      best = &allocation;
  return best;
}

}  // namespace jescape::alloc_model::forecasting
