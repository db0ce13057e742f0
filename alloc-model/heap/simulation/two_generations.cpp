#include "alloc-model/heap/simulation/two_generations.h"

namespace jescape::alloc_model {

TwoGenerations::TwoGenerations(const HeapConfig& config, const Load& load, HeapRun& run)
    : Collector(config, load, run), old_limit_(config.geometry().old) {
  set_young(config.initial_young);
}

void TwoGenerations::set_young(std::uint64_t young) {
  Geometry geometry = config_.geometry_of(young);
  eden_capacity_ = geometry.eden;
  survivor_capacity_ = geometry.survivor;
}

std::optional<Collector::Evacuation> TwoGenerations::collect_young() {
  Occupancy before = occupancy();
  double live = live_young_bytes();
  if (least_promotion(survivor_capacity_) > old_room()) {
    log(CollectionKind::Abandoned, "promotion-failed", before, live);
    promoted_.sample(std::max(0.0, old_room()));
    collect_full("promotion-failed");
    return std::nullopt;
  }
  Evacuation result = evacuate(survivor_capacity_);
  promoted_.sample(result.promoted);
  if (config_.collector == CollectorKind::Serial) set_threshold_by_ages(survivor_capacity_);
  log(CollectionKind::Young, "eden-full", before, live, result.promoted);
  return result;
}

double TwoGenerations::collect_full(llvm::StringRef cause) {
  Occupancy before = occupancy();
  compact(old_limit_);
  is_young_blocked_ = eden_.used() > 0;
  resize();
  return log(CollectionKind::Full, cause, before, occupancy().total());
}

bool TwoGenerations::collect_until(llvm::function_ref<bool()> fits) {
  std::uint64_t earlier_full = run_.totals.full_collections;
  collect();
  if (gives_up()) return false;
  if (fits()) return true;
  if (run_.totals.full_collections == earlier_full) {
    collect_full("allocation-failure");
    if (fits()) return true;
  }
  collect_full("clear-soft-references");
  return fits();
}

bool TwoGenerations::make_room(double request) {
  return collect_until([&] { return eden_room() >= request || borrow_room(request); });
}

bool TwoGenerations::allocate(const LargeObject& object) {
  double bytes = object.group.bytes;
  auto place = [&](bool may_use_old) {
    bool prefers_old = is_born_old(object);
    if ((prefers_old || (may_use_old && eden_room() < bytes)) && old_room() >= bytes) {
      pretenure(object);
    } else if (eden_room() >= bytes && (!prefers_old || may_use_old)) {
      eden_.add(object.group);
    } else {
      return false;
    }
    return true;
  };
  return place(false) || collect_until([&] { return place(true) || (borrow_room(bytes) && place(true)); });
}

}  // namespace jescape::alloc_model
