#include "alloc-model/forecast/forecast.h"

#include <atomic>
#include <deque>
#include <mutex>

#include "alloc-model/forecast/compiler.h"
#include "alloc-model/forecast/default_profile.h"
#include "alloc-model/forecast/fates/call_closure.h"

namespace jescape::alloc_model {
namespace {

using classfile::Method;
using forecasting::Compilation;
using forecasting::Mode;

bool needs_compiling(const analysis::Site& site) {
  return site.verdict == analysis::Verdict::NoEscape || site.extent == analysis::Extent::ThrowOnly;
}

bool leads_to_throw(const ir::Function& function, Place place) {
  return llvm::any_of(function.blocks, [&](const ir::Block& block) {
    return block.ends_in_throw && function[block.begin].bci <= place.bci &&
           place.bci <= function[block.terminator()].bci && block.begin != block.terminator();
  });
}

auto distance_of(const Allocation& allocation) {
  return std::pair(static_cast<bool>(allocation.doubt), allocation.stack.size());
}
auto distance_of(const LockForecast& lock) { return std::pair(false, lock.stack.size()); }
bool is_free(const Allocation& allocation) { return !allocation.costs_heap(); }
bool is_free(const LockForecast& lock) { return lock.elided; }

/// Keeps their order, and what costs something before what does not. Says whether it dropped any.
template <typename Item>
bool keep_nearest(std::vector<Item>& items, std::size_t count) {
  if (items.size() <= count) return false;
  std::vector<Item*> order(llvm::make_pointer_range(items).begin(), llvm::make_pointer_range(items).end());
  std::ranges::stable_sort(order, {},
                           [](const Item* item) { return std::pair(is_free(*item), distance_of(*item)); });
  order.resize(count);
  std::ranges::sort(order);
  std::vector<Item> kept;
  kept.reserve(count);
  for (Item* item : order) kept.push_back(std::move(*item));
  items = std::move(kept);
  return true;
}

void worsen(SiteFate& known, const SiteFate& other) {
  if (other.fate > known.fate) known = other;
}

SiteFate fate_of(const Allocation& allocation) {
  return {allocation.fate, allocation.cause, allocation.elided_locks};
}

/// A site is as costly as the costliest of the objects that it gives: a string may go while its array stays.
SiteFate find_fate(const Compilation& compilation, const analysis::Site& site) {
  SiteFate fate{Fate::NotReached};
  if (compilation.forecast.doubt.kind == Doubt::Kind::TooComplex && compilation.forecast.allocations.empty())
    fate = {Fate::Heap, {Obstacle::TooComplex, compilation.forecast.doubt.place}};
  for (const Allocation& allocation : compilation.forecast.allocations)
    if (allocation.stack.size() == 1 && allocation.stack.innermost() == site.place)
      worsen(fate, fate_of(allocation));
  if (site.kind != analysis::SiteKind::Call) return fate;
  for (const forecasting::CallResult& result : compilation.results)
    if (result.bci == site.place.bci) worsen(fate, result.fate);
  if (fate.fate != Fate::NotReached) return fate;
  // The object is made in a call that stays, or in one whose receiver is unknown.
  for (const forecasting::OpenCall& call : compilation.calls)
    if (call.stack.outermost() == site.place && call.refusal.obstacle != Obstacle::None)
      worsen(fate, {Fate::Heap, call.refusal});
  for (const auto& [bci, doubt] : compilation.unknown_calls)
    if (bci == site.place.bci)
      worsen(fate, {Fate::Heap, {Obstacle::UnknownReceiver, doubt.place, doubt.callee}});
  return fate;
}

/// The allocation that a sample stands for. The sample may go on into the method that an intrinsic replaces.
const Allocation* find_sampled(const MethodForecast& forecast, llvm::ArrayRef<Place> sample) {
  const Allocation* best = nullptr;
  for (const Allocation& allocation : forecast.allocations) {
    const std::size_t size = allocation.stack.size();
    if (!allocation.stack.is_outer_part_of(sample)) continue;
    if (!best || std::pair(size, allocation.fate) > std::pair(best->stack.size(), best->fate))
      best = &allocation;
  }
  return best;
}

}  // namespace

const Allocation* MethodForecast::culprit() const {
  const Allocation* best = nullptr;
  for (const Allocation& allocation : allocations)
    if (allocation.costs_heap() && (!best || distance_of(allocation) < distance_of(*best)))
      best = &allocation;
  return best;
}

struct Forecaster::State {
  State(analysis::Analysis& its_analysis, const C2Rules& rules)
      : analysis(its_analysis), knowledge(analysis.functions(), rules) {}

  const Compilation& compiled(const Method& method, Mode mode) {
    return *(mode == Mode::Calls ? with_calls : inlined).get_or_make(method.id, [&] {
      Compilation made = compiler.compile(method, mode);
      if (mode == Mode::Calls) forecasting::abridge(made);
      const std::scoped_lock guard(mutex);
      return &compilations.emplace_back(std::move(made));
    });
  }

  analysis::Analysis& analysis;
  forecasting::Knowledge knowledge;
  forecasting::DefaultProfile profile{knowledge, analysis};
  forecasting::Compiler compiler{knowledge, profile};
  SideTable<const Compilation> inlined;
  SideTable<const Compilation> with_calls;
  std::mutex mutex;
  std::deque<Compilation> compilations;
};

Forecaster::Forecaster(analysis::Analysis& analysis, const C2Rules& rules)
    : state_(std::make_unique<State>(analysis, rules)) {}
Forecaster::~Forecaster() = default;

const C2Rules& Forecaster::rules() const { return state_->knowledge.rules; }
Layout& Forecaster::layout() const { return state_->knowledge.layout; }

std::vector<MethodForecast> Forecaster::forecast(llvm::ArrayRef<const Method*> methods,
                                                 const Progress& progress, std::size_t most_listed) {
  std::vector<MethodForecast> forecasts(methods.size());
  std::atomic<std::size_t> done = 0;
  const auto compile = [&](const Method& method) -> const Compilation& {
    return state_->compiled(method, Mode::Calls);
  };
  parallel_for(methods.size(), [&](std::size_t index) {
    const Compilation& known = compile(*methods[index]);
    forecasts[index] =
        known.is_abridged
            ? forecasting::follow_calls(state_->compiler.compile(*methods[index], Mode::Calls), compile)
            : forecasting::follow_calls(known, compile);
    forecasts[index].has_more_allocations |= keep_nearest(forecasts[index].allocations, most_listed);
    keep_nearest(forecasts[index].locks, most_listed);
    if (progress) progress(++done, methods.size());
  });
  return forecasts;
}

void Forecaster::judge(llvm::MutableArrayRef<MethodForecast> forecasts) {
  std::vector<Allocation*> kept;
  std::vector<std::vector<Place>> stacks;
  for (MethodForecast& forecast : forecasts) {
    for (Allocation& allocation : forecast.allocations) {
      if (allocation.fate != Fate::Heap || allocation.cause.obstacle == Obstacle::Escapes) continue;
      kept.push_back(&allocation);
      stacks.push_back(allocation.stack.frames());
    }
  }
  for (const auto [allocation, verdict] : llvm::zip(kept, state_->analysis.judge_stacks(stacks)))
    if (verdict && verdict->verdict == analysis::Verdict::NoEscape) allocation->fate = Fate::CouldBeOnStack;
}

MethodFates Forecaster::fates_of(const analysis::MethodResult& result) {
  MethodFates fates;
  std::optional<Compilation> made;
  const auto compilation = [&]() -> const Compilation& {
    if (!made) made = state_->compiler.compile(*result.method, Mode::Inlined);
    return *made;
  };
  const ir::Function* function = state_->analysis.functions().of(*result.method);
  for (const analysis::Site& site : result.sites) {
    SiteFate fate{Fate::Heap, {Obstacle::Escapes}};
    if (function && leads_to_throw(*function, site.place))
      fate = {Fate::NotReached};
    else if (needs_compiling(site))
      fate = find_fate(compilation(), site);
    if (fate.fate == Fate::Heap && site.verdict == analysis::Verdict::NoEscape)
      fate.fate = Fate::CouldBeOnStack;
    fates.sites.push_back(fate);
  }
  for (const analysis::Lock& lock : result.locks) {
    fates.locks_elided.push_back(
        lock.elidable && llvm::any_of(compilation().forecast.locks, [&](const LockForecast& other) {
          return other.elided && other.stack.size() == 1 && other.stack.innermost() == lock.place;
        }));
  }
  return fates;
}

std::vector<MethodFates> Forecaster::fates_of(llvm::ArrayRef<analysis::MethodResult> results,
                                              const Progress& progress) {
  std::vector<MethodFates> fates(results.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(results.size(), [&](std::size_t index) {
    fates[index] = fates_of(results[index]);
    if (progress) progress(++done, results.size());
  });
  return fates;
}

// An object that goes in the compilation of one frame goes in those of its callers too, which either inline
// that frame or call it. So the frames are tried from the inside out.
SiteFate Forecaster::fate_under(llvm::ArrayRef<Place> stack) {
  SiteFate fate{Fate::Heap, {Obstacle::Escapes}};
  for (std::size_t size = 1; size <= std::min<std::size_t>(stack.size(), rules().inline_depth + 2); ++size) {
    const llvm::ArrayRef<Place> sample = stack.take_front(size);
    const Compilation& compilation = state_->compiled(*sample.back().method, Mode::Inlined);
    if (const Allocation* allocation = find_sampled(compilation.forecast, sample)) {
      fate = fate_of(*allocation);
      // Only a caller can keep it from escaping, or tell the class of a receiver.
      if (fate.cause.obstacle != Obstacle::Escapes && fate.cause.obstacle != Obstacle::UnknownReceiver) break;
    }
    for (const forecasting::OpenCall& call : compilation.calls) {
      if (call.stack.size() >= size || !call.stack.is_outer_part_of(sample)) continue;
      if (call.callee != sample[size - call.stack.size() - 1].method) continue;
      return fate.cause.callee && call.refusal.obstacle != Obstacle::None ? SiteFate{Fate::Heap, call.refusal}
                                                                          : fate;
    }
  }
  return fate;
}

std::vector<LockForecast> Forecaster::locks_of(const Method& method) {
  return state_->compiled(method, Mode::Inlined).forecast.locks;
}

}  // namespace jescape::alloc_model
