#include "alloc-model/heap/recording/recorded_load.h"

#include <algorithm>
#include <map>

#include "alloc-model/heap/recording/array_lifetimes.h"

namespace jescape::alloc_model {
namespace {

/// Indexed by Removal.
using ByRemoval = std::array<double, 3>;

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
    add_humongous_arrays();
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
  void add_array(const LargeArray& array, double death, bool lingers);
  void add_humongous_arrays();
  void add_large_arrays();
  void settle_cohorts();
  void add(Period born, Period dies, double bytes, const ByRemoval& mix);
  void add_survivors(Period born, llvm::ArrayRef<Survivors> survivors, const ByRemoval& mix);
  void add_small_objects();

  const Volume& volume_;
  Lifetimes lifetimes_;
  llvm::ArrayRef<StackTraits> traits_;
  /// Both without the large arrays, once those are added.
  std::vector<double> by_stack_;
  std::vector<double> small_bytes_;
  Load load_;
};

void Replay::add_array(const LargeArray& array, double death, bool lingers) {
  const StackTraits& traits = traits_[array.stack];
  small_bytes_[volume_.stretch_at(array.seconds)] -= array.bytes;
  by_stack_[array.stack] -= array.bytes;
  double bytes = array.bytes * traits.scale;
  double born = std::clamp(array.seconds, 0.0, load_.seconds);
  double dies = traits.removal == Removal::Never ? std::max(death, born) : born;
  load_.batches.push_back(
      {{born, born}, {dies, dies}, bytes, bytes, traits.removal, traits.holds_references || lingers});
}

void Replay::add_humongous_arrays() {
  double owed = 0.5;
  for (auto [array, death] : llvm::zip_equal(volume_.humongous_arrays, lifetimes_.humongous_deaths)) {
    const bool lingers = (owed += lifetimes_.lingering_share) >= 1;
    owed -= lingers ? 1 : 0;
    add_array(array, death, lingers);
  }
}

void Replay::add_large_arrays() {
  std::map<std::size_t, std::vector<LargeArray>> by_stack;
  for (const LargeArray& array : volume_.large_arrays) by_stack[array.stack].push_back(array);
  for (const auto& [stack, arrays] : by_stack) {
    std::vector<double> deaths(arrays.size());
    if (traits_[stack].removal == Removal::Never) deaths = take_array_lifetimes(arrays, volume_, lifetimes_);
    for (auto [array, death] : llvm::zip_equal(arrays, deaths)) add_array(array, death, /*lingers=*/false);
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

void Replay::add(Period born, Period dies, double bytes, const ByRemoval& mix) {
  for (auto [removal, share] : llvm::enumerate(mix)) {
    if (bytes * share > 0)
      load_.batches.push_back({born, dies, bytes * share, 0, static_cast<Removal>(removal)});
  }
}

/// Objects that live for 1.25 stretches show as two groups: the first three quarters of a cohort are last
/// seen at one collection, and the rest at the next. So groups that neighbour each other are joined again, to
/// the lifetime between theirs. One with two neighbours is shared between them by their sizes.
void Replay::add_survivors(Period born, llvm::ArrayRef<Survivors> survivors, const ByRemoval& mix) {
  std::map<std::size_t, double> mortal;
  for (const Survivors& group : survivors) {
    if (death_of(group) == immortal) {
      add(born, immortal, group.bytes, mix);
    } else if (group.bytes > 0) {
      mortal[group.last_seen] += group.bytes;
    }
  }
  auto bytes_at = [&](std::size_t last_seen) {
    return mortal.contains(last_seen) ? mortal.at(last_seen) : 0;
  };
  for (auto [last_seen, bytes] : mortal) {
    Period dies = death_of({last_seen});
    double earlier = bytes_at(last_seen - 1), later = bytes_at(last_seen + 1);
    if (earlier == 0 && later == 0) add(born, dies, bytes, mix);
    if (later == 0) continue;
    double first = bytes * later / (earlier + later),
           second = later * bytes / (bytes + bytes_at(last_seen + 2));
    double delay = second / (first + second), split = born.at(1 - delay);
    Period next = death_of({last_seen + 1});
    add({born.from, split}, {dies.at(delay), dies.to}, first, mix);
    add({split, born.to}, {next.from, next.at(delay)}, second, mix);
  }
}

void Replay::add_small_objects() {
  ByRemoval recorded = {}, scaled = {};
  double long_lived = 0;
  for (auto [bytes, traits] : llvm::zip_equal(by_stack_, traits_)) {
    if (traits.is_long_lived) {
      long_lived += std::max(0.0, bytes);
      continue;
    }
    recorded[static_cast<int>(traits.removal)] += std::max(0.0, bytes);
    scaled[static_cast<int>(traits.removal)] += std::max(0.0, bytes) * traits.scale;
  }
  double all_survivors = 0;
  for (const std::vector<Survivors>& cohort : lifetimes_.cohorts) all_survivors += sum(cohort);
  double all_garbage = recorded[0] + recorded[1] + recorded[2] + long_lived - all_survivors;
  // What a recorded byte of survivors, and one of garbage, turn into.
  ByRemoval survivor_mix = {}, garbage_mix = {};
  double unassigned = std::max(0.0, all_survivors - long_lived);
  for (int removal = 2; removal >= 0; --removal) {
    if (recorded[removal] <= 0) continue;
    double surviving = std::min(unassigned, recorded[removal]), scale = scaled[removal] / recorded[removal];
    unassigned -= surviving;
    if (surviving > 0) survivor_mix[removal] = scale * surviving / all_survivors;
    if (all_garbage > 0) garbage_mix[removal] = scale * (recorded[removal] - surviving) / all_garbage;
  }
  for (auto [stretch, bytes, survivors] :
       llvm::zip_equal(volume_.stretches, small_bytes_, lifetimes_.cohorts)) {
    add(stretch.period, stretch.period, bytes - sum(survivors), garbage_mix);
    add_survivors(stretch.period, survivors, survivor_mix);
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
