#include "alloc-model/heap/simulation/humongous.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

#include "alloc-model/heap/config.h"

namespace jescape::alloc_model {
namespace {

/// Eden is counted in whole regions, so a smaller fall between two collections may be rounding.
constexpr double telling_fall_in_regions = 2;

/// When regions are freed, the figures do not tell which kind. Humongous ones are taken to go first.
HumongousStep follow(const RecordedCollection& collection, const RecordedCollection* earlier, double held,
                     double region) {
  const double outside_eden = collection.heap_before - collection.eden_before;
  const double growth = earlier ? outside_eden - earlier->heap_after : 0;
  // Growth misses what a marking freed in between. G1's own count does not, but is stale in a mixed
  // collection.
  const double counted = collection.is_mixed ? 0 : collection.old_allocated - collection.copied_to_old;
  HumongousStep step;
  step.allocated = std::round(std::max({0.0, growth, counted}) / region) * region;
  if (earlier && step.allocated - growth >= telling_fall_in_regions * region)
    step.marked = held = std::max(0.0, held - (step.allocated - growth));
  held += step.allocated;

  const double old_after = std::max(0.0, collection.heap_after - collection.survivors_after);
  const double old_before = outside_eden - (earlier ? earlier->survivors_after : 0);
  const double fall = std::floor((old_before + collection.copied_to_old - old_after) / region + 0.5) * region;
  const double freed = std::clamp(fall, 0.0, collection.is_mixed ? step.allocated : held);
  step.held = std::min(held - freed, old_after);
  if (collection.is_full) {
    step.marked = step.held;
  } else {
    step.freed_early = held - step.held;
  }
  return step;
}

}  // namespace

HumongousHistory HumongousHistory::of(const Profile& profile) {
  HumongousHistory history;
  history.region_bytes = llvm::expectedToOptional(profile.flags.number("G1HeapRegionSize", 0)).value_or(0);
  if (!profile.flags.enabled("UseG1GC") || history.region_bytes < mib) return {};
  const RecordedCollection* earlier = nullptr;
  for (const RecordedCollection& collection : profile.collections) {
    const double held = earlier ? history.steps.back().held : 0;
    history.steps.push_back(follow(collection, earlier, held, history.region_bytes));
    earlier = &collection;
  }
  if (llvm::all_of(history.steps, [](const HumongousStep& step) { return step.allocated == 0; })) return {};
  return history;
}

double HumongousHistory::in_regions(double object_bytes) const {
  return std::ceil(object_bytes / region_bytes) * region_bytes;
}

std::vector<RecordedCollection> HumongousHistory::taken_from(
    std::vector<RecordedCollection> collections) const {
  for (auto [collection, step] : llvm::zip(collections, steps)) collection.heap_after -= step.held;
  return collections;
}

}  // namespace jescape::alloc_model
