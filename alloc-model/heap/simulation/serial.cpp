// -XX:+UseSerialGC, after HotSpot's DefNewGeneration and TenuredGeneration.
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "alloc-model/heap/simulation/two_generations.h"

namespace jescape::alloc_model {
namespace {

/// MinHeapFreeRatio: a full collection grows the old generation until this share of it is free.
constexpr double free_share = 0.4;

class Serial final : public TwoGenerations {
 public:
  using TwoGenerations::TwoGenerations;

 private:
  bool is_born_old(const LargeObject& object) const override {
    bool is_pretenured = config_.pretenure_threshold != 0 && object.is_outside_tlab &&
                         object.object_bytes >= config_.pretenure_threshold;
    return is_pretenured || object.object_bytes > eden_capacity_;
  }

  void collect() override {
    if (is_young_blocked_) {
      collect_full("old-full");
    } else if (!is_promotion_safe()) {
      log(CollectionKind::Abandoned, "promotion-guarantee", occupancy(), 0);
      promoted_.sample(0);
      collect_full("promotion-guarantee");
    } else if (collect_young() && old_.used() > old_committed_) {
      collect_full("old-grew");
    }
  }

  void resize() override {
    old_committed_ = std::clamp(old_.used() / (1 - free_share), old_committed_, old_limit_);
    auto wanted = static_cast<std::uint64_t>(old_committed_) / std::max<std::uint64_t>(config_.new_ratio, 1);
    if (old_committed_ == old_limit_) wanted = config_.max_young;
    set_young(std::clamp(llvm::alignTo(wanted, config_.alignment), config_.initial_young, config_.max_young));
  }

  /// With the heap full, objects are allocated in the empty survivor space too.
  bool borrow_room(double request) override {
    if (eden_room() + survivor_capacity_ < request) return false;
    eden_capacity_ += survivor_capacity_;
    is_young_blocked_ = true;
    return true;
  }

  /// What the old generation has grown to.
  double old_committed_ = std::min<double>(old_limit_, config_.initial_heap - config_.initial_young);
};

}  // namespace

std::unique_ptr<Collector> make_serial(const HeapConfig& config, const Load& load, HeapRun& run) {
  return std::make_unique<Serial>(config, load, run);
}

}  // namespace jescape::alloc_model
