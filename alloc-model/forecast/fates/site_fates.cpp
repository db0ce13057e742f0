#include "alloc-model/forecast/fates/site_fates.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// A site is as costly as the costliest of the objects that it gives: a string may go while its array stays.
void worsen(llvm::DenseMap<std::uint32_t, SiteFate>& fates, std::uint32_t bci, const SiteFate& other) {
  SiteFate& known = fates.try_emplace(bci, other).first->second;
  if (other.fate > known.fate) known = other;
}

/// Nothing comes to it but on the way to a throw, and the method catches none of the program's own
/// exceptions.
bool leads_to_throw(const ir::Function& function, Place place) {
  const auto holds_it = [&](const ir::Block& block) {
    return block.ends_in_throw && function[block.begin].bci <= place.bci &&
           place.bci <= function[block.terminator()].bci && block.begin != block.terminator();
  };
  const auto catches_own = [](const ir::Block& block) {
    return llvm::any_of(block.handlers, [](const ir::Handler& handler) {
      return handler.caught && !is_jdk(*handler.caught);
    });
  };
  return llvm::any_of(function.blocks, holds_it) && llvm::none_of(function.blocks, catches_own);
}

/// What a call gives back is made elsewhere, and the array of a concatenation always stays. For any other
/// site the verdict does not settle it: the forecast may see a receiver that the analysis cannot prove.
bool is_settled_by_verdict(const analysis::Site& site) {
  return site.verdict != analysis::Verdict::NoEscape && site.extent != analysis::Extent::ThrowOnly &&
         (site.kind == analysis::SiteKind::Call || site.kind == analysis::SiteKind::Concat);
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

MethodFates fates_of(const analysis::MethodResult& result, ir::Functions& functions,
                     llvm::function_ref<OwnFates()> compile) {
  MethodFates fates;
  std::optional<OwnFates> own;
  const auto compiled = [&]() -> const OwnFates& { return own ? *own : own.emplace(compile()); };
  const ir::Function* function = functions.of(*result.method);
  fates.sites.reserve(result.sites.size());
  for (const analysis::Site& site : result.sites) {
    SiteFate fate{Fate::Heap, {Obstacle::Escapes}};
    if (function && leads_to_throw(*function, site.place))
      fate = {Fate::NotReached};
    else if (!is_settled_by_verdict(site))
      fate = compiled().of(site);
    if (awaits_proof(fate) && site.verdict == analysis::Verdict::NoEscape) fate.fate = Fate::CouldBeOnStack;
    fates.sites.push_back(fate);
  }
  for (const analysis::Lock& lock : result.locks)
    fates.locks_elided.push_back(lock.elidable && compiled().is_elided(lock));
  return fates;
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
