#include "alloc-model/heap/recording/humongous_arrays.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>

namespace jescape::alloc_model {
namespace {

/// The default length of the queue of jdk.OldObjectSample, which prefers large objects.
constexpr double leak_sampler_objects = 256;

/// The sizes of the humongous arrays of each stack.
using Sizes = std::map<std::size_t, std::vector<double>>;

/// A sample weighs its array and whatever its thread allocated unsampled before, so the lightest ones are
/// nearest to the size. A stack with many light samples makes small arrays.
Sizes sizes_by_weight(const Profile& profile, llvm::ArrayRef<double> object_bytes,
                      const HumongousHistory& history) {
  Sizes sizes;
  for (const std::vector<AllocationSample>& samples : profile.threads) {
    for (const AllocationSample& sample : samples) {
      const bool has_size = sample.object_bytes != 0 || object_bytes[sample.stack] != 0;
      if (!has_size && profile.stacks[sample.stack].type.starts_with('['))
        sizes[sample.stack].push_back(sample.bytes);
    }
  }
  for (auto& [stack, weights] : sizes) {
    const std::size_t count = weights.size();
    std::erase_if(weights, [&](double bytes) { return !history.is_humongous(bytes); });
    if (4 * weights.size() < 3 * count) weights.clear();
    const double lightest = weights.empty() ? 0 : std::ranges::min(weights);
    std::erase_if(weights, [&](double bytes) { return bytes > 2 * lightest; });
  }
  std::erase_if(sizes, [](const auto& entry) { return entry.second.empty(); });
  return sizes;
}

/// Only the last region of an array has room to spare, so a low fill also rules out long arrays.
void fit_to_fill(std::vector<double>& sizes, double fill, const HumongousHistory& history) {
  const double region = history.region_bytes, longest = std::floor(1 / std::max(1 - fill, 1e-3)) * region;
  double bytes = 0, regions = 0;
  for (double& size : sizes) {
    size = std::min(size, fill * longest);
    bytes += size;
    regions += history.in_regions(size);
  }
  for (double& size : sizes) {
    const double most = history.in_regions(size);
    size = std::clamp(size * fill * regions / bytes, std::max(most - region, region / 2) + 1, most);
  }
}

/// Deals arrays out, so that each stack gets its share of the bytes and repeats its sizes.
class ArrayDealer {
 public:
  ArrayDealer(Sizes sizes, llvm::ArrayRef<double> shares) : sizes_(std::move(sizes)), shares_(shares) {
    for (const auto& [stack, its_sizes] : sizes_) queue({0, stack, 0});
  }

  double next_bytes() const { return bytes_of(turns_.top()); }
  LargeArray deal(double seconds) {
    const Turn turn = turns_.top();
    turns_.pop();
    queue({turn.due, turn.stack, turn.dealt + 1});
    return {seconds, bytes_of(turn), turn.stack};
  }

 private:
  struct Turn {
    double due;
    std::size_t stack;
    std::size_t dealt;

    auto operator<=>(const Turn&) const = default;
  };

  double bytes_of(const Turn& turn) const {
    const std::vector<double>& sizes = sizes_.at(turn.stack);
    return sizes[turn.dealt % sizes.size()];
  }
  void queue(Turn turn) {
    turn.due += bytes_of(turn) / std::max(1.0, shares_[turn.stack]);
    turns_.push(turn);
  }

  Sizes sizes_;
  llvm::ArrayRef<double> shares_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
};

/// For each stretch. The two open ends hold the arrays already, and give up their share here.
std::vector<double> regions_to_fill(const Profile& profile, double fill, Volume& volume) {
  std::vector<double> regions;
  double later_regions = 0, later_eden = 0;
  for (auto [index, step, collection] : llvm::enumerate(volume.humongous.steps, profile.collections)) {
    regions.push_back(step.allocated);
    if (index == 0 && profile.collections.size() > 1) continue;
    later_regions += step.allocated;
    later_eden += collection.eden_before;
  }
  auto take_share = [&](Stretch& end, double humongous, double eden) {
    const double taken = end.bytes * humongous / std::max(1.0, fill * humongous + eden);
    end.bytes -= fill * taken;
    return taken;
  };
  regions.front() =
      take_share(volume.stretches.front(), regions.front(), profile.collections.front().eden_before);
  regions.push_back(take_share(volume.stretches.back(), later_regions, later_eden));
  return regions;
}

struct LiveRegions {
  /// For each stretch.
  std::vector<double> levels;
  double unchecked = 0;
};

/// Until a marking tells, what is held counts as alive, less what the recorder's leak sampler may be holding.
LiveRegions live_regions(const HumongousHistory& history, double sampler_bytes, double most_unchecked) {
  const std::vector<HumongousStep>& steps = history.steps;
  LiveRegions live = {std::vector<double>(steps.size() + 1)};
  std::size_t next = 0;
  double checked = 0;
  bool hid_garbage = false;
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (!step.marked) continue;
    checked = *step.marked;
    hid_garbage = index > 0 && checked < steps[index - 1].held / 2;
    for (; next <= index; ++next) live.levels[next] = std::min(checked, steps[next].held);
  }
  for (; next < steps.size(); ++next) {
    const double held = steps[next].held;
    live.unchecked = hid_garbage ? 0 : std::clamp(held - checked - sampler_bytes, 0.0, most_unchecked);
    live.levels[next] = std::min(held, checked + live.unchecked);
  }
  live.levels.back() = live.levels[steps.size() - 1];
  return live;
}

}  // namespace

void fill_humongous_regions(const Profile& profile, llvm::ArrayRef<double> object_bytes, double fill,
                            Volume& volume) {
  const HumongousHistory& history = volume.humongous;
  Sizes sizes;
  std::erase_if(volume.large_arrays, [&](const LargeArray& array) {
    if (history.is_humongous(array.bytes)) sizes[array.stack].push_back(array.bytes);
    return history.is_humongous(array.bytes);
  });
  Sizes guessed = sizes_by_weight(profile, object_bytes, history);
  if (sizes.empty() && guessed.empty()) guessed[volume.unsampled_arrays()] = {never};
  for (auto& [stack, its_sizes] : guessed) fit_to_fill(its_sizes, fill, history);
  sizes.merge(guessed);

  ArrayDealer dealer(std::move(sizes), volume.by_stack);
  const std::vector<double> all_regions = regions_to_fill(profile, fill, volume);
  double owed = 0;
  for (auto [stretch, regions] : llvm::zip_equal(volume.stretches, all_regions)) {
    for (owed += regions; regions > 0 && volume.humongous_arrays.size() < max_large_arrays;) {
      const double bytes = dealer.next_bytes(), taken = history.in_regions(bytes);
      if (owed < taken / 2) break;
      const double fraction = std::clamp(1 - (owed - taken / 2) / regions, 1e-3, 1 - 1e-3);
      volume.humongous_arrays.push_back(dealer.deal(stretch.period.at(fraction)));
      stretch.bytes += bytes;
      owed -= taken;
    }
  }
  volume.stretches.back().bytes += fill * std::max(0.0, owed);
}

void credit_humongous_stacks(Volume& volume) {
  std::vector<double> least(volume.by_stack.size());
  for (const LargeArray& array : volume.humongous_arrays) least[array.stack] += array.bytes;
  double lacking = 0, spare = 0;
  for (auto [bytes, needed] : llvm::zip_equal(volume.by_stack, least))
    (bytes < needed ? lacking : spare) += std::abs(bytes - needed);
  if (lacking == 0) return;
  const double kept = spare > lacking ? 1 - lacking / spare : 0;
  for (auto [bytes, needed] : llvm::zip_equal(volume.by_stack, least))
    bytes = needed + std::max(0.0, bytes - needed) * kept;
}

Lifetimes infer_all_lifetimes(const Profile& profile, const Volume& volume, double most_unchecked) {
  const HumongousHistory& history = volume.humongous;
  const std::vector<LargeArray>& arrays = volume.humongous_arrays;
  Lifetimes lifetimes = infer_lifetimes(history.taken_from(profile.collections),
                                        volume.stretches.front().bytes, most_unchecked);
  if (arrays.empty()) return lifetimes;
  double allocated = 0, freed_early = 0, dealt = 0;
  for (const HumongousStep& step : history.steps) {
    allocated += step.allocated;
    freed_early += step.freed_early;
  }
  for (const LargeArray& array : arrays) dealt += history.in_regions(array.bytes);
  const double sampler_bytes = profile.samples_leaks ? leak_sampler_objects * dealt / arrays.size() : 0;
  const LiveRegions live = live_regions(history, sampler_bytes, most_unchecked);

  // The oldest die first.
  lifetimes.humongous_deaths.assign(arrays.size(), never);
  double held = 0;
  for (std::size_t newest = 0, oldest = 0; newest < arrays.size(); ++newest) {
    held += history.in_regions(arrays[newest].bytes);
    const double level = live.levels[volume.stretch_at(arrays[newest].seconds)];
    for (; oldest <= newest && held - history.in_regions(arrays[oldest].bytes) / 2 > level; ++oldest) {
      held -= history.in_regions(arrays[oldest].bytes);
      lifetimes.humongous_deaths[oldest] = arrays[newest].seconds;
    }
  }
  lifetimes.peak_live += std::ranges::max(live.levels);
  lifetimes.unchecked += live.unchecked;
  if (const double dead = allocated - live.levels.back(); dead > 0)
    lifetimes.lingering_share = std::clamp(1 - freed_early / dead, 0.0, 1.0);
  return lifetimes;
}

}  // namespace jescape::alloc_model
