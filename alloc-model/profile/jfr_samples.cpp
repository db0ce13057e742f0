#include "alloc-model/profile/jfr_samples.h"

#include <llvm/ADT/StringSwitch.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "alloc-model/profile/collapsed_counts.h"

namespace jescape::alloc_model::jfr {
namespace {

/// A class file's limit, which keeps one long string from being copied without end.
constexpr std::size_t max_name_size = 65535;
/// Each costs a pass over the samples. Where there are more, the idlest are not trimmed.
constexpr std::size_t most_carriers = 1024;
constexpr std::size_t early_samples_per_carrier = 8;

std::string name_in(const std::optional<Chunk::Value>& value, llvm::StringRef field) {
  return value ? value->text(field).substr(0, max_name_size) : "";
}

/// JFR writes -1 for what it does not know.
std::uint32_t known_or(std::uint64_t value, std::uint32_t otherwise) {
  return value <= std::numeric_limits<std::int32_t>::max() ? value : otherwise;
}

/// async-profiler gives a function of C or C++ such a descriptor.
bool is_native_code(const ProfiledMethod& method) { return method.descriptor.ends_with(")L;"); }

/// JFR writes a thread's buffers whole and nearly in order, so merging those runs where they overlap takes a
/// small part of the time of a sort.
void sort_by_time(std::vector<AllocationSample>& samples) {
  auto is_earlier = [](const AllocationSample& a, const AllocationSample& b) {
    return a.seconds < b.seconds;
  };
  std::vector<std::vector<AllocationSample>::iterator> starts = {samples.begin()};
  while (starts.back() != samples.end())
    starts.push_back(std::is_sorted_until(starts.back(), samples.end(), is_earlier));
  std::size_t runs = starts.size() - 1;
  for (std::size_t width = 1; width < runs; width *= 2) {
    for (std::size_t run = 0; run + width < runs; run += 2 * width) {
      auto middle = starts[run + width], end = starts[std::min(run + 2 * width, runs)];
      std::inplace_merge(std::upper_bound(starts[run], middle, *middle, is_earlier), middle,
                         std::lower_bound(middle, end, middle[-1], is_earlier), is_earlier);
    }
  }
}

/// Samples do not tell which carrier ran them, so each gets an equal part.
void deal_out(std::vector<AllocationSample> samples, std::size_t lanes,
              std::vector<std::vector<AllocationSample>>& threads) {
  if (lanes == 1) return threads.push_back(std::move(samples));
  const std::size_t first = threads.size();
  threads.resize(first + lanes);
  for (auto [index, sample] : llvm::enumerate(samples)) threads[first + index % lanes].push_back(sample);
}

}  // namespace

std::optional<SampleLayout> SampleLayout::of(const Type& event) {
  auto layout = [&](Kind kind, llvm::StringRef bytes) {
    return SampleLayout{&event,
                        kind,
                        event.index_of("startTime"),
                        event.index_of("eventThread"),
                        event.index_of("stackTrace"),
                        event.index_of("objectClass"),
                        event.index_of(bytes),
                        event.index_of("allocationSize")};
  };
  if (event.name == "jdk.ObjectAllocationSample") return layout(Kind::Sample, "weight");
  if (event.name == "jdk.ObjectAllocationInNewTLAB") return layout(Kind::NewTlab, "tlabSize");
  if (event.name == "jdk.ObjectAllocationOutsideTLAB") return layout(Kind::OutsideTlab, "allocationSize");
  if (event.name == "jdk.ExecutionSample") return layout(Kind::Execution, "");
  return std::nullopt;
}

void SampleReader::enter(const Chunk& chunk, double start) {
  chunk_ = &chunk;
  start_ = start;
  frame_budget_ += 4 * static_cast<std::int64_t>(chunk.size());
  interval_.reset();
  variant_index_.clear();
  executions_.clear();
  executed_.clear();
  methods_.clear();
}

SampleReader::Thread& SampleReader::thread_of(std::uint64_t key,
                                              llvm::function_ref<std::optional<Chunk::Value>()> describe) {
  auto [entry, is_new] = thread_index_.try_emplace(map_key(key), pool);
  if (!is_new) return threads_[entry->second];
  const std::optional<Chunk::Value> thread = describe();
  if (thread && thread->number("virtual") != 0) return threads_[pool];
  entry->second = threads_.size();
  threads_.emplace_back().is_carrier =
      thread && name_in(thread->constant("group"), "name") == "CarrierThreads";
  return threads_.back();
}

void SampleReader::add(const SampleLayout& layout, const Record& record) {
  if (layout.kind == SampleLayout::Kind::Execution) return add_execution(layout, record[layout.stack]);
  std::uint64_t bytes = record[layout.bytes];
  if (static_cast<std::int64_t>(bytes) < 0 || is_overgrown()) return;
  AllocationSample sample = {.seconds = start_ + chunk_->seconds_of(record[layout.time]),
                             .bytes = bytes,
                             .stack = stack_of(layout, record[layout.stack], record[layout.object_class])};
  if (layout.kind == SampleLayout::Kind::OutsideTlab) {
    sample.object_bytes = std::min<std::uint64_t>(bytes, std::numeric_limits<std::uint32_t>::max());
  }
  if (interval_) weigh_by_interval(sample, record[layout.object_bytes]);
  const std::uint64_t key = record[layout.thread];
  Thread& named = thread_of(key, [&] { return chunk_->constant(*layout.type, layout.thread, key); });
  Thread& thread = named.is_carrier ? threads_[pool] : named;
  (layout.kind == SampleLayout::Kind::Sample ? thread.sampled : thread.by_tlab).push_back(sample);
}

/// async-profiler writes its samples as TLAB events. With the JVM's sampler, which picks bytes at random, it
/// gives the larger of the object and the interval as the TLAB, and that is too little for an object near the
/// interval. With its own, it keeps one real event in each interval.
void SampleReader::weigh_by_interval(AllocationSample& sample, std::uint64_t object_bytes) const {
  const std::uint64_t interval = interval_.value_or(0),
                      of_jvm = interval != 0 ? interval : default_sampling_interval;
  if (sample.object_bytes != 0 || object_bytes == 0 || sample.bytes != std::max(object_bytes, of_jvm)) {
    sample.bytes = std::max(sample.bytes, interval);
    return;
  }
  const double chance = -std::expm1(-static_cast<double>(object_bytes) / static_cast<double>(of_jvm));
  sample.bytes = std::min(std::round(static_cast<double>(object_bytes) / chance), 0x1p62);
  sample.object_bytes = std::min<std::uint64_t>(object_bytes, std::numeric_limits<std::uint32_t>::max());
}

std::uint32_t SampleReader::stack_of(const SampleLayout& layout, std::uint64_t trace_key,
                                     std::uint64_t class_key) {
  auto [entry, is_new] = variant_index_.try_emplace({map_key(trace_key), class_key}, variants_.size());
  if (is_new) {
    SampledStack stack = read_trace(layout, trace_key);
    stack.type = name_in(chunk_->constant(*layout.type, layout.object_class, class_key), "name");
    frame_budget_ -= static_cast<std::int64_t>(stack.type.size() / sizeof(ProfiledFrame));
    variants_.push_back({.executions = std::exchange(stack.executions, {})});
    variants_.back().stack = table_.add(std::move(stack));
  }
  Variant& variant = variants_[entry->second];
  ++variant.samples;
  return variant.stack;
}

Execution SampleReader::execution_of(const Type& frame, std::size_t field, std::uint64_t key) {
  const auto [entry, is_new] = executions_.try_emplace(map_key(key));
  if (is_new) {
    entry->second = llvm::StringSwitch<Execution>(name_in(chunk_->constant(frame, field, key), "description"))
                        .Case("JIT compiled", Execution::Compiled)
                        .Case("Inlined", Execution::Inlined)
                        .Default(Execution::Interpreted);
    saw_inlining_ |= entry->second == Execution::Inlined;
  }
  return entry->second;
}

// Older JDKs call each inlined frame compiled, and async-profiler tells the kinds of the first frames alone.
void SampleReader::keep_commonest_variants() {
  if (!saw_inlining_ || interval_) {
    for (ExecutedStack& each : profile_.executed) each.stack.executions.clear();
    return;
  }
  std::ranges::stable_sort(variants_, {}, &Variant::samples);
  for (Variant& variant : variants_)
    profile_.stacks[variant.stack].executions = std::move(variant.executions);
}

void SampleReader::add_execution(const SampleLayout& layout, std::uint64_t trace_key) {
  if (is_overgrown()) return;
  const auto [entry, is_new] = executed_.try_emplace(map_key(trace_key), profile_.executed.size());
  if (is_new) profile_.executed.push_back({read_trace(layout, trace_key)});
  ++profile_.executed[entry->second].samples;
}

SampledStack SampleReader::read_trace(const SampleLayout& layout, std::uint64_t trace_key) {
  SampledStack stack;
  if (std::optional<Chunk::Value> trace = chunk_->constant(*layout.type, layout.stack, trace_key)) {
    stack.truncated = trace->number("truncated") != 0;
    std::size_t method = 0, bci = 0, line = 0, kind = 0;
    trace->for_each("frames", [&](const Type& frame, const Record& record) {
      if (stack.frames.empty()) {
        method = frame.index_of("method");
        bci = frame.index_of("bytecodeIndex");
        line = frame.index_of("lineNumber");
        kind = frame.index_of("type");
      }
      const std::uint32_t index = method_of(frame, method, record[method]);
      if (is_overgrown() || is_native_code(profile_.methods[index])) return;
      stack.frames.push_back({.method = index,
                              .bci = known_or(record[bci], ProfiledFrame::no_bci),
                              .line = known_or(record[line], 0)});
      stack.executions.push_back(execution_of(frame, kind, record[kind]));
    });
  }
  frame_budget_ -= static_cast<std::int64_t>(stack.frames.size());
  return stack;
}

std::uint32_t SampleReader::method_of(const Type& frame, std::size_t field, std::uint64_t key) {
  auto [entry, is_new] = methods_.try_emplace(map_key(key));
  if (!is_new || is_overgrown()) return entry->second;
  ProfiledMethod method;
  if (std::optional<Chunk::Value> value = chunk_->constant(frame, field, key)) {
    method = {.class_name = name_in(value->constant("type"), "name"),
              .name = name_in(value, "name"),
              .descriptor = name_in(value, "descriptor"),
              .hidden = value->number("hidden") != 0};
  }
  std::size_t size = method.class_name.size() + method.name.size() + method.descriptor.size();
  frame_budget_ -= static_cast<std::int64_t>(size / sizeof(ProfiledFrame));
  return entry->second = table_.add(std::move(method));
}

void SampleReader::end_thread(std::uint64_t key, double seconds) {
  if (const auto known = thread_index_.find(map_key(key));
      known != thread_index_.end() && known->second != pool)
    threads_[known->second].ended = seconds;
}

void SampleReader::add_statistics(const Chunk::Value& event, double seconds) {
  Thread& thread = thread_of(event.number("thread"), [&] { return event.constant("thread"); });
  const std::uint64_t allocated = event.number("allocated");
  if (!thread.first_count || seconds < thread.first_count->seconds) thread.first_count = {seconds, allocated};
  if (!thread.last_count || seconds > thread.last_count->seconds) thread.last_count = {seconds, allocated};
}

/// A thread's first weight reaches back to its start. The statistics that open a recording tell how much of
/// that came before, and a thread that they do not list started later. Without them it is dropped.
void SampleReader::trim_first_weight(Thread& thread, double opening) const {
  AllocationSample& first = thread.sampled.front();
  if (opening > profile_.seconds / 2) {
    first.bytes = 0;
  } else if (thread.first_count && thread.first_count->seconds == opening) {
    first.bytes -= std::min(first.bytes, thread.first_count->bytes);
  }
}

/// The same for the pool, which has a first weight for each carrier. It is the first sample to weigh as much
/// as the carrier had allocated. Where that is not known, or an earlier recording has had some of it, it is
/// taken to be the heaviest of the early samples.
void SampleReader::trim_first_weights(std::vector<std::uint64_t> earlier_bytes, std::size_t unknown) {
  std::vector<AllocationSample>& samples = threads_[pool].sampled;
  llvm::sort(earlier_bytes, std::greater());
  for (const std::uint64_t bytes : llvm::ArrayRef(earlier_bytes).take_front(most_carriers)) {
    const auto first =
        llvm::find_if(samples, [&](const AllocationSample& each) { return each.bytes >= bytes; });
    if (first == samples.end()) {
      ++unknown;
    } else {
      first->bytes -= bytes;
    }
  }
  unknown = std::min({unknown, most_carriers, samples.size()});
  const auto early = llvm::MutableArrayRef(samples).take_front(early_samples_per_carrier * unknown);
  for (; unknown > 0; --unknown) std::ranges::max_element(early, {}, &AllocationSample::bytes)->bytes = 0;
}

/// Gives the pool the statistics of all carriers, and returns their number.
std::size_t SampleReader::merge_carriers(double opening, bool use_tlabs) {
  std::vector<std::uint64_t> earlier_bytes;
  Count first = {opening, 0}, last = {0, 0};
  std::size_t carriers = 0;
  for (const Thread& thread : threads_) {
    if (!thread.is_carrier || !thread.first_count || !thread.last_count) continue;
    ++carriers;
    last = {std::max(last.seconds, thread.last_count->seconds), last.bytes + thread.last_count->bytes};
    if (thread.first_count->seconds != opening) continue;
    earlier_bytes.push_back(thread.first_count->bytes);
    first.bytes += thread.first_count->bytes;
  }
  if (carriers == 0) carriers = std::max(1U, profile_.processors);
  if (use_tlabs) return carriers;
  if (opening > profile_.seconds / 2) {
    trim_first_weights({}, carriers);
  } else {
    trim_first_weights(std::move(earlier_bytes), 0);
    threads_[pool].first_count = first;
    threads_[pool].last_count = last;
  }
  return carriers;
}

/// The statistics that close a recording have it exactly, but list only the threads that still live. Another
/// thread is taken to go on at its mean rate until it ends, for no longer than it ever went unsampled.
void SampleReader::add_unsampled(const Thread& thread, llvm::ArrayRef<AllocationSample> samples,
                                 double opening) {
  double sampled = 0, longest_gap = 0, last = samples.front().seconds;
  for (const AllocationSample& sample : samples) {
    sampled += sample.bytes;
    longest_gap = std::max(longest_gap, sample.seconds - std::exchange(last, sample.seconds));
  }
  if (thread.last_count && thread.last_count->seconds > last) {
    double before = thread.first_count->seconds == opening ? thread.first_count->bytes : 0;
    double bytes = std::max(0.0, thread.last_count->bytes - before - sampled);
    profile_.unsampled.push_back({last, thread.last_count->seconds, bytes});
  } else if (longest_gap > 0) {
    double seconds = std::clamp(thread.ended.value_or(profile_.seconds) - last, 0.0, longest_gap);
    double rate = (sampled - samples.front().bytes) / (last - samples.front().seconds);
    profile_.unsampled.push_back({last, last + seconds, rate * seconds});
  }
}

void SampleReader::finish() {
  keep_commonest_variants();
  double opening = std::numeric_limits<double>::infinity();
  double sampled = 0, by_tlab = 0;
  for (Thread& thread : threads_) {
    if (thread.first_count) opening = std::min(opening, thread.first_count->seconds);
    sampled += thread.sampled.size();
    by_tlab += thread.by_tlab.size();
  }
  // The TLAB events are not throttled and give sizes, so they are the better of the two where both are on.
  bool use_tlabs = by_tlab * 2 > sampled;
  for (Thread& thread : threads_) {
    std::vector<AllocationSample>& samples = use_tlabs ? thread.by_tlab : thread.sampled;
    if (samples.empty()) continue;
    sort_by_time(samples);
    const bool is_pool = &thread == &threads_[pool];
    const std::size_t lanes = is_pool ? std::min(merge_carriers(opening, use_tlabs), samples.size()) : 1;
    if (!use_tlabs && !is_pool) trim_first_weight(thread, opening);
    if (!use_tlabs) add_unsampled(thread, samples, opening);
    deal_out(std::move(samples), lanes, profile_.threads);
  }
}

}  // namespace jescape::alloc_model::jfr
