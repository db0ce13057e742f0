#include "alloc-model/profile/jfr_samples.h"

#include <algorithm>
#include <limits>

namespace jescape::alloc_model::jfr {
namespace {

/// A class file's limit, which keeps one long string from being copied without end.
constexpr std::size_t max_name_size = 65535;

std::string name_in(const std::optional<Chunk::Value>& value, llvm::StringRef field) {
  return value ? value->text(field).substr(0, max_name_size) : "";
}

/// JFR writes -1 for what it does not know.
std::uint32_t known_or(std::uint64_t value, std::uint32_t otherwise) {
  return value <= std::numeric_limits<std::int32_t>::max() ? value : otherwise;
}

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

}  // namespace

std::optional<SampleLayout> SampleLayout::of(const Type& event) {
  auto layout = [&](Kind kind, llvm::StringRef bytes) {
    return SampleLayout{&event,
                        kind,
                        event.index_of("startTime"),
                        event.index_of("eventThread"),
                        event.index_of("stackTrace"),
                        event.index_of("objectClass"),
                        event.index_of(bytes)};
  };
  if (event.name == "jdk.ObjectAllocationSample") return layout(Kind::Sample, "weight");
  if (event.name == "jdk.ObjectAllocationInNewTLAB") return layout(Kind::NewTlab, "tlabSize");
  if (event.name == "jdk.ObjectAllocationOutsideTLAB") return layout(Kind::OutsideTlab, "allocationSize");
  return std::nullopt;
}

void SampleReader::enter(const Chunk& chunk, double start) {
  chunk_ = &chunk;
  start_ = start;
  frame_budget_ += 4 * static_cast<std::int64_t>(chunk.size());
  stacks_.clear();
  methods_.clear();
}

SampleReader::Thread& SampleReader::thread_of(std::uint64_t key) {
  auto [entry, is_new] = thread_index_.try_emplace(map_key(key), threads_.size());
  if (is_new) threads_.emplace_back();
  return threads_[entry->second];
}

void SampleReader::add(const SampleLayout& layout, const Record& record) {
  std::uint64_t bytes = record[layout.bytes];
  if (static_cast<std::int64_t>(bytes) < 0 || is_overgrown()) return;
  AllocationSample sample = {.seconds = start_ + chunk_->seconds_of(record[layout.time]),
                             .bytes = bytes,
                             .stack = stack_of(layout, record[layout.stack], record[layout.object_class])};
  if (layout.kind == SampleLayout::Kind::OutsideTlab) {
    sample.object_bytes = std::min<std::uint64_t>(bytes, std::numeric_limits<std::uint32_t>::max());
  }
  Thread& thread = thread_of(record[layout.thread]);
  (layout.kind == SampleLayout::Kind::Sample ? thread.sampled : thread.by_tlab).push_back(sample);
}

std::uint32_t SampleReader::stack_of(const SampleLayout& layout, std::uint64_t trace_key,
                                     std::uint64_t class_key) {
  auto [entry, is_new] = stacks_.try_emplace({map_key(trace_key), class_key});
  if (!is_new) return entry->second;
  SampledStack stack;
  stack.type = name_in(chunk_->constant(*layout.type, layout.object_class, class_key), "name");
  if (std::optional<Chunk::Value> trace = chunk_->constant(*layout.type, layout.stack, trace_key)) {
    stack.truncated = trace->number("truncated") != 0;
    std::size_t method = 0, bci = 0, line = 0;
    trace->for_each("frames", [&](const Type& frame, const Record& record) {
      if (stack.frames.empty()) {
        method = frame.index_of("method");
        bci = frame.index_of("bytecodeIndex");
        line = frame.index_of("lineNumber");
      }
      stack.frames.push_back({.method = method_of(frame, method, record[method]),
                              .bci = known_or(record[bci], ProfiledFrame::no_bci),
                              .line = known_or(record[line], 0)});
    });
  }
  frame_budget_ -= static_cast<std::int64_t>(stack.frames.size() + stack.type.size() / sizeof(ProfiledFrame));
  return entry->second = table_.add(std::move(stack));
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

void SampleReader::add_statistics(std::uint64_t key, double seconds, std::uint64_t allocated) {
  Thread& thread = thread_of(key);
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
    if (!use_tlabs) {
      trim_first_weight(thread, opening);
      add_unsampled(thread, samples, opening);
    }
    profile_.threads.push_back(std::move(samples));
  }
}

}  // namespace jescape::alloc_model::jfr
