#include "alloc-model/heap/simulation/collector.h"

#include <algorithm>
#include <cmath>

#include "alloc-model/heap/simulation/pauses.h"

namespace jescape::alloc_model {
namespace {

constexpr double poll_ms = 0.005;
constexpr double turns_between_polls = 1000;

double time_to_safepoint_ms(const HeapConfig& config, const Threads& threads) {
  double unpolled = threads.loop_seconds;
  if (config.polls_in_counted_loops) unpolled *= std::min(1.0, turns_between_polls / threads.loop_turns);
  // On average the request finds the loop half way to its next poll.
  return poll_ms * threads.running + unpolled * 1000 / 2;
}

}  // namespace

void PaddedAverage::sample(double value) {
  double weight = std::max(0.1, 1.0 / ++count_);
  mean_ += weight * (value - mean_);
  if (value > 0) deviation_ += weight * (std::abs(value - mean_) - deviation_);
}

Collector::Collector(const HeapConfig& config, const Load& load, HeapRun& run)
    : config_(config),
      pause_scale_(load.pause_scale),
      run_(run),
      threshold_(config.max_tenuring_threshold),
      safepoint_ms_(time_to_safepoint_ms(config, load.threads)) {}

double Collector::survivor_bytes() const {
  double bytes = 0;
  for (const Space& age : survivors_) bytes += age.used();
  return bytes;
}

double Collector::live_young_bytes(unsigned from_age) const {
  double bytes = from_age == 0 ? eden_.live_at(now_) : 0;
  for (unsigned age = std::max(from_age, 1U); age <= survivors_.size(); ++age) {
    bytes += survivors_[age - 1].live_at(now_);
  }
  return bytes;
}

double Collector::least_promotion(double survivor_capacity) const {
  return std::max(live_young_bytes(threshold_), live_young_bytes() - survivor_capacity);
}

Collector::Evacuation Collector::evacuate(double survivor_capacity) {
  double old_before = old_.used();
  std::array<Space, 16> from;
  std::swap(from[0], eden_);
  std::swap_ranges(survivors_.begin(), survivors_.end(), from.begin() + 1);
  double wanted = 0;
  for (unsigned age = 0; age < from.size(); ++age) {
    from[age].sweep(now_);
    if (age >= threshold_) from[age].move_to(old_);
    wanted += from[age].used();
  }
  Evacuation result = {.overflowed = wanted > survivor_capacity};
  // Objects are found in no order of age, so each age gets its share of what room there is.
  for (unsigned age = 0; age < from.size(); ++age) {
    double bytes = from[age].used();
    if (bytes == 0) continue;
    double room = result.overflowed ? (survivor_capacity - result.copied) * bytes / wanted : never;
    Space& to = survivors_[std::min<std::size_t>(age, survivors_.size() - 1)];
    double before = to.used();
    from[age].spill(to, room, old_);
    result.copied += to.used() - before;
    wanted -= bytes;
  }
  result.promoted = old_.used() - old_before;
  old_.tidy(now_);
  return result;
}

void Collector::set_threshold_by_ages(double survivor_capacity) {
  double target = survivor_capacity * config_.target_survivor_percent / 100;
  double sum = 0;
  unsigned age = 1;
  for (; age <= survivors_.size() && (sum += survivors_[age - 1].used()) <= target; ++age) {
  }
  threshold_ = std::min<unsigned>(age, config_.max_tenuring_threshold);
}

void Collector::compact(double old_capacity) {
  old_.sweep(now_);
  Space young;
  std::swap(young, eden_);
  for (Space& age : survivors_) age.move_to(young);
  young.sweep(now_);
  young.spill(old_, old_capacity - old_.used(), eden_);
}

void Collector::pretenure(const LargeObject& object) {
  old_.add(object.group);
  old_.tidy(now_);
  run_.totals.pretenured_bytes += object.group.bytes;
}

double Collector::log(CollectionKind kind, llvm::StringRef cause, const Occupancy& before, double moved,
                      double promoted) {
  RunTotals& totals = run_.totals;
  switch (kind) {
    case CollectionKind::Mixed: ++totals.mixed_collections; [[fallthrough]];
    case CollectionKind::Young: ++totals.young_collections; break;
    case CollectionKind::Full: ++totals.full_collections; break;
    case CollectionKind::Abandoned: ++totals.abandoned_collections; break;
  }
  // An abandoned collection shares its safepoint and its roots with the full one that follows.
  const bool is_abandoned = kind == CollectionKind::Abandoned;
  const double safepoint_ms = is_abandoned ? 0 : safepoint_ms_;
  const PauseWork work = {kind == CollectionKind::Full, moved, before.total()};
  const double pause_ms = safepoint_ms + (is_abandoned ? copying_ms(moved, config_, pause_scale_)
                                                       : work_ms(work, config_, pause_scale_));
  totals.promoted_bytes += promoted;
  totals.pause_ms += pause_ms;
  totals.longest_pause_ms = std::max(totals.longest_pause_ms, pause_ms);
  run_.log.push_back({now_, kind, cause, before, occupancy(), promoted, threshold_, safepoint_ms, pause_ms});
  return pause_ms;
}

}  // namespace jescape::alloc_model
