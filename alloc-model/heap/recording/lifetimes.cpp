// The age table follows a cohort exactly while it is in the survivor space. In the old generation only the
// sum is known, and only after a collection there, so promoted objects are taken to die in the order they
// came.
#include "alloc-model/heap/recording/lifetimes.h"

#include <algorithm>
#include <deque>
#include <numeric>

namespace jescape::alloc_model {
namespace {

using AgeTable = std::array<double, max_object_age>;

/// G1's figures move a little by rounding; a larger fall of the old generation means that it was collected.
constexpr double telling_fall = 0.9;

double sum(const AgeTable& table) { return std::reduce(table.begin(), table.end()); }

struct Promoted {
  /// Negative for what was born before the recording.
  std::ptrdiff_t cohort;
  double bytes;
};

/// What one collection did to the old generation.
struct OldStep {
  std::vector<Promoted> arrivals;
  double arrived = 0;
  /// What was left, if it was collected.
  std::optional<double> level;
};

class Tracker {
 public:
  Tracker(llvm::ArrayRef<RecordedCollection> collections, double first_cohort_bytes)
      : collections_(collections), steps_(collections.size()) {
    result_.cohorts.resize(collections.size());
    const RecordedCollection& first = collections.front();
    table_ = table_of(first);
    old_ = old_bytes(first);
    resident_ = std::clamp(first.heap_before - first_cohort_bytes, 0.0, old_);
    arrive(0, 0, old_ - resident_);
    newest_ = table_[0] + old_ - resident_;
    if (first.is_full) steps_[0].level = old_;
    for (std::size_t index = 1; index < collections.size(); ++index) follow_young(index);
  }

  Lifetimes finish(double most_unchecked);

 private:
  static AgeTable table_of(const RecordedCollection& collection) {
    if (collection.is_full) return {};
    return sum(collection.by_age) > 0 ? collection.by_age : AgeTable{collection.survivors_after};
  }
  static double old_bytes(const RecordedCollection& collection) {
    double young = collection.is_full ? 0 : std::max(sum(collection.by_age), collection.survivors_after);
    return std::max(0.0, collection.heap_after - young);
  }

  void record(std::ptrdiff_t cohort, std::size_t last_seen, double bytes) {
    if (bytes >= 1) (cohort < 0 ? result_.residents : result_.cohorts[cohort]).push_back({last_seen, bytes});
  }
  void arrive(std::size_t index, std::ptrdiff_t cohort, double bytes) {
    if (bytes < 1) return;
    steps_[index].arrivals.push_back({cohort, bytes});
    steps_[index].arrived += bytes;
  }
  void follow_young(std::size_t index);
  void follow_old(std::size_t index, double most);
  std::vector<std::size_t> checkpoints() const;
  double old_part(double level, std::size_t checkpoint, std::size_t index) const;
  double moved_by(std::size_t index) const;

  llvm::ArrayRef<RecordedCollection> collections_;
  std::vector<OldStep> steps_;
  Lifetimes result_;
  /// After the collection before the current one; `newest_` is what that found of its own cohort.
  AgeTable table_ = {};
  double old_ = 0;
  double newest_ = 0;

  std::deque<Promoted> tenured_;
  double tenured_bytes_ = 0;
  double resident_ = 0;
};

void Tracker::follow_young(std::size_t index) {
  const RecordedCollection &collection = collections_[index], &earlier = collections_[index - 1];
  AgeTable table = table_of(collection), gone = table_;
  for (unsigned age = 1; age < max_object_age; ++age) {
    double kept = std::min(table_[age - 1], table[age]);
    table[0] += table[age] - kept;
    table[age] = kept;
    gone[age - 1] -= kept;
  }
  double old = old_bytes(collection);
  bool is_collected = collection.is_full || collection.is_mixed || old < telling_fall * old_;
  // Where the old generation shrinks too, promotion cannot be seen, and is taken to be as it last was.
  double promoted = std::max(0.0, old - old_);
  if (is_collected) {
    double expected =
        (earlier.is_full ? newest_ : steps_[index - 1].arrived) + (collection.is_full ? sum(table_) : 0);
    promoted = std::max(promoted, std::min(old, expected));
    steps_[index].level = old;
  }
  old_ = is_collected ? old : old_ + promoted;

  // What left the table was promoted if it was old enough, as far as the old generation grew; else it died.
  bool knows_ages = !collection.is_full && sum(earlier.by_age) > 0;
  unsigned first_due = knows_ages ? std::clamp(earlier.tenuring_threshold, 1U, max_object_age) - 1 : 0;
  double due = std::reduce(gone.begin() + first_due, gone.end());
  double from_table = std::clamp(promoted - (collection.is_full ? newest_ : 0), 0.0, due);
  for (unsigned age = max_object_age; age-- > 0;) {
    auto cohort = static_cast<std::ptrdiff_t>(index) - 1 - age;
    double tenured = age >= first_due && due > 0 ? gone[age] * from_table / due : 0;
    arrive(index, cohort, tenured);
    record(cohort, index - 1, gone[age] - tenured);
  }
  arrive(index, static_cast<std::ptrdiff_t>(index), promoted - from_table);
  newest_ = table[0] + promoted - from_table;
  table_ = table;
}

/// Lets the oldest die until the old generation, with this collection's arrivals, holds at most `most`.
void Tracker::follow_old(std::size_t index, double most) {
  double excess = index == 0 ? 0 : resident_ + tenured_bytes_ + steps_[index].arrived - most;
  while (excess >= 1 && !tenured_.empty()) {
    Promoted& oldest = tenured_.front();
    double bytes = std::min(excess, oldest.bytes);
    record(oldest.cohort, index - 1, bytes);
    excess -= bytes;
    tenured_bytes_ -= bytes;
    oldest.bytes -= bytes;
    if (oldest.bytes <= 0) tenured_.pop_front();
  }
  if (double gone = resident_ - steps_[index].level.value_or(resident_); gone > 0 && index > 0) {
    record(-1, index - 1, gone);
    resident_ -= gone;
  }
  // More than that can arrive at once where G1 counts dead humongous objects as old.
  double share = std::clamp((most - resident_) / std::max(1.0, steps_[index].arrived), 0.0, 1.0);
  for (const Promoted& group : steps_[index].arrivals) {
    tenured_.push_back({group.cohort, group.bytes * share});
    if (group.cohort < static_cast<std::ptrdiff_t>(index) && index > 0) {
      record(group.cohort, index - 1, group.bytes * (1 - share));
    }
  }
  tenured_bytes_ += steps_[index].arrived * share;
  double young = sum(table_of(collections_[index]));
  result_.peak_live = std::max(result_.peak_live, resident_ + tenured_bytes_ + young);
}

/// The collections after which the old generation was nearest to its live bytes: each full one, and the
/// lowest point of each of G1's cycles.
std::vector<std::size_t> Tracker::checkpoints() const {
  std::vector<std::size_t> found;
  auto is_in_cycle = [&](std::size_t index) { return steps_[index].level && !collections_[index].is_full; };
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    if (index > 0 && is_in_cycle(index) && is_in_cycle(index - 1)) {
      if (steps_[index].level < steps_[found.back()].level) found.back() = index;
    } else if (steps_[index].level) {
      found.push_back(index);
    }
  }
  return found;
}

/// The level of a full collection holds the young objects too, which at other times are in the survivor
/// space.
double Tracker::old_part(double level, std::size_t checkpoint, std::size_t index) const {
  if (!collections_[checkpoint].is_full) return level;
  return std::max(resident_, level - sum(table_of(collections_[index])));
}

double Tracker::moved_by(std::size_t index) const {
  const RecordedCollection& collection = collections_[index];
  if (collection.is_full) return std::max(0.0, collection.heap_after);
  return sum(table_of(collection)) + (collection.is_mixed ? collection.copied_to_old : steps_[index].arrived);
}

Lifetimes Tracker::finish(double most_unchecked) {
  std::size_t count = steps_.size(), next = 0;
  double level = resident_, kept_share = 1, checked = resident_;
  std::vector<std::size_t> ends = checkpoints();
  for (std::size_t end : ends) {
    double arrived = 0, new_level = *steps_[end].level;
    // G1 leaves garbage behind, and a lone cycle may have been cut short by the end of the recording.
    if (collections_[end].is_full || ends.size() > 1) checked = new_level;
    new_level = std::min(new_level, checked + most_unchecked);
    for (; next <= end; ++next) {
      arrived += steps_[next].arrived;
      follow_old(next, next == end ? new_level : old_part(std::max(level, new_level), end, next));
    }
    if (arrived > 0) kept_share = std::clamp((new_level - level) / arrived, 0.0, 1.0);
    level = new_level;
  }
  // From the last look at the old generation on, it keeps the share of its arrivals that it kept before.
  for (; next < count; ++next) {
    level = std::min(level + kept_share * steps_[next].arrived, checked + most_unchecked);
    follow_old(next, ends.empty() ? level : old_part(level, ends.back(), next));
  }
  result_.unchecked = level - checked;
  record(-1, count - 1, resident_);
  for (const Promoted& group : tenured_) record(group.cohort, count - 1, group.bytes);
  for (unsigned age = 0; age < max_object_age; ++age) {
    record(static_cast<std::ptrdiff_t>(count) - 1 - age, count - 1, table_[age]);
  }
  for (std::size_t index = 0; index < count; ++index) result_.moved.push_back(moved_by(index));
  return std::move(result_);
}

}  // namespace

void Lifetimes::drop_first_survivors(double bytes) {
  if (cohorts.empty()) return;
  std::ranges::stable_sort(cohorts.front(), std::greater(), &Survivors::last_seen);
  for (Survivors& group : cohorts.front()) {
    const double dropped = std::min(bytes, group.bytes);
    group.bytes -= dropped;
    bytes -= dropped;
  }
}

Lifetimes infer_lifetimes(llvm::ArrayRef<RecordedCollection> collections, double first_cohort_bytes,
                          double most_unchecked) {
  if (collections.empty()) return {};
  return Tracker(collections, first_cohort_bytes).finish(most_unchecked);
}

}  // namespace jescape::alloc_model
