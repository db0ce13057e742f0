#include "alloc-model/heap/estimate.h"

#include <fmt/format.h>

#include "alloc-model/heap/simulation/simulation.h"
#include "alloc-model/heap/site_list.h"
#include "alloc-model/heap/source.h"
#include "analysis/analysis.h"
#include "support/error.h"

namespace jescape::alloc_model {
namespace {

/// The model is validated to within this share of the young collections, or this many.
constexpr double tolerated_share = 0.15, tolerated_collections = 2;

Saving saving(const RunTotals& before, const RunTotals& after) {
  return {.bytes = before.allocated_bytes - after.allocated_bytes,
          .young_collections = static_cast<std::int64_t>(before.young_collections - after.young_collections),
          .full_collections = static_cast<std::int64_t>(before.full_collections - after.full_collections),
          .promoted_bytes = before.promoted_bytes - after.promoted_bytes,
          .pause_ms = before.pause_ms - after.pause_ms};
}

llvm::Expected<Source> open_source(const HeapOptions& options, analysis::Analysis* analysis) {
  if (!options.workload.empty() && !options.profile.empty())
    return make_error("give --profile or --workload, not both");
  if (!options.workload.empty()) return open_workload(options, options.workload_jdk);
  assert(analysis && "only a workload needs no program");
  return options.profile.empty() ? open_static_weights(options, *analysis) : open_profile(options, *analysis);
}

llvm::Error run_scenarios(const Load& load, bool has_none, HeapAnswer& answer) {
  const HeapConfig& config = answer.config;
  if (llvm::Error error = simulate(load, config, Scenario::Hotspot).moveInto(answer.hotspot)) return error;
  if (llvm::Error error = simulate(load, config, Scenario::Ideal).moveInto(answer.ideal)) return error;
  const RunTotals& hotspot = answer.hotspot.totals;
  answer.stack_allocation = saving(hotspot, answer.ideal.totals);
  if (!has_none) return llvm::Error::success();
  if (llvm::Error error = simulate(load, config, Scenario::None).moveInto(answer.none)) return error;
  const RunTotals& none = answer.none->totals;
  answer.scalar_replacement = saving(none, hotspot);
  if (answer.source == LoadSource::StaticWeights) return llvm::Error::success();
  answer.lock_elision = {none.lock_operations - hotspot.lock_operations, none.lock_ms - hotspot.lock_ms};
  return llvm::Error::success();
}

/// Runs the scenario that the JVM ran, with all that it allocated, to see whether the model can follow it.
llvm::Error check_against_recording(const Load& load, Scenario scenario, HeapAnswer& answer) {
  llvm::Expected<HeapRun> run = simulate(load, answer.config, scenario);
  if (!run) return run.takeError();
  const RecordedCollections& recorded = *answer.recorded;
  const auto differ = [](double simulated, double real) {
    return std::abs(simulated - real) > std::max(tolerated_collections, tolerated_share * real);
  };
  if (!differ(run->totals.young_collections, recorded.young_collections) &&
      !differ(run->totals.full_collections, recorded.full_collections))
    return llvm::Error::success();
  answer.notes.insert(
      answer.notes.begin(),
      fmt::format(
          "The JVM ran {} young and {} full collections, and the model {} and {} for the same run, so "
          "trust the bytes and not the simulated collections. The model has none for metaspace or "
          "System.gc(), and only guesses how a heap is resized.",
          recorded.young_collections, recorded.full_collections, run->totals.young_collections,
          run->totals.full_collections));
  return llvm::Error::success();
}

}  // namespace

llvm::StringRef name_of(LoadSource source) {
  constexpr llvm::StringRef names[] = {"jfr", "collapsed", "workload", "static"};
  return names[static_cast<std::size_t>(source)];
}

llvm::Expected<HeapAnswer> estimate_heap(const HeapOptions& options, analysis::Analysis* analysis) {
  llvm::Expected<Source> source = open_source(options, analysis);
  if (!source) return source.takeError();
  HeapAnswer answer = std::move(source->answer);
  answer.is_closed_world |= analysis && analysis->hierarchy().world() == classfile::World::Closed;
  Load load = source->load(answer.stacks.all);
  answer.has_calibrated_pauses = load.pause_scale.is_calibrated;
  for (const StackBytes& stack : answer.stacks.all) answer.total_bytes += stack.bytes;
  if (answer.recorded && answer.has_collections && options.jvm.empty()) {
    const Scenario recorded = source->has_none ? Scenario::None : Scenario::Hotspot;
    if (llvm::Error error = check_against_recording(load, recorded, answer)) return error;
  }
  if (llvm::Error error = leave_out(options.without, answer.stacks)) return error;
  if (!options.without.empty()) {
    llvm::Expected<HeapRun> before = simulate(load, answer.config, Scenario::Hotspot);
    if (!before) return before.takeError();
    answer.left_out = {options.without, before->totals, {}};
    load = source->load(answer.stacks.all);
  }
  if (llvm::Error error = run_scenarios(load, source->has_none, answer)) return error;
  if (answer.left_out) answer.left_out->saving = saving(answer.left_out->before, answer.hotspot.totals);
  answer.sites = rank_sites(answer.stacks.all);
  // They would only repeat the sites.
  if (answer.source == LoadSource::StaticWeights) answer.stacks = {};
  return answer;
}

}  // namespace jescape::alloc_model
