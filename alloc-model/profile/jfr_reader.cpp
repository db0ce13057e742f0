// The events of a recording that tell of its collections, its flags and its machine.
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <algorithm>
#include <numeric>

#include "alloc-model/profile/jfr_samples.h"
#include "support/error.h"

namespace jescape::alloc_model {
namespace jfr {
namespace {

using Event = Chunk::Value;

/// What the events with one `gcId` have told.
struct CollectionEvents {
  RecordedCollection collection;
  bool is_stop_the_world = false;
  bool has_before = false;
  bool has_after = false;
  /// Parallel has no age table, but may report the buffers that it fills in the survivor space.
  std::array<double, max_object_age> copied_by_age = {};
};

/// The JVM writes "OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 JRE (17.0.15+6), built on...", on 8
/// with "JRE (1.8.0". async-profiler writes the version of the VM alone, which on 8 is like "25.472-b08". 0
/// if unknown.
unsigned release_in(llvm::StringRef version) {
  if (version.contains("JRE (")) {
    version = version.split("JRE (").second;
    version.consume_front("1.");
  } else if (version.starts_with("25.") &&
             version.drop_front(3).drop_while(llvm::isDigit).starts_with("-b")) {
    return 8;
  }
  unsigned release = 0;
  return version.consumeInteger(10, release) ? 0 : release;
}

class Reader {
 public:
  Reader() { profile_.is_recording = true; }

  llvm::Error read(const Chunk& chunk);
  Profile finish();

 private:
  using Handler = void (Reader::*)(const Event&);
  struct Wanted {
    const Type* type = nullptr;
    Handler handler = nullptr;
    std::optional<SampleLayout> sample;
  };

  static Handler handler_for(llvm::StringRef event);
  CollectionEvents& events_of(const Event& event) { return collections_[event.number("gcId")]; }
  double seconds_of(const Event& event) const {
    return chunk_start_ + chunk_->seconds_of(event.number("startTime"));
  }
  static bool is_before(const Event& event) { return event.text("when") == "Before GC"; }

  void on_collection(const Event& event);
  void on_heap_summary(const Event& event);
  void on_spaces(const Event& event);
  void on_age(const Event& event);
  void on_copy(const Event& event);
  void on_young_collection(const Event& event) {
    events_of(event).collection.tenuring_threshold = event.number("tenuringThreshold");
  }
  void on_g1_collection(const Event& event) {
    events_of(event).collection.is_mixed = event.text("type") == "Mixed";
  }
  void on_old_allocation(const Event& event) {
    events_of(event).collection.old_allocated = event.number("recentMutatorAllocationSize");
  }
  void on_old_copies(const Event& event);
  void on_setting(const Event& event);
  void on_thread_statistics(const Event& event) { samples_.add_statistics(event, seconds_of(event)); }
  void on_thread_end(const Event& event) { samples_.end_thread(event.number("thread"), seconds_of(event)); }
  void on_switch(const Event& event) { set_flag(event, event.number("value") ? "true" : "false"); }
  void on_number(const Event& event) { set_flag(event, std::to_string(event.number("value"))); }
  void set_flag(const Event& event, const std::string& value);
  void on_memory(const Event& event) { limit(profile_.memory, event.number("totalSize")); }
  void on_processors(const Event& event) { limit(profile_.processors, event.number("hwThreads")); }
  void on_container(const Event& event) {
    limit(profile_.memory, event.number("memoryLimit"));
    limit(profile_.processors, event.number("effectiveCpuCount"));
  }
  void on_jvm(const Event& event);

  /// Keeps the least figure; 0 and negative ones stand for no limit.
  template <typename Count>
  static void limit(Count& least, std::uint64_t value) {
    if (value == 0 || value > std::numeric_limits<Count>::max() / 2) return;
    if (least == 0 || value < least) least = value;
  }

  Profile profile_;
  SampleReader samples_{profile_};
  std::map<std::uint64_t, CollectionEvents> collections_;
  std::string ergonomic_max_young_;
  /// What stands in for the flag events, which async-profiler does not write.
  JvmFlags arguments_;
  std::uint64_t reserved_heap_ = 0;
  std::optional<std::uint64_t> jvm_start_;
  bool has_several_jvms_ = false;
  std::optional<std::int64_t> first_nanos_;
  const Chunk* chunk_ = nullptr;
  double chunk_start_ = 0;
};

Reader::Handler Reader::handler_for(llvm::StringRef event) {
  if (!event.consume_front("jdk.")) return nullptr;
  return llvm::StringSwitch<Handler>(event)
      .Case("GarbageCollection", &Reader::on_collection)
      .Case("YoungGarbageCollection", &Reader::on_young_collection)
      .Case("G1GarbageCollection", &Reader::on_g1_collection)
      .Case("G1BasicIHOP", &Reader::on_old_allocation)
      .Case("G1EvacuationOldStatistics", &Reader::on_old_copies)
      .Case("ActiveSetting", &Reader::on_setting)
      .Case("GCHeapSummary", &Reader::on_heap_summary)
      .Cases("G1HeapSummary", "PSHeapSummary", &Reader::on_spaces)
      .Case("TenuringDistribution", &Reader::on_age)
      .Cases("PromoteObjectInNewPLAB", "PromoteObjectOutsidePLAB", &Reader::on_copy)
      .Case("ThreadAllocationStatistics", &Reader::on_thread_statistics)
      .Case("ThreadEnd", &Reader::on_thread_end)
      .Case("BooleanFlag", &Reader::on_switch)
      .Cases("IntFlag", "UnsignedIntFlag", "LongFlag", "UnsignedLongFlag", &Reader::on_number)
      .Case("PhysicalMemory", &Reader::on_memory)
      .Case("CPUInformation", &Reader::on_processors)
      .Case("ContainerConfiguration", &Reader::on_container)
      .Case("JVMInformation", &Reader::on_jvm)
      .Default(nullptr);
}

llvm::Error Reader::read(const Chunk& chunk) {
  if (!first_nanos_) first_nanos_ = chunk.start_nanos();
  chunk_ = &chunk;
  chunk_start_ = static_cast<double>(chunk.start_nanos() - *first_nanos_) / 1e9;
  profile_.seconds = std::max(profile_.seconds, chunk_start_ + chunk.duration_seconds());
  samples_.enter(chunk, chunk_start_);

  llvm::DenseMap<std::uint64_t, Wanted> wanted;
  for (const auto& [id, type] : chunk.schema().types) {
    Wanted entry = {&type, handler_for(type.name), SampleLayout::of(type)};
    if (entry.handler || entry.sample) wanted[map_key(id)] = entry;
  }
  Record record;
  llvm::Error error = chunk.for_each_event([&](std::uint64_t id, Cursor& in) {
    auto found = wanted.find(map_key(id));
    if (found == wanted.end()) return;
    const Wanted& event = found->second;
    if (!event.sample) return (this->*event.handler)(Event(chunk, *event.type, in));
    chunk.read(*event.type, in, record);
    samples_.add(*event.sample, record);
  });
  if (error) return error;
  if (samples_.is_overgrown()) return make_error("its stack traces are damaged");
  if (has_several_jvms_) return make_error("it is from another JVM than the first; give one run at a time");
  return llvm::Error::success();
}

void Reader::on_collection(const Event& event) {
  CollectionEvents& events = events_of(event);
  std::string name = event.text("name");
  events.collection.seconds = seconds_of(event);
  events.collection.pause_ms = 1000 * chunk_->length_in_seconds(event.number("sumOfPauses"));
  events.collection.is_full = name == "SerialOld" || name == "ParallelOld" || name == "G1Full";
  events.is_stop_the_world = events.collection.is_full || name == "DefNew" || name == "ParNew" ||
                             name == "ParallelScavenge" || name == "G1New";
}

void Reader::on_heap_summary(const Event& event) {
  CollectionEvents& events = events_of(event);
  bool before = is_before(event);
  (before ? events.has_before : events.has_after) = true;
  (before ? events.collection.heap_before : events.collection.heap_after) = event.number("heapUsed");
  reserved_heap_ = event.number("heapSpace.reservedSize");
}

void Reader::on_old_copies(const Event& event) {
  double& copied = collections_[event.number("statistics.gcId")].collection.copied_to_old;
  copied = 0;
  for (const char* part : {"allocated", "directAllocated", "failureUsed", "failureWaste"})
    copied += event.number(std::string("statistics.") + part);
}

void Reader::on_setting(const Event& event) {
  const auto type = chunk_->schema().types.find(event.number("id"));
  if (type == chunk_->schema().types.end()) return;
  if (type->second.name == "jdk.OldObjectSample" && event.text("name") == "enabled")
    profile_.samples_leaks |= event.text("value") == "true";
  if (type->second.name == "jdk.ObjectAllocationSample" && event.text("name") == "throttle")
    profile_.has_throttle |= event.text("value") != "off";
  if (type->second.name != "jdk.ObjectAllocationInNewTLAB") return;
  // These two are async-profiler's.
  if (event.text("name") == "alloc") samples_.set_interval(parse_jvm_size(event.text("value")).value_or(0));
  if (event.text("name") == "ratelimit" && profile_.warnings.empty()) {
    profile_.warnings.emplace_back(
        "The profile was made with a limit on the rate of samples, so it may lack bytes.");
  }
}

void Reader::on_spaces(const Event& event) {
  RecordedCollection& collection = events_of(event).collection;
  bool is_g1 = event.has("edenUsedSize");
  if (is_before(event)) {
    collection.eden_before = event.number(is_g1 ? "edenUsedSize" : "edenSpace.used");
  } else {
    collection.survivors_after = event.number(is_g1 ? "survivorUsedSize" : "fromSpace.used");
  }
}

void Reader::on_age(const Event& event) {
  std::uint64_t index = event.number("age") - 1;
  if (index < max_object_age) events_of(event).collection.by_age[index] = event.number("size");
}

void Reader::on_copy(const Event& event) {
  std::uint64_t earlier_age = event.number("tenuringAge");
  if (event.number("tenured") != 0 || earlier_age >= max_object_age) return;
  events_of(event).copied_by_age[earlier_age] +=
      event.number(event.has("plabSize") ? "plabSize" : "objectSize");
}

void Reader::set_flag(const Event& event, const std::string& value) {
  std::string origin = event.text("origin");
  if (origin == "Default") return;
  std::string name = event.text("name");
  if (name == "MaxNewSize" && origin == "Ergonomic") {
    ergonomic_max_young_ = value;
  } else {
    profile_.flags.set(name, value);
  }
}

void Reader::on_jvm(const Event& event) {
  std::uint64_t start = event.number("jvmStartTime");
  has_several_jvms_ |= jvm_start_.value_or(start) != start;
  jvm_start_ = start;
  profile_.jdk = release_in(event.text("jvmVersion"));
  // The flags of a `-XX:Flags` file are listed apart, without their prefix.
  std::string options;
  const std::string from_file = event.text("jvmFlags");
  for (llvm::StringRef flag : llvm::split(from_file, ' ')) options += "-XX:" + flag.str() + " ";
  arguments_ = JvmFlags::of_running_jvm(options + event.text("jvmArguments"));
}

Profile Reader::finish() {
  samples_.finish();
  if (!arguments_.has("MaxHeapSize") && reserved_heap_ != 0)
    arguments_.set("MaxHeapSize", std::to_string(reserved_heap_));
  profile_.flags.fill_in(arguments_);
  // G1 publishes its own upper limit under this name, which as a flag would mean something else.
  if (!ergonomic_max_young_.empty() &&
      (!profile_.flags.enabled("UseG1GC") || profile_.flags.has("NewSize"))) {
    profile_.flags.set("MaxNewSize", ergonomic_max_young_);
  }
  for (auto& [id, events] : collections_) {
    if (!events.is_stop_the_world || !events.has_before || !events.has_after) continue;
    RecordedCollection& collection = profile_.collections.emplace_back(events.collection);
    collection.seconds = std::clamp(collection.seconds, 0.0, profile_.seconds);
    double copied = std::reduce(events.copied_by_age.begin(), events.copied_by_age.end());
    if (copied == 0 || collection.by_age != decltype(collection.by_age){}) continue;
    for (unsigned age = 0; age < max_object_age; ++age) {
      collection.by_age[age] = collection.survivors_after * events.copied_by_age[age] / copied;
    }
  }
  llvm::stable_sort(profile_.collections, [](const RecordedCollection& a, const RecordedCollection& b) {
    return a.seconds < b.seconds;
  });
  return std::move(profile_);
}

}  // namespace
}  // namespace jfr

llvm::Expected<Profile> parse_jfr(llvm::StringRef bytes) {
  if (bytes.empty()) return make_error("the recording is empty");
  jfr::Reader reader;
  std::optional<jfr::Chunk> earlier;
  for (unsigned number = 1; !bytes.empty(); ++number) {
    // A JVM that is killed, or a copy made while it runs, leaves such an end.
    if (earlier && (jfr::Chunk::is_cut(bytes) || (earlier->is_open() && !bytes.starts_with(jfr::magic))))
      break;
    llvm::Expected<jfr::Chunk> chunk = jfr::Chunk::open(bytes, earlier ? &*earlier : nullptr);
    if (llvm::Error error = chunk ? reader.read(*chunk) : chunk.takeError()) {
      return in_context("JFR chunk " + llvm::Twine(number), std::move(error));
    }
    bytes = bytes.drop_front(chunk->size());
    earlier = std::move(*chunk);
  }
  Profile profile = reader.finish();
  if (!bytes.empty()) {
    profile.warnings.push_back(
        fmt::format("The end of the recording is cut off. The figures are those of its first {:.1f} s; its "
                    "last {} bytes are left out.",
                    profile.seconds, bytes.size()));
  }
  return profile;
}

}  // namespace jescape::alloc_model
