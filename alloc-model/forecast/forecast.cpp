#include "alloc-model/forecast/forecast.h"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "alloc-model/forecast/compiler.h"
#include "alloc-model/forecast/costs/cost_graph.h"
#include "alloc-model/forecast/default_profile.h"
#include "alloc-model/forecast/fates/call_closure.h"
#include "alloc-model/forecast/fates/proofs.h"
#include "alloc-model/forecast/fates/site_fates.h"
#include "alloc-model/forecast/recorded/replay.h"
#include "analysis/analysis.h"

namespace jescape::alloc_model {
namespace {

using classfile::Method;
using forecasting::Compilation;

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

auto distance_of(const Allocation& allocation) {
  return std::tuple(static_cast<bool>(allocation.doubt), allocation.doubt.certainty, allocation.stack.size());
}
auto distance_of(const LockForecast& lock) { return lock.stack.size(); }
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

  const Compilation* keep(Compilation made) {
    const std::scoped_lock guard(mutex);
    return &compilations.emplace_back(std::move(made));
  }

  /// With no more than its callers need.
  const Compilation& as_callee(const Method& method) {
    return *callees.get_or_make(method.id, [&] {
      Compilation made = compiler.compile(method);
      forecasting::abridge(made);
      return keep(std::move(made));
    });
  }

  const Compilation& in_full(const Method& method) {
    const Compilation& known = as_callee(method);
    return known.is_abridged ? *roots.get_or_make(method.id, [&] { return keep(compiler.compile(method)); })
                             : known;
  }

  const MethodForecast& with_callees(const Method& method) {
    const auto compile = [&](const Method& callee) -> const Compilation& { return as_callee(callee); };
    return closures
        .get_or_make(method.id,
                     [&] {
                       Compilation closed;
                       closed.forecast = forecasting::follow_calls(as_callee(method), compile);
                       return keep(std::move(closed));
                     })
        ->forecast;
  }

  analysis::Analysis& analysis;
  forecasting::Knowledge knowledge;
  forecasting::DefaultProfile profile{knowledge, analysis};
  forecasting::Compiler compiler{knowledge, profile};
  SideTable<const Compilation> callees;
  SideTable<const Compilation> roots;
  SideTable<const Compilation> closures;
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
  const auto compile = [&](const Method& method) -> const Compilation& { return state_->as_callee(method); };
  parallel_for(methods.size(), [&](std::size_t index) {
    const Compilation& known = compile(*methods[index]);
    forecasts[index] = known.is_abridged
                           ? forecasting::follow_calls(state_->compiler.compile(*methods[index]), compile)
                           : forecasting::follow_calls(known, compile);
    forecasts[index].costly_count =
        llvm::count_if(forecasts[index].allocations, std::mem_fn(&Allocation::costs_heap));
    forecasts[index].has_more_allocations |= keep_nearest(forecasts[index].allocations, most_listed);
    keep_nearest(forecasts[index].locks, most_listed);
    if (progress) progress(++done, methods.size());
  });
  return forecasts;
}

MethodForecast Forecaster::forecast_except(const Method& method, llvm::function_ref<bool(Place)> is_exempt) {
  std::map<const Method*, Compilation> rests;
  const auto compile = [&](const Method& callee) -> const Compilation& {
    const auto [rest, is_new] = rests.try_emplace(&callee);
    if (is_new) rest->second = forecasting::without(state_->in_full(callee), is_exempt);
    return rest->second;
  };
  return forecasting::follow_calls(compile(method), compile);
}

std::unique_ptr<CostGraph> Forecaster::costs_of(llvm::ArrayRef<const Method*> methods,
                                                const Progress& progress) {
  return std::make_unique<CostGraph>(
      CostGraph::Sources{state_->knowledge.functions, state_->profile.in_sight(),
                         std::bind_front(&State::as_callee, state_.get()),
                         std::bind_front(&forecasting::Compiler::compile, &state_->compiler),
                         std::bind_front(&State::with_callees, state_.get())},
      methods, progress);
}

const Compilation& Forecaster::compilation_of(const Method& method) { return state_->in_full(method); }
const MethodForecast& Forecaster::with_callees(const Method& method) { return state_->with_callees(method); }

void Forecaster::judge(llvm::MutableArrayRef<MethodForecast> forecasts) {
  add_proofs(awaiting_proof(forecasts), state_->analysis);
}

MethodFates Forecaster::fates_of(const analysis::MethodResult& result) {
  MethodFates fates;
  std::optional<forecasting::OwnFates> own;
  const auto compiled = [&]() -> const forecasting::OwnFates& {
    if (own) return *own;
    // A scan asks once for each method, so keeping more compilations would only take memory.
    const Compilation* known = state_->callees[result.method->id].load();
    if (known && known->is_abridged) known = state_->roots[result.method->id].load();
    return known ? own.emplace(*known) : own.emplace(state_->compiler.compile(*result.method));
  };
  const ir::Function* function = state_->analysis.functions().of(*result.method);
  for (const analysis::Site& site : result.sites) {
    SiteFate fate{Fate::Heap, {Obstacle::Escapes}};
    if (function && leads_to_throw(*function, site.place))
      fate = {Fate::NotReached};
    else if (!is_settled_by_verdict(site))
      fate = compiled().of(site);
    if (forecasting::awaits_proof(fate) && site.verdict == analysis::Verdict::NoEscape)
      fate.fate = Fate::CouldBeOnStack;
    fates.sites.push_back(fate);
  }
  for (const analysis::Lock& lock : result.locks)
    fates.locks_elided.push_back(lock.elidable && compiled().is_elided(lock));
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

std::unique_ptr<Replay> Forecaster::replay(const RecordedRun& run) {
  return std::make_unique<Replay>(run, state_->compiler);
}

}  // namespace jescape::alloc_model
