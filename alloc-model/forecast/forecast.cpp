#include "alloc-model/forecast/forecast.h"

#include <atomic>
#include <map>

#include "alloc-model/forecast/compilations.h"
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
  if (count == 0) return !std::exchange(items, {}).empty();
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

  MethodForecast forecast(const Compilation& root, Listing listing) {
    MethodForecast made = compilations.follow_calls(root);
    made.costly_count = llvm::count_if(made.allocations, std::mem_fn(&Allocation::costs_heap));
    made.has_more_allocations |= keep_nearest(made.allocations, listing.most);
    keep_nearest(made.locks, listing.only_avoidable ? 0 : listing.most);
    if (!listing.only_avoidable) return made;
    std::erase_if(made.allocations, [](const Allocation& allocation) {
      return !allocation.is_known() || !forecasting::awaits_proof(forecasting::fate_of(allocation));
    });
    made.allocations.shrink_to_fit();
    return made;
  }

  analysis::Analysis& analysis;
  forecasting::Knowledge knowledge;
  forecasting::DefaultProfile profile{knowledge, analysis};
  forecasting::Compiler compiler{knowledge, profile};
  forecasting::Compilations compilations{compiler};
};

Forecaster::Forecaster(analysis::Analysis& analysis, const C2Rules& rules)
    : state_(std::make_unique<State>(analysis, rules)) {}
Forecaster::~Forecaster() = default;

const C2Rules& Forecaster::rules() const { return state_->knowledge.rules; }
Layout& Forecaster::layout() const { return state_->knowledge.layout; }

std::vector<MethodForecast> Forecaster::forecast(llvm::ArrayRef<const Method*> methods,
                                                 const Progress& progress, Listing listing) {
  std::vector<MethodForecast> forecasts(methods.size());
  state_->compilations.for_each_root(methods, progress, [&](std::size_t index, const Compilation& root) {
    forecasts[index] = state_->forecast(root, listing);
  });
  return forecasts;
}

MethodForecast Forecaster::forecast_except(const Method& method, llvm::function_ref<bool(Place)> is_exempt) {
  std::map<const Method*, Compilation> rests;
  const auto compile = [&](const Method& callee) -> const Compilation& {
    const auto [rest, is_new] = rests.try_emplace(&callee);
    if (is_new) rest->second = forecasting::without(compilation_of(callee), is_exempt);
    return rest->second;
  };
  return forecasting::follow_calls(compile(method), compile);
}

Survey Forecaster::survey(llvm::ArrayRef<analysis::MethodResult> results, const Progress& progress) {
  const auto methods =
      llvm::to_vector(llvm::map_range(results, std::mem_fn(&analysis::MethodResult::method)));
  ir::Functions& functions = state_->knowledge.functions;
  Survey found{std::vector<MethodForecast>(methods.size()), std::vector<MethodFates>(methods.size()),
               std::make_unique<CostGraph>(
                   CostGraph::Sources{functions, state_->profile.in_sight(), state_->compilations}, methods)};
  state_->compilations.for_each_root(methods, progress, [&](std::size_t index, const Compilation& root) {
    found.forecasts[index] = state_->forecast(root, {.most = 0});
    found.forecasts[index].growth = std::vector<Growth>();
    found.fates[index] =
        forecasting::fates_of(results[index], functions, [&] { return forecasting::OwnFates(root); });
    found.costs->add(root);
  });
  found.costs->finish();
  return found;
}

const Compilation& Forecaster::compilation_of(const Method& method) {
  return state_->compilations.in_full(method);
}

const MethodForecast& Forecaster::with_callees(const Method& method) {
  return state_->compilations.with_callees(method);
}

void Forecaster::judge(llvm::MutableArrayRef<MethodForecast> forecasts) {
  add_proofs(awaiting_proof(forecasts), state_->analysis);
}

MethodFates Forecaster::fates_of(const analysis::MethodResult& result) {
  return forecasting::fates_of(result, state_->knowledge.functions, [&] {
    // A scan asks once for each method, so keeping more compilations would only take memory.
    const Compilation* known = state_->compilations.find_in_full(*result.method);
    return known ? forecasting::OwnFates(*known)
                 : forecasting::OwnFates(state_->compiler.compile(*result.method));
  });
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
