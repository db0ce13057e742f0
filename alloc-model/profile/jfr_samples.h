// The allocation events of a recording, as samples by thread, and its execution samples.
#pragma once

#include "alloc-model/profile/jfr_format.h"
#include "alloc-model/profile/stack_table.h"

namespace jescape::alloc_model::jfr {

/// Where the fields of a sample are in its Record. These events are most of a large file.
struct SampleLayout {
  enum class Kind : std::uint8_t { Sample, NewTlab, OutsideTlab, Execution };

  /// Nothing for any other event.
  static std::optional<SampleLayout> of(const Type& event);

  const Type* type;
  Kind kind;
  std::size_t time, thread, stack, object_class, bytes, object_bytes;
};

class SampleReader {
 public:
  explicit SampleReader(Profile& profile) : profile_(profile), table_(profile) {}

  /// `start` is the chunk's, in seconds into the recording.
  void enter(const Chunk& chunk, double start);
  void add(const SampleLayout& layout, const Record& record);
  /// The rest of the chunk is async-profiler's, with this `alloc` option.
  void set_interval(std::uint64_t bytes) { interval_ = bytes; }
  /// A ThreadAllocationStatistics event.
  void add_statistics(const Chunk::Value& event, double seconds);
  void end_thread(std::uint64_t thread, double seconds);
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
    bool is_carrier = false;
  };
  /// One of the recorder's stack traces. Those of one stack differ in how far their frames were compiled.
  struct Variant {
    std::uint32_t stack = 0;
    std::uint64_t samples = 0;
    std::vector<Execution> executions = {};
  };
  /// The JVM counts bytes by carrier, but names the virtual thread in a sample. So the samples of all virtual
  /// threads and all carriers are kept together, at this index.
  static constexpr std::uint32_t pool = 0;

  Thread& thread_of(std::uint64_t key, llvm::function_ref<std::optional<Chunk::Value>()> describe);
  void weigh_by_interval(AllocationSample& sample, std::uint64_t object_bytes) const;
  std::size_t merge_carriers(double opening, bool use_tlabs);
  void trim_first_weights(std::vector<std::uint64_t> earlier_bytes, std::size_t unknown);
  std::uint32_t stack_of(const SampleLayout& layout, std::uint64_t trace, std::uint64_t object_class);
  SampledStack read_trace(const SampleLayout& layout, std::uint64_t trace);
  Execution execution_of(const Type& frame, std::size_t field, std::uint64_t key);
  void keep_commonest_variants();
  void add_execution(const SampleLayout& layout, std::uint64_t trace);
  std::uint32_t method_of(const Type& frame, std::size_t field, std::uint64_t key);
  void trim_first_weight(Thread& thread, double opening) const;
  void add_unsampled(const Thread& thread, llvm::ArrayRef<AllocationSample> samples, double opening);

  Profile& profile_;
  StackTable table_;
  const Chunk* chunk_ = nullptr;
  double start_ = 0;
  std::int64_t frame_budget_ = 1'000'000;
  std::optional<std::uint64_t> interval_;
  std::vector<Thread> threads_ = std::vector<Thread>(pool + 1);
  llvm::DenseMap<std::uint64_t, std::uint32_t> thread_index_;
  std::vector<Variant> variants_;
  bool saw_inlining_ = false;
  /// By the keys of the current chunk.
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> variant_index_;
  llvm::DenseMap<std::uint64_t, Execution> executions_;
  llvm::DenseMap<std::uint64_t, std::uint32_t> executed_;
  llvm::DenseMap<std::uint64_t, std::uint32_t> methods_;
};

}  // namespace jescape::alloc_model::jfr
