// -XX:+UseG1GC, after HotSpot's G1Policy. Regions are counted, not placed, so free ones are never
// scattered.
#include <algorithm>
#include <cmath>

#include "alloc-model/heap/simulation/collector.h"
#include "alloc-model/heap/simulation/pauses.h"
#include "alloc-model/heap/simulation/region_tails.h"

namespace jescape::alloc_model {
namespace {

/// G1ReservePercent, G1HeapWastePercent and G1OldCSetRegionThresholdPercent.
constexpr double reserve_share = 0.10, waste_share = 0.05, mixed_share = 0.10;
/// The room that G1 expects a copied byte to take, by TargetPLABWastePct. It sizes eden for twice that.
constexpr double copy_room = 1.1, copy_margin = 2 * copy_room;
/// GCTimeRatio: the heap grows when pauses take more than this share of the time, so many times.
constexpr double time_goal = 1.0 / 13;
constexpr unsigned slow_pauses_until_growth = 4;
/// Until it has measured, G1 assumes that this share of eden survives and that copying is this slow.
constexpr double assumed_survival = 0.4, assumed_slowdown = 50;
/// What is left of those assumptions after each collection.
constexpr double doubt_decay = 0.75;
constexpr double marking_bytes_per_second = 500.0 * mib;
constexpr unsigned cycles_until_adaptive = 3;

class G1 final : public Collector {
 public:
  G1(const HeapConfig& config, const Load& load, HeapRun& run)
      : Collector(config, load, run),
        region_(config.alignment),
        committed_(config.initial_heap),
        tails_(load.kept_sizes, region_) {
    size_young();
  }

  Occupancy occupancy() const override {
    return {eden_.used(), survivor_bytes(), old_.used() + humongous_bytes()};
  }

  bool make_room(double request) override {
    return collect_until(is_eden_cut_short_ ? "preventive" : "eden-full",
                         [&] { return eden_room() >= request; });
  }

  bool allocate(const LargeObject& object) override {
    if (object.object_bytes <= region_ / 2) {
      if (eden_room() < object.group.bytes && !make_room(object.group.bytes)) return false;
      eden_.add(object.group);
      return true;
    }
    double bytes = in_regions(object.group.bytes);
    finish_marking_if_due();
    if (phase_ == Phase::Idle && in_regions(old_bytes()) + object.object_bytes > marking_threshold()) {
      // Where the pause alone gets the heap back under the threshold, the marking is called off.
      if (!config_.undoes_marking) phase_ = Phase::Requested;
      collect_young("humongous-allocation", /*may_mark=*/true);
    }
    auto fits = [&] { return free_bytes(config_.max_heap) >= bytes; };
    if (!fits() && !collect_until("humongous-allocation", fits)) return false;
    (object.needs_marking ? humongous_objects_ : humongous_primitives_).add({bytes, object.group.dies, true});
    run_.totals.pretenured_bytes += object.group.bytes;
    fit_eden();
    return true;
  }

 private:
  enum class Phase : std::uint8_t {
    Idle,
    Requested,  ///< The next young collection starts the marking.
    Marking,
    Marked,  ///< The next young collection is the last before the mixed ones.
    Mixed,
  };

  double in_regions(double bytes) const { return std::ceil(bytes / region_) * region_; }
  double humongous_bytes() const { return humongous_objects_.used() + humongous_primitives_.used(); }
  /// With the tails of its regions.
  double old_bytes() const { return tails_.room_of_old(old_.used()) + humongous_bytes(); }
  double free_bytes(double heap) const {
    return heap - in_regions(old_bytes()) - in_regions(survivor_bytes()) - in_regions(eden_.used());
  }
  double survivor_limit() const {
    return config_.geometry_of(static_cast<std::uint64_t>(young_target_)).survivor;
  }

  double marking_threshold() const {
    if (!config_.adaptive || cycles_ < cycles_until_adaptive)
      return committed_ * config_.marking_percent / 100;
    return committed_ * (1 - reserve_share - waste_share) - young_target_;
  }

  bool collect_until(llvm::StringRef cause, llvm::function_ref<bool()> fits) {
    std::uint64_t earlier_full = run_.totals.full_collections;
    collect_young(cause);
    if (fits()) return true;
    if (run_.totals.full_collections == earlier_full) collect_full("allocation-failure");
    if (!fits()) collect_full("clear-soft-references");
    return fits();
  }

  void collect_young(llvm::StringRef cause, bool may_mark = false) {
    Occupancy before = occupancy();
    bool is_mixed = phase_ == Phase::Mixed;
    double live = live_young_bytes();
    double room = std::max(0.0, free_bytes(config_.max_heap));
    const double needed = tails_.room_to_copy(live);
    Evacuation result = evacuate(std::min(survivor_limit(), room));
    tails_.promote(result.promoted, old_.used());
    // What could not be copied stays where it is, with the garbage around it, and those regions become old.
    if (needed > room) old_.add_garbage((before.eden + before.survivor - live) * (1 - room / needed));
    humongous_primitives_.sweep(now_);
    if (may_mark && in_regions(old_bytes()) > marking_threshold()) phase_ = Phase::Requested;
    double moved = live + advance_marking();
    if (before.eden > 0) survival_ = live / (before.eden + before.survivor);
    set_threshold_by_ages(survivor_limit());
    double pause_ms = log(is_mixed ? CollectionKind::Mixed : CollectionKind::Young,
                          needed > room ? "evacuation-failure" : cause, before, moved, result.promoted);
    grow_if_slow(pause_ms);
    size_young();
  }

  /// Takes the concurrent cycle one collection on, and returns the old bytes that this collection copied.
  double advance_marking() {
    double copied = 0;
    finish_marking_if_due();
    if (phase_ == Phase::Requested) {
      double live = old_.live_at(now_);
      marked_garbage_ = old_.used() - live;
      marked_at_ = now_;
      marking_ends_ = now_ + live / marking_bytes_per_second;
      phase_ = Phase::Marking;
    } else if (phase_ == Phase::Marked) {
      ++cycles_;
      phase_ = Phase::Mixed;
    } else if (phase_ == Phase::Mixed) {
      copied = reclaim(mixed_share * committed_);
    }
    if (phase_ == Phase::Mixed && marked_garbage_ <= waste_share * committed_) phase_ = Phase::Idle;
    if (phase_ == Phase::Idle && old_bytes() > marking_threshold()) phase_ = Phase::Requested;
    return copied;
  }

  void finish_marking_if_due() {
    if (phase_ != Phase::Marking || now_ < marking_ends_) return;
    // Objects that were promoted together tend to die together: half the garbage is taken to fill whole
    // regions.
    reclaim(marked_garbage_ / 2);
    humongous_objects_.sweep(marked_at_);
    phase_ = marked_garbage_ > waste_share * committed_ ? Phase::Marked : Phase::Idle;
  }

  double reclaim(double most) {
    double bytes = std::min(most, marked_garbage_);
    old_.free_garbage(bytes);
    marked_garbage_ -= bytes;
    return bytes;
  }

  void collect_full(llvm::StringRef cause) {
    Occupancy before = occupancy();
    compact(never);
    tails_.repack();
    humongous_objects_.sweep(now_);
    humongous_primitives_.sweep(now_);
    phase_ = Phase::Idle;
    commit(old_bytes() / 0.6);
    log(CollectionKind::Full, cause, before, old_.used());
    size_young();
  }

  void commit(double heap) {
    committed_ = std::clamp<double>(in_regions(heap), committed_, config_.max_heap);
  }

  void grow_if_slow(double pause_ms) {
    double max = config_.max_heap;
    double goal = std::max(0.01, committed_ <= max / 2 ? time_goal * committed_ / (max / 2) : time_goal);
    slow_pauses_ += pause_ms > goal * (pause_ms + 1000 * (now_ - last_pause_));
    last_pause_ = now_;
    if (slow_pauses_ < slow_pauses_until_growth) return;
    slow_pauses_ = 0;
    double initial = config_.initial_heap;
    commit(committed_ + std::max(region_, std::min(std::max(committed_, initial), (max - committed_) / 5)));
  }

  /// What is left of G1's first assumptions.
  double doubt() const { return std::pow(doubt_decay, static_cast<double>(run_.totals.young_collections)); }
  double expected_survival() const { return std::clamp(survival_ + doubt() * assumed_survival, 1e-6, 1.0); }

  /// The largest young generation that meets the pause goal and leaves room to copy its survivors.
  void size_young() {
    auto [least, most] = config_.g1_young_bounds(static_cast<std::uint64_t>(committed_));
    double survival = expected_survival();
    double ms_per_byte =
        copying_ms(1, config_, pause_scale_) + doubt() * assumed_slowdown * copying_ms(1, config_, {});
    double by_pause = static_cast<double>(config_.pause_goal_ms) / (ms_per_byte * survival);
    double by_room = (free_bytes(committed_) - reserve_share * committed_) / (1 + copy_margin * survival);
    double eden = phase_ == Phase::Mixed ? 0 : std::floor(std::min(by_pause, by_room) / region_) * region_;
    young_target_ = std::clamp<double>(eden + in_regions(survivor_bytes()), least, most);
    fit_eden();
  }

  /// Survivor regions count as young. The heap grows if that is the only way to have an eden.
  void fit_eden() {
    double wanted = std::max(young_target_ - in_regions(survivor_bytes()), region_);
    double taken = in_regions(old_bytes()) + in_regions(survivor_bytes());
    commit(taken + wanted);
    eden_capacity_ = std::min(wanted, committed_ - taken);
    const double safe = config_.collects_preventively ? safe_eden(config_.max_heap - taken) : never;
    is_eden_cut_short_ = safe < eden_capacity_;
    if (is_eden_cut_short_) eden_capacity_ = safe;
  }

  /// G1 collects early rather than give eden a region that the next collection would need to copy into. If
  /// all survives, each such collection halves the free regions. After
  /// G1Policy::preventive_collection_required.
  double safe_eden(double free) const {
    const double room_per_byte = copy_room * expected_survival();
    const double most = (free - room_per_byte * survivor_bytes()) / (1 + room_per_byte);
    return std::max(region_, std::floor(most / region_) * region_);
  }

  double region_;
  double committed_;
  RegionTails tails_;
  double young_target_ = 0;
  bool is_eden_cut_short_ = false;
  Space humongous_primitives_;
  Space humongous_objects_;
  /// The share of the young generation that its last collection found alive.
  double survival_ = 0;

  Phase phase_ = Phase::Idle;
  double marked_at_ = 0;
  double marking_ends_ = 0;
  /// What the last marking found dead, and no collection has freed yet.
  double marked_garbage_ = 0;
  /// Those that led to mixed collections; G1 learns nothing from the others.
  unsigned cycles_ = 0;

  double last_pause_ = 0;
  unsigned slow_pauses_ = 0;
};

}  // namespace

std::unique_ptr<Collector> make_g1(const HeapConfig& config, const Load& load, HeapRun& run) {
  return std::make_unique<G1>(config, load, run);
}

}  // namespace jescape::alloc_model
