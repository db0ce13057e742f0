// The allocation events of a recording, as samples by thread.
#pragma once

#include "alloc-model/profile/jfr_format.h"
#include "alloc-model/profile/stack_table.h"

namespace jescape::alloc_model::jfr {

/// Where the fields of an allocation event are in its Record. These events are most of a large file.
struct SampleLayout {
  enum class Kind : std::uint8_t { Sample, NewTlab, OutsideTlab };

  /// Nothing for any other event.
  static std::optional<SampleLayout> of(const Type& event);

  const Type* type;
  Kind kind;
  std::size_t time, thread, stack, object_class, bytes;
};

class SampleReader {
 public:
  explicit SampleReader(Profile& profile) : profile_(profile), table_(profile) {}

  /// `start` is the chunk's, in seconds into the recording.
  void enter(const Chunk& chunk, double start);
  void add(const SampleLayout& layout, const Record& record);
  /// A ThreadAllocationStatistics event.
  void add_statistics(std::uint64_t thread, double seconds, std::uint64_t allocated);
  void end_thread(std::uint64_t thread, double seconds) { thread_of(thread).ended = seconds; }
  /// Fills in the profile's threads.
  void finish();

  /// Stacks hold more frames than any real recording of this size would.
  bool is_overgrown() const { return frame_budget_ < 0; }

 private:
  /// All that a thread had allocated by then.
  struct Count {
    double seconds;
    std::uint64_t bytes;
  };
  struct Thread {
    /// From ObjectAllocationSample, and from the two TLAB events, which see the same bytes again.
    std::vector<AllocationSample> sampled, by_tlab;
    /// By the earliest statistics, and by the latest.
    std::optional<Count> first_count, last_count;
    std::optional<double> ended;
  };

  Thread& thread_of(std::uint64_t key);
  std::uint32_t stack_of(const SampleLayout& layout, std::uint64_t trace, std::uint64_t object_class);
  std::uint32_t method_of(const Type& frame, std::size_t field, std::uint64_t key);
  void trim_first_weight(Thread& thread, double opening) const;
  void add_unsampled(const Thread& thread, llvm::ArrayRef<AllocationSample> samples, double opening);

  Profile& profile_;
  StackTable table_;
  const Chunk* chunk_ = nullptr;
  double start_ = 0;
  std::int64_t frame_budget_ = 1'000'000;
  std::vector<Thread> threads_;
  llvm::DenseMap<std::uint64_t, std::uint32_t> thread_index_;
  /// By the keys of the current chunk.
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> stacks_;
  llvm::DenseMap<std::uint64_t, std::uint32_t> methods_;
};

}  // namespace jescape::alloc_model::jfr
