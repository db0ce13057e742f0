#include "alloc-model/heap/recording/volume.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "alloc-model/heap/recording/humongous_arrays.h"
#include "alloc-model/heap/simulation/simulation.h"

namespace jescape::alloc_model {
namespace {

using Samples = llvm::ArrayRef<AllocationSample>;

constexpr std::size_t block_size = 32;
constexpr double steady_tolerance = 0.03;
constexpr double unthrottled_share = 0.9;
constexpr double outlier_factor = 4;
/// Heap use includes the unused ends of TLABs, which HotSpot keeps to about this share.
constexpr double most_tlab_waste = 0.01;
/// The share of humongous regions that their arrays use.
constexpr double least_fill = 0.51, usual_fill = 0.75;

bool is_near(double bytes, double tlab) { return std::abs(bytes - tlab) <= steady_tolerance * tlab; }

double median_of(llvm::MutableArrayRef<std::uint64_t> weights) {
  auto* middle = weights.begin() + weights.size() / 2;
  std::nth_element(weights.begin(), middle, weights.end());
  return *middle;
}

/// An unthrottled recording samples each TLAB, so most weights in a row are equal. 0 if these are not.
double steady_tlab(Samples block) {
  llvm::SmallVector<std::uint64_t, block_size> weights;
  for (const AllocationSample& sample : block) weights.push_back(sample.bytes);
  double median = median_of(weights);
  std::size_t near = llvm::count_if(weights, [&](std::uint64_t bytes) { return is_near(bytes, median); });
  return near >= block_size * 5 / 8 ? median : 0;
}

/// Calls `visit(samples of the thread, index, its steady TLAB size or 0)`.
template <typename Visit>
void for_each_sample(const Profile& profile, Visit visit) {
  for (Samples samples : profile.threads) {
    for (std::size_t start = 0; start < samples.size(); start += block_size) {
      Samples block = samples.drop_front(start).take_front(block_size);
      double tlab = profile.is_recording ? steady_tlab(block) : 0;
      for (std::size_t index = start; index < start + block.size(); ++index) visit(samples, index, tlab);
    }
  }
}

/// After a throttle has held samples back, the next weighs far more than the others of its stack.
bool has_catching_up(const Profile& profile) {
  std::vector<std::vector<std::uint64_t>> by_stack(profile.stacks.size());
  for (Samples samples : profile.threads) {
    for (const AllocationSample& sample : samples) by_stack[sample.stack].push_back(sample.bytes);
  }
  double total = 0, in_usual = 0;
  for (std::vector<std::uint64_t>& weights : by_stack) {
    const double most_usual = weights.empty() ? 0 : outlier_factor * median_of(weights);
    for (const double bytes : weights) {
      total += bytes;
      in_usual += bytes <= most_usual ? bytes : 0;
    }
  }
  return in_usual < unthrottled_share * total;
}

/// A sample has no object size. But an array that is larger than a TLAB gets a sample that weighs just
/// that array, and a smaller one outside a TLAB gets none and adds its size to the next.
class Measurer {
 public:
  Measurer(const Profile& profile, llvm::ArrayRef<double> object_bytes)
      : profile_(profile),
        object_bytes_(object_bytes),
        odd_weights_(profile.stacks.size()),
        owed_(profile.stacks.size()) {
    volume_.humongous = HumongousHistory::of(profile);
    volume_.by_stack.resize(profile.stacks.size() + 2);
    for (auto [stack, bytes] : llvm::enumerate(object_bytes)) {
      if (bytes >= large_object_bytes) stack_by_size_.try_emplace(bytes, stack);
    }
    double from = 0;
    for (const RecordedCollection& collection : profile.collections) {
      volume_.stretches.push_back({{from, collection.seconds}});
      from = collection.seconds;
    }
    volume_.stretches.push_back({{from, profile.seconds > 0 ? profile.seconds : 1}});
  }

  Volume measure() {
    bool is_unthrottled = survey_weights() && !(profile_.has_throttle && has_catching_up(profile_));
    for_each_sample(profile_, [&](Samples samples, std::size_t index, double tlab) {
      add(samples, index, is_unthrottled ? tlab : 0);
    });
    for (const UnsampledBytes& tail : profile_.unsampled) spread({tail.from, tail.to}, tail.bytes);
    llvm::stable_sort(volume_.large_arrays,
                      [](const LargeArray& a, const LargeArray& b) { return a.seconds < b.seconds; });
    count_threads();
    const double fill = correct_by_heap_use();
    if (!volume_.humongous.steps.empty()) fill_humongous_regions(profile_, object_bytes_, fill, volume_);
    scale_stacks();
    credit_humongous_stacks(volume_);
    return std::move(volume_);
  }

 private:
  bool survey_weights();
  void spread(Period period, double bytes);
  void add(Samples samples, std::size_t index, double tlab);
  void add_large(double seconds, double bytes, std::size_t stack) {
    if (bytes >= large_object_bytes && volume_.large_arrays.size() < max_large_arrays) {
      volume_.large_arrays.push_back({seconds, bytes, stack});
    }
  }
  void add_arrays_of_known_size(const AllocationSample& sample, double size, double since);
  void move_bytes(double bytes, std::size_t from, std::size_t to) {
    volume_.by_stack[from] -= bytes;
    volume_.by_stack[to] += bytes;
  }
  void count_threads();
  double correct_by_heap_use();
  void scale_stacks();

  const Profile& profile_;
  llvm::ArrayRef<double> object_bytes_;
  Volume volume_;
  /// By stack: positive if most of its samples are not the weight of a TLAB.
  std::vector<std::int64_t> odd_weights_;
  /// The stacks of large arrays whose size is a constant.
  std::map<double, std::size_t> stack_by_size_;
  /// By stack: bytes that do not make a whole array yet.
  std::vector<double> owed_;
  /// By the samples, from the first collection to the last.
  double between_collections_ = 0;
};

/// Whether each TLAB was sampled. A throttle shows in instances, which are small, with the weight of many
/// TLABs.
bool Measurer::survey_weights() {
  double in_instances = 0, in_single_tlabs = 0;
  for_each_sample(profile_, [&](Samples samples, std::size_t index, double tlab) {
    const AllocationSample& sample = samples[index];
    if (tlab > 0) odd_weights_[sample.stack] += is_near(sample.bytes, tlab) ? -2 : 1;
    if (profile_.stacks[sample.stack].type.starts_with('[')) return;
    in_instances += sample.bytes;
    in_single_tlabs += sample.bytes < 2 * tlab ? sample.bytes : 0;
  });
  return in_single_tlabs > unthrottled_share * in_instances;
}

/// Shares bytes out between the first stretch, the last, and all those in between.
void Measurer::spread(Period period, double bytes) {
  auto before = [&](double seconds) {
    if (seconds >= period.to) return bytes;
    return seconds <= period.from ? 0 : bytes * (seconds - period.from) / period.length();
  };
  Stretch &first = volume_.stretches.front(), &last = volume_.stretches.back();
  double head = &first == &last ? 0 : before(first.period.to);
  double tail = &first == &last ? bytes : bytes - before(last.period.from);
  first.bytes += head;
  last.bytes += tail;
  between_collections_ += bytes - head - tail;
}

void Measurer::add(Samples samples, std::size_t index, double tlab) {
  const AllocationSample& sample = samples[index];
  double bytes = sample.bytes, since = index > 0 ? samples[index - 1].seconds : 0;
  spread({since, sample.seconds}, bytes);
  volume_.by_stack[sample.stack] += bytes;
  if (sample.object_bytes >= large_object_bytes)
    return add_arrays_of_known_size(sample, sample.object_bytes, since);
  if (sample.object_bytes != 0) return;
  double size = object_bytes_[sample.stack];
  if (size >= large_object_bytes && tlab == 0) return add_arrays_of_known_size(sample, size, since);
  if (size >= large_object_bytes) {
    // The rest of the weight is the TLAB before the array. One that opens a new TLAB weighs on the next
    // sample.
    double own = size < tlab && is_near(bytes, tlab) ? 0 : std::min(size, bytes);
    if (index > 0) move_bytes(bytes - own, sample.stack, samples[index - 1].stack);
    return add_large(sample.seconds, own, sample.stack);
  }
  if (tlab == 0 || is_near(bytes, tlab)) return;
  bool is_array = profile_.stacks[sample.stack].type.starts_with('[');
  if (is_array && odd_weights_[sample.stack] > 1) return add_large(sample.seconds, bytes, sample.stack);
  bool stands_out = index > 0 && index + 1 < samples.size() && is_near(samples[index - 1].bytes, tlab) &&
                    is_near(samples[index + 1].bytes, tlab);
  if (double excess = bytes - tlab; stands_out && excess > 0 && excess < (1 - steady_tolerance) * tlab) {
    auto known = stack_by_size_.lower_bound(excess * (1 - steady_tolerance));
    bool is_known = known != stack_by_size_.end() && is_near(excess, known->first);
    std::size_t stack = is_known ? known->second : volume_.unsampled_arrays();
    move_bytes(excess, sample.stack, stack);
    add_large(since, excess, stack);
  }
}

void Measurer::add_arrays_of_known_size(const AllocationSample& sample, double size, double since) {
  double& owed = owed_[sample.stack];
  double count = std::floor((owed += sample.bytes) / size);
  owed -= count * size;
  Period period = profile_.is_recording ? Period{since, sample.seconds} : volume_.stretches[0].period;
  for (std::size_t made = 1; made <= count && volume_.large_arrays.size() < max_large_arrays; ++made) {
    add_large(period.at(made / count), size, sample.stack);
  }
}

void Measurer::count_threads() {
  double total = 0, squares = 0;
  for (Samples samples : profile_.threads) {
    double bytes = 0;
    for (const AllocationSample& sample : samples) bytes += sample.bytes;
    total += bytes;
    squares += bytes * bytes;
  }
  if (squares > 0) volume_.busy_threads = std::max(1.0, total * total / squares);
}

/// Samples miss what each thread allocates after its last one, and throttled ones come late. The growth of
/// the heap between two collections has neither fault, so the samples only share that out. Humongous
/// regions are left out of that growth; the result is how full the samples show them to be.
double Measurer::correct_by_heap_use() {
  const std::vector<RecordedCollection>& collections = profile_.collections;
  std::vector<Stretch>& stretches = volume_.stretches;
  double grown = 0, least = 0, regions = 0;
  for (std::size_t index = 1; index < collections.size(); ++index) {
    const RecordedCollection &collection = collections[index], &earlier = collections[index - 1];
    double eden = earlier.is_full ? 0 : collection.eden_before;
    double humongous = volume_.humongous.steps.empty() ? 0 : volume_.humongous.steps[index].allocated;
    double growth = stretches[index].bytes =
        humongous > 0 ? collection.eden_before : std::max(eden, collection.heap_before - earlier.heap_after);
    regions += humongous;
    grown += growth;
    // What grew outside eden may be humongous regions that the recording does not show, half of them empty.
    least += (1 - most_tlab_waste) * (eden > 0 ? (eden + growth) / 2 : growth);
  }
  double fill = usual_fill;
  if (regions > 0 && !profile_.threads.empty())
    fill = std::clamp((between_collections_ - least) / regions, least_fill, 1.0);
  between_collections_ -= fill * regions;
  for (std::size_t index = 1; index < collections.size() && grown > 0; ++index) {
    stretches[index].bytes *=
        std::clamp(profile_.threads.empty() ? grown : between_collections_, least, grown) / grown;
  }
  if (profile_.threads.empty() && collections.size() >= 2) {
    // The two open ends go at the rate of their neighbours, and hold less than an eden.
    auto extend = [](Stretch& end, const Stretch& next) {
      end.bytes = next.bytes * std::min(1.0, end.period.length() / std::max(next.period.length(), 1e-9));
    };
    extend(stretches.front(), stretches[1]);
    extend(stretches.back(), stretches[stretches.size() - 2]);
  }
  if (!collections.empty()) stretches[0].bytes = std::min(stretches[0].bytes, collections[0].heap_before);
  return fill;
}

void Measurer::scale_stacks() {
  double total = 0;
  for (const Stretch& stretch : volume_.stretches) total += stretch.bytes;
  double in_stacks = std::reduce(volume_.by_stack.begin(), volume_.by_stack.end());
  if (profile_.has_every_object() && in_stacks > 0 && total > 0) {  // Then it is the stacks that are right.
    for (Stretch& stretch : volume_.stretches) stretch.bytes *= in_stacks / total;
    return;
  }
  if (in_stacks == 0) volume_.by_stack[volume_.not_sampled()] = in_stacks = total;
  for (double& bytes : volume_.by_stack) bytes *= in_stacks > 0 ? total / in_stacks : 0;
}

}  // namespace

std::size_t Volume::stretch_at(double seconds) const {
  auto found =
      llvm::partition_point(stretches, [&](const Stretch& each) { return each.period.to < seconds; });
  return std::min<std::size_t>(found - stretches.begin(), stretches.size() - 1);
}

Volume measure_volume(const Profile& profile, llvm::ArrayRef<double> object_bytes) {
  return Measurer(profile, object_bytes).measure();
}

}  // namespace jescape::alloc_model
