// -XX:+UseParallelGC, after HotSpot's PSScavenge and PSAdaptiveSizePolicy.
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "alloc-model/heap/simulation/two_generations.h"

namespace jescape::alloc_model {
namespace {

constexpr unsigned initial_threshold = 7;
/// Survivors are resized from this collection on.
constexpr unsigned collections_until_ready = 5;
/// GCTimeRatio: eden grows while collections take more than this share of the time.
constexpr double time_goal = 0.01;
/// "GC overhead limit exceeded": so many full collections in a row leave less than this share free.
constexpr unsigned overhead_limit_count = 5;
constexpr double overhead_free_share = 0.02;

class Parallel final : public TwoGenerations {
 public:
  Parallel(const HeapConfig& config, const Load& load, HeapRun& run) : TwoGenerations(config, load, run) {
    if (config.adaptive && threshold_ <= 15) threshold_ = std::min(threshold_, initial_threshold);
  }

 private:
  bool is_born_old(const LargeObject& object) const override {
    return object.group.bytes > eden_room() && object.object_bytes >= eden_capacity_ / 2;
  }

  void collect() override {
    if (is_young_blocked_ || !is_promotion_safe()) {
      full_ms_ += collect_full("promotion-guarantee");
      return;
    }
    std::optional<Evacuation> result = collect_young();
    if (!result) return;
    young_ms_ += run_.log.back().pause_ms;
    fruitless_ = 0;
    if (config_.adaptive) adapt(*result);
  }

  void adapt(const Evacuation& result) {
    survived_.sample(result.copied + (result.overflowed ? result.promoted : 0));
    if (run_.totals.young_collections >= collections_until_ready) adapt_survivors(result);
    double wanted = eden_capacity_;
    if (run_.log.back().pause_ms > time_goal * 1000 * (now_ - last_young_)) wanted *= 2;
    eden_capacity_ = std::min(wanted, config_.max_young - 2 * survivor_capacity_);
    last_young_ = now_;
  }

  void adapt_survivors(const Evacuation& result) {
    std::uint64_t unit = config_.alignment;
    double limit = std::max(unit, llvm::alignDown(config_.max_young / config_.min_survivor_divisor, unit));
    double wanted = std::max(unit, llvm::alignTo(static_cast<std::uint64_t>(survived_.padded()), unit));
    double grown = std::clamp(wanted, std::min(result.copied, limit), limit);
    eden_capacity_ += 2 * std::max(0.0, survivor_capacity_ - grown);
    survivor_capacity_ = grown;
    // The threshold drifts so as to even out the cost of the two kinds of collection.
    if (threshold_ == 0 || threshold_ > 15) return;
    if (wanted > limit || (!result.overflowed && young_ms_ > 1.1 * full_ms_)) {
      threshold_ = std::max(threshold_ - 1, 1U);
    } else if (!result.overflowed && full_ms_ > 1.1 * young_ms_) {
      threshold_ = std::min<unsigned>(threshold_ + 1, config_.max_tenuring_threshold);
    }
  }

  void resize() override {
    if (is_young_blocked_) eden_capacity_ = config_.max_young - 2 * survivor_capacity_;
    bool is_tight =
        old_room() < overhead_free_share * old_limit_ && eden_room() < overhead_free_share * eden_capacity_;
    fruitless_ = is_tight ? fruitless_ + 1 : 0;
  }

  bool gives_up() const override { return fruitless_ > overhead_limit_count; }

  PaddedAverage survived_;
  double young_ms_ = 0;
  double full_ms_ = 0;
  double last_young_ = 0;
  unsigned fruitless_ = 0;
};

}  // namespace

std::unique_ptr<Collector> make_parallel(const HeapConfig& config, const Load& load, HeapRun& run) {
  return std::make_unique<Parallel>(config, load, run);
}

}  // namespace jescape::alloc_model
