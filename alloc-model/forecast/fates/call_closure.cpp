#include "alloc-model/forecast/fates/call_closure.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/fates/byte_ranges.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// How many callees are compiled: at most, and once more of them cannot change the answer.
constexpr std::size_t most_callees = 200, callees_for_detail = 8;
constexpr std::size_t most_listed = 24;
/// A method is compiled once more as a root if it was abridged, so that has to be rare.
constexpr std::size_t worth_abridging = 128;

/// None, one that leaves things on the steady path, and a guard.
unsigned rank_of(const Doubt& doubt) { return !doubt ? 0 : doubt.certainty == Certainty::Guarded ? 2 : 1; }

class Closure {
 public:
  Closure(const Compilation& root, llvm::function_ref<const Compilation&(const Method&)> compile)
      : compile_(compile), result_(root.forecast) {
    visits_.push_back({&root});
    index_[result_.method] = 0;
  }

  MethodForecast run() {
    // Sure calls come first, so that a callee which is reached both ways counts as sure. One target more than
    // can be visited shows that there are more.
    for (const unsigned most_doubt : {0, 1, 2})
      for (std::size_t caller = 0; caller < visits_.size(); ++caller)
        for (const OpenCall& call : visits_[caller].compilation->calls)
          if (rank_of(call.doubt) <= most_doubt)
            for (const Method* target : call.targets().take_front(most_callees + 2))
              follow(caller, call, *target);
    if (result_.allocates == Allocates::Yes) result_.doubt = {};
    if (result_.allocates == Allocates::Depends || result_.has_more_allocations)
      result_.bytes_per_call = std::nullopt;
    add_up_bytes();
    if (result_.bytes_per_call) result_.bytes_per_call = result_.bytes.exact();
    result_.allocations.shrink_to_fit();
    return std::move(result_);
  }

 private:
  struct Visit {
    const Compilation* compilation = nullptr;
    std::size_t caller = 0;
    const OpenCall* call = nullptr;
    /// Over the chain of calls from the root.
    Doubt doubt = {};

    /// That chain, once it is asked for.
    CallStack callers = {};
  };

  const CallStack& callers_of(Visit& visit) {
    if (visit.call && visit.callers.size() == 0)
      visit.callers = visit.call->stack.under(callers_of(visits_[visit.caller]));
    return visit.callers;
  }

  void raise(Allocates allocates, const Doubt& doubt) {
    if (allocates <= result_.allocates) return;
    result_.allocates = allocates;
    result_.doubt = doubt;
  }

  void follow(std::size_t caller, const OpenCall& call, const Method& target) {
    if (index_.contains(&target)) return;
    const Doubt doubt = visits_[caller].doubt.or_graver(call.doubt);
    const bool is_settled = result_.allocates == Allocates::Yes
                                ? !result_.bytes_per_call
                                : result_.allocates == Allocates::Depends && doubt;
    if (visits_.size() > (is_settled ? callees_for_detail : most_callees)) {
      result_.has_more_allocations = true;
      return raise(Allocates::Depends, {Doubt::Kind::TooComplex, call.stack.innermost(), &target});
    }
    index_[&target] = visits_.size();
    visits_.push_back({&compile_(target), caller, &call, doubt});
    const MethodForecast& callee = visits_.back().compilation->forecast;
    if (callee.allocates == Allocates::No) return;
    raise(doubt ? Allocates::Depends : callee.allocates, doubt ? doubt : callee.doubt);
    if (!callee.bytes_per_call || !call.count) result_.bytes_per_call = std::nullopt;
    for (const Allocation& allocation : callee.allocations)
      if (allocation.costs_heap()) list(allocation, visits_.back());
  }

  void list(const Allocation& inner, Visit& visit) {
    // The surest allocation is listed however many there are.
    const unsigned rank = std::max(rank_of(inner.doubt), rank_of(visit.doubt));
    if (listed_ >= most_listed && rank >= surest_listed_) {
      result_.has_more_allocations = true;
      return;
    }
    ++listed_;
    surest_listed_ = std::min(surest_listed_, rank);
    Allocation& allocation = result_.allocations.emplace_back(inner);
    allocation.stack = inner.stack.under(callers_of(visit));
    for (const Visit* step = &visit; step->call; step = &visits_[step->caller])
      step->call->adopt(allocation, *step->compilation->forecast.method);
  }

  void add_up_bytes() {
    total_bytes(result_, llvm::to_vector<8>(llvm::map_range(visits_, std::mem_fn(&Visit::compilation))),
                [&](const Method& method) {
                  const auto found = index_.find(&method);
                  return found == index_.end() ? std::nullopt : std::optional(found->second);
                });
  }

  llvm::function_ref<const Compilation&(const Method&)> compile_;
  MethodForecast result_;
  llvm::SmallVector<Visit, 8> visits_;
  llvm::SmallDenseMap<const Method*, std::size_t, 16> index_;
  std::size_t listed_ = 0;
  unsigned surest_listed_ = UINT_MAX;
};

}  // namespace

Compilation without(Compilation compilation, llvm::function_ref<bool(Place)> is_exempt) {
  const auto has_exempt = [&](const auto& item) { return llvm::any_of(item.stack.frames(), is_exempt); };
  MethodForecast& forecast = compilation.forecast;
  std::erase_if(compilation.calls, has_exempt);
  const std::size_t dropped = std::erase_if(forecast.allocations, has_exempt) +
                              std::erase_if(compilation.unknown_calls, [&](const UnknownCall& call) {
                                return (call.is_call && is_exempt(call.doubt.place)) ||
                                       is_exempt({call.doubt.place.method, none}) ||
                                       llvm::any_of(call.callers.frames(), is_exempt);
                              });
  if (dropped == 0) return compilation;
  const Allocation* culprit = forecast.culprit();
  forecast.doubt = !compilation.unknown_calls.empty() ? compilation.unknown_calls.front().doubt
                   : culprit                          ? culprit->doubt
                                                      : Doubt();
  if (culprit && !culprit->doubt) forecast.doubt = {};
  forecast.allocates = forecast.doubt ? Allocates::Depends : culprit ? Allocates::Yes : Allocates::No;
  forecast.bytes_per_call = forecast.allocates == Allocates::No ? std::optional(0) : std::nullopt;
  forecast.bytes = {0, forecast.bytes_per_call};
  forecast.growth.clear();
  return compilation;
}

Compilation abridged(Compilation callee) {
  std::vector<Allocation>& all = callee.forecast.allocations;
  if (all.size() < worth_abridging) return callee;
  std::vector<Allocation> kept;
  unsigned surest = UINT_MAX;
  for (Allocation& allocation : all) {
    // One more than are listed shows that there are more.
    if (!allocation.costs_heap() || (kept.size() > most_listed + 1 && rank_of(allocation.doubt) >= surest))
      continue;
    surest = std::min(surest, rank_of(allocation.doubt));
    kept.push_back(std::move(allocation));
  }
  all = std::move(kept);
  // Only the first call of a method with each rank of doubt is followed; the others add to its count.
  llvm::MapVector<std::pair<const void*, unsigned>, OpenCall> firsts;
  for (const OpenCall& call : callee.calls) {
    const void* targets = call.overrides.empty() ? static_cast<const void*>(call.callee)
                                                 : static_cast<const void*>(call.overrides.data());
    const auto [first, is_new] = firsts.try_emplace({targets, rank_of(call.doubt)}, call);
    std::optional<std::uint64_t>& count = first->second.count;
    if (!is_new) count = count && call.count ? std::optional(*count + *call.count) : std::nullopt;
  }
  callee.calls = {llvm::make_second_range(firsts).begin(), llvm::make_second_range(firsts).end()};
  callee.calls.shrink_to_fit();
  callee.is_abridged = true;
  return callee;
}

MethodForecast follow_calls(const Compilation& root,
                            llvm::function_ref<const Compilation&(const Method&)> compile) {
  return root.calls.empty() ? root.forecast : Closure(root, compile).run();
}

}  // namespace jescape::alloc_model::forecasting
