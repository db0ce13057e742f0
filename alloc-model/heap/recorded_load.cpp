#include "alloc-model/heap/recorded_load.h"

#include <algorithm>

namespace jescape::alloc_model {
namespace {

/// Indexed by Removal.
using ByRemoval = std::array<double, 3>;

/// Sizes that are read from weights are a little off.
constexpr double size_tolerance = 0.9;

double sum(llvm::ArrayRef<Survivors> survivors) {
  double bytes = 0;
  for (const Survivors& group : survivors) bytes += group.bytes;
  return bytes;
}

class Replay {
 public:
  Replay(const Volume& volume, Lifetimes lifetimes, llvm::ArrayRef<StackTraits> traits)
      : volume_(volume), lifetimes_(std::move(lifetimes)), traits_(traits), by_stack_(volume.by_stack) {
    for (const Stretch& stretch : volume.stretches) small_bytes_.push_back(stretch.bytes);
    load_.seconds = volume.stretches.back().period.to;
    load_.threads.running = volume.busy_threads;
    lifetimes_.cohorts.resize(volume.stretches.size());
  }

  Load build() {
    add_large_arrays();
    settle_cohorts();
    add_small_objects();
    return std::move(load_);
  }

 private:
  /// Those who were last seen at one collection die before the next.
  Period death_of(const Survivors& survivors) const {
    std::size_t next = survivors.last_seen + 1;
    return next + 1 < volume_.stretches.size() ? volume_.stretches[next].period : immortal;
  }
  bool take_from_survivors(const LargeArray& array, double dies);
  void add_large_arrays();
  void settle_cohorts();
  void add_small_objects();

  const Volume& volume_;
  Lifetimes lifetimes_;
  llvm::ArrayRef<StackTraits> traits_;
  /// Both without the large arrays, once those are added.
  std::vector<double> by_stack_;
  std::vector<double> small_bytes_;
  Load load_;
};

/// False if the collections did not find that much alive until then.
bool Replay::take_from_survivors(const LargeArray& array, double dies) {
  std::size_t last_seen = volume_.stretch_at(dies) - 1;
  for (Survivors& group : lifetimes_.cohorts[volume_.stretch_at(array.seconds)]) {
    if (group.last_seen != last_seen || group.bytes < size_tolerance * array.bytes) continue;
    group.bytes = std::max(0.0, group.bytes - array.bytes);
    return true;
  }
  return false;
}

/// A large array that escapes is taken to be a buffer that lasts until its site makes the next, if the
/// collections bear that out. Otherwise it dies at once, and any survivors count as small objects.
void Replay::add_large_arrays() {
  const std::vector<LargeArray>& arrays = volume_.large_arrays;
  std::vector<double> deaths(arrays.size()), next_birth(traits_.size(), never);
  std::vector<std::int64_t> votes(traits_.size());
  for (std::size_t index = arrays.size(); index-- > 0;) {
    const LargeArray& array = arrays[index];
    double& dies = deaths[index] = std::exchange(next_birth[array.stack], array.seconds);
    if (traits_[array.stack].removal != Removal::Never) dies = array.seconds;
    if (volume_.stretch_at(dies) == volume_.stretch_at(array.seconds)) continue;
    bool is_borne_out = take_from_survivors(array, dies);
    votes[array.stack] += is_borne_out ? 1 : -1;
    if (!is_borne_out) dies = array.seconds;
  }
  for (auto [array, dies] : llvm::zip_equal(arrays, deaths)) {
    std::size_t stretch = volume_.stretch_at(array.seconds);
    if (votes[array.stack] <= 0 && volume_.stretch_at(dies) == stretch) dies = array.seconds;
    small_bytes_[stretch] -= array.bytes;
    by_stack_[array.stack] -= array.bytes;
    const StackTraits& traits = traits_[array.stack];
    double bytes = array.bytes * traits.scale, born = std::clamp(array.seconds, 0.0, load_.seconds);
    dies = std::max(dies, born);
    load_.batches.push_back(
        {{born, born}, {dies, dies}, bytes, bytes, traits.removal, traits.holds_references});
  }
}

/// Makes each stretch large enough for its survivors, at the cost of the next ones.
void Replay::settle_cohorts() {
  std::vector<std::vector<Survivors>>& cohorts = lifetimes_.cohorts;
  // More than the first stretch allocated was born before the recording.
  if (double found = sum(cohorts[0]); found > std::max(0.0, small_bytes_[0])) {
    double share = std::max(0.0, small_bytes_[0]) / found;
    for (Survivors& group : cohorts[0]) {
      lifetimes_.residents.push_back({group.last_seen, group.bytes * (1 - share)});
      group.bytes *= share;
    }
  }
  // No collection saw the last stretch, which is taken to fare like the one before.
  if (std::size_t last = cohorts.size() - 1;
      last > 0 && small_bytes_[last - 1] > 0 && small_bytes_[last] > 0) {
    double share = std::min(1.0, sum(cohorts[last - 1]) / small_bytes_[last - 1]);
    cohorts[last].push_back({last, share * std::min(small_bytes_[last], small_bytes_[last - 1])});
  }
  double owed = 0;
  for (auto [bytes, survivors] : llvm::zip_equal(small_bytes_, cohorts)) {
    double settled = std::max(bytes - owed, sum(survivors));
    owed += settled - bytes;
    bytes = settled;
  }
}

void Replay::add_small_objects() {
  ByRemoval recorded = {}, scaled = {};
  for (auto [bytes, traits] : llvm::zip_equal(by_stack_, traits_)) {
    recorded[static_cast<int>(traits.removal)] += std::max(0.0, bytes);
    scaled[static_cast<int>(traits.removal)] += std::max(0.0, bytes) * traits.scale;
  }
  double all_survivors = 0;
  for (const std::vector<Survivors>& cohort : lifetimes_.cohorts) all_survivors += sum(cohort);
  double all_garbage = recorded[0] + recorded[1] + recorded[2] - all_survivors;
  // What a recorded byte of survivors, and one of garbage, turn into.
  ByRemoval survivor_mix = {}, garbage_mix = {};
  double unassigned = all_survivors;
  for (int removal = 2; removal >= 0; --removal) {
    if (recorded[removal] <= 0) continue;
    double surviving = std::min(unassigned, recorded[removal]), scale = scaled[removal] / recorded[removal];
    unassigned -= surviving;
    if (surviving > 0) survivor_mix[removal] = scale * surviving / all_survivors;
    if (all_garbage > 0) garbage_mix[removal] = scale * (recorded[removal] - surviving) / all_garbage;
  }
  auto add = [&](Period born, Period dies, double bytes, const ByRemoval& mix) {
    for (auto [removal, share] : llvm::enumerate(mix)) {
      if (bytes * share > 0)
        load_.batches.push_back({born, dies, bytes * share, 0, static_cast<Removal>(removal)});
    }
  };
  for (auto [stretch, bytes, survivors] :
       llvm::zip_equal(volume_.stretches, small_bytes_, lifetimes_.cohorts)) {
    add(stretch.period, stretch.period, bytes - sum(survivors), garbage_mix);
    for (const Survivors& group : survivors) add(stretch.period, death_of(group), group.bytes, survivor_mix);
  }
  for (const Survivors& group : lifetimes_.residents) {
    load_.batches.push_back({.born = {}, .dies = death_of(group), .bytes = group.bytes, .is_resident = true});
  }
}

}  // namespace

Load replay(const Volume& volume, Lifetimes lifetimes, llvm::ArrayRef<StackTraits> traits) {
  return Replay(volume, std::move(lifetimes), traits).build();
}

}  // namespace jescape::alloc_model
