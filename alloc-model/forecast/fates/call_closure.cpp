#include "alloc-model/forecast/fates/call_closure.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace jescape::alloc_model::forecasting {
namespace {

/// How many callees are compiled: at most, and once more of them cannot change the answer.
constexpr std::size_t most_callees = 200, callees_for_detail = 8;
constexpr std::size_t most_listed = 24;
/// A method is compiled once more as a root if it was abridged, so that has to be rare.
constexpr std::size_t worth_abridging = 128;

class Closure {
 public:
  Closure(const Compilation& root, llvm::function_ref<const Compilation&(const Method&)> compile)
      : compile_(compile), result_(root.forecast) {
    visits_.push_back({&root});
    index_[result_.method] = 0;
  }

  MethodForecast run() {
    // Sure calls come first, so that a callee which is reached both ways counts as sure.
    for (const bool doubtful : {false, true})
      for (std::size_t caller = 0; caller < visits_.size(); ++caller)
        for (const OpenCall& call : visits_[caller].compilation->calls)
          if (doubtful || !call.doubt) follow(caller, call);
    if (result_.allocates == Allocates::Yes) result_.doubt = {};
    if (result_.allocates == Allocates::Depends || result_.has_more_allocations)
      result_.bytes_per_call = std::nullopt;
    if (result_.bytes_per_call) result_.bytes_per_call = total_bytes();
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

  void follow(std::size_t caller, const OpenCall& call) {
    if (index_.contains(call.callee)) return;
    const Doubt doubt = visits_[caller].doubt ? visits_[caller].doubt : call.doubt;
    const bool is_settled = result_.allocates == Allocates::Yes
                                ? !result_.bytes_per_call
                                : result_.allocates == Allocates::Depends && doubt;
    if (visits_.size() > (is_settled ? callees_for_detail : most_callees)) {
      result_.has_more_allocations = true;
      return raise(Allocates::Depends, {Doubt::Kind::TooComplex, call.stack.innermost(), call.callee});
    }
    index_[call.callee] = visits_.size();
    visits_.push_back({&compile_(*call.callee), caller, &call, doubt});
    const MethodForecast& callee = visits_.back().compilation->forecast;
    if (callee.allocates == Allocates::No) return;
    raise(doubt ? Allocates::Depends : callee.allocates, doubt ? doubt : callee.doubt);
    if (!callee.bytes_per_call || !call.count) result_.bytes_per_call = std::nullopt;
    for (const Allocation& allocation : callee.allocations)
      if (allocation.costs_heap()) list(allocation, visits_.back());
  }

  void list(const Allocation& inner, Visit& visit) {
    // The allocation that decides the answer is listed however many there are.
    if (listed_ >= most_listed && (inner.doubt || visit.doubt || has_sure_)) {
      result_.has_more_allocations = true;
      return;
    }
    ++listed_;
    Allocation& allocation = result_.allocations.emplace_back(inner);
    if (visit.doubt) allocation.doubt = visit.doubt;
    has_sure_ |= !allocation.doubt;

    allocation.stack = inner.stack.under(callers_of(visit));
    for (const Visit* step = &visit; step->call; step = &visits_[step->caller]) {
      const OpenCall& call = *step->call;
      allocation.count =
          allocation.count && call.count ? std::optional(*allocation.count * *call.count) : std::nullopt;
      allocation.loop_depth += call.loop_depth;
      allocation.is_unavoidable &= call.is_unavoidable;
      // It leaves the callee, and it is the call that keeps C2 from following it.
      if (allocation.cause.obstacle == Obstacle::Escapes && allocation.cause.callee == call.callee &&
          call.refusal.obstacle != Obstacle::None)
        allocation.cause = call.refusal;
    }
  }

  /// Nothing if a callee that allocates is recursive, or runs a varying number of times.
  std::optional<std::uint64_t> total_bytes() {
    llvm::SmallVector<std::optional<std::uint64_t>, 8> totals;
    for (const Visit& visit : visits_) totals.push_back(visit.compilation->forecast.bytes_per_call);
    // Without such a cycle the totals stop changing after as many rounds as there are methods.
    for (std::size_t round = 0; round <= visits_.size(); ++round) {
      bool changed = false;
      for (std::size_t id = visits_.size(); id-- > 0;) {
        std::optional<std::uint64_t> total = visits_[id].compilation->forecast.bytes_per_call;
        for (const OpenCall& call : visits_[id].compilation->calls) {
          const std::optional<std::uint64_t> each = totals[index_.lookup(call.callee)];
          if (each == 0U) continue;
          if (!total || !each || !call.count || *each * static_cast<double>(*call.count) > 0x1p53)
            return std::nullopt;
          *total += *each * *call.count;
        }
        changed |= std::exchange(totals[id], total) != total;
      }
      if (!changed) return totals.front();
    }
    return std::nullopt;
  }

  llvm::function_ref<const Compilation&(const Method&)> compile_;
  MethodForecast result_;
  llvm::SmallVector<Visit, 8> visits_;
  llvm::SmallDenseMap<const Method*, std::size_t, 16> index_;
  std::size_t listed_ = 0;
  bool has_sure_ = false;
};

}  // namespace

void abridge(Compilation& callee) {
  std::vector<Allocation>& all = callee.forecast.allocations;
  if (all.size() < worth_abridging) return;
  std::vector<Allocation> kept;
  bool has_sure = false;
  for (Allocation& allocation : all) {
    // One more than are listed shows that there are more.
    if (!allocation.costs_heap() || (kept.size() > most_listed + 1 && (has_sure || allocation.doubt)))
      continue;
    has_sure |= !allocation.doubt;
    kept.push_back(std::move(allocation));
  }
  all = std::move(kept);
  // Only the first sure and the first doubtful call of a method are followed; the others add to its count.
  llvm::MapVector<std::pair<const Method*, unsigned>, OpenCall> firsts;
  for (const OpenCall& call : callee.calls) {
    const auto [first, is_new] = firsts.try_emplace({call.callee, static_cast<bool>(call.doubt)}, call);
    std::optional<std::uint64_t>& count = first->second.count;
    if (!is_new) count = count && call.count ? std::optional(*count + *call.count) : std::nullopt;
  }
  callee.calls = {llvm::make_second_range(firsts).begin(), llvm::make_second_range(firsts).end()};
  callee.calls.shrink_to_fit();
  callee.is_abridged = true;
}

MethodForecast follow_calls(const Compilation& root,
                            llvm::function_ref<const Compilation&(const Method&)> compile) {
  return root.calls.empty() ? root.forecast : Closure(root, compile).run();
}

}  // namespace jescape::alloc_model::forecasting
