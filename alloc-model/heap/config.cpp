#include "alloc-model/heap/config.h"

#include <fmt/format.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace jescape::alloc_model {
namespace {

using llvm::alignDown;
using llvm::alignTo;
using llvm::StringRef;
using std::uint64_t;

/// More than any machine addresses, and little enough that percentages do not overflow.
constexpr uint64_t size_limit = uint64_t{1} << 48;
constexpr uint64_t heap_alignment = 2 * mib;

struct CollectorName {
  CollectorKind kind;
  StringRef name;
  StringRef flag;
};
constexpr CollectorName collectors[] = {
    {CollectorKind::Serial, "Serial", "UseSerialGC"},
    {CollectorKind::Parallel, "Parallel", "UseParallelGC"},
    {CollectorKind::G1, "G1", "UseG1GC"},
    {CollectorKind::Z, "ZGC", "UseZGC"},
    {CollectorKind::Shenandoah, "Shenandoah", "UseShenandoahGC"},
    {CollectorKind::ConcMarkSweep, "CMS", "UseConcMarkSweepGC"},
    {CollectorKind::Epsilon, "Epsilon", "UseEpsilonGC"},
    {CollectorKind::Parallel, "Parallel", "UseParallelOldGC"},
};

/// Follows HotSpot's `Arguments`, `GenArguments` and `G1Arguments`. It keeps the first fault and goes on.
class Ergonomics {
 public:
  Ergonomics(JvmFlags flags, const Machine& machine) : flags_(std::move(flags)), machine_(machine) {}

  HeapConfig configure() {
    const double processors = checked(flags_.decimal("ActiveProcessorCount", -1), "ActiveProcessorCount",
                                      -1.0, -1.0, double{1 << 20});
    if (processors >= 1) machine_.processors = processors;
    if (flags_.enabled("AggressiveHeap")) expand_aggressive_heap();
    choose_collector();
    read_policy();
    size_heap();
    if (config_.collector == CollectorKind::G1) {
      size_regions();
    } else if (is_modelled(config_.collector)) {
      size_generations();
    }
    return config_;
  }
  const std::string& fault() const { return fault_; }

 private:
  void refuse(const llvm::Twine& message) {
    if (fault_.empty()) fault_ = message.str();
  }

  template <typename Number>
  Number checked(llvm::Expected<Number> value, StringRef name, Number otherwise, Number least, Number most) {
    if (!value) {
      refuse(llvm::toString(value.takeError()));
    } else if (flags_.has(name) && (*value < least || *value > most)) {
      refuse(fmt::format("-XX:{} must be from {} to {}", name.str(), least, most));
    } else {
      return *value;
    }
    return otherwise;
  }
  uint64_t number(StringRef name, uint64_t otherwise, uint64_t least = 0, uint64_t most = size_limit) {
    return checked(flags_.number(name, otherwise), name, otherwise, least, most);
  }

  void expand_aggressive_heap();
  void choose_collector();
  void read_policy();
  bool follows_memory() const;
  uint64_t share_of_memory(const std::string& bound, double percent);
  uint64_t most_with_compressed_references();
  uint64_t default_max_heap();
  void size_heap();
  void size_regions();
  void size_generations();

  JvmFlags flags_;
  Machine machine_;
  HeapConfig config_;
  std::string fault_;
};

void Ergonomics::expand_aggressive_heap() {
  flags_.set("UseParallelGC", "true");
  if (!flags_.has("MaxHeapSize")) {
    const uint64_t half = std::min(machine_.memory / 2, machine_.memory - 160 * mib);
    for (StringRef name : {"MaxHeapSize", "InitialHeapSize"}) flags_.set(name, std::to_string(half));
  }
  if (flags_.has("NewSize")) return;
  const uint64_t young = number("MaxHeapSize", 0) / 8 * 3;
  for (StringRef name : {"NewSize", "MaxNewSize"}) flags_.set(name, std::to_string(young));
}

void Ergonomics::choose_collector() {
  const CollectorName* chosen = nullptr;
  for (const CollectorName& collector : collectors) {
    if (!flags_.enabled(collector.flag)) continue;
    if (chosen && chosen->kind != collector.kind) {
      refuse("-XX:+" + chosen->flag + " and -XX:+" + collector.flag + " choose different collectors");
    }
    chosen = &collector;
  }
  // The real memory counts here, whatever MaxRAM says.
  bool is_large = machine_.processors >= 2 && machine_.memory >= 2 * gib - 256 * mib;
  bool is_server = !flags_.enabled("NeverActAsServerClassMachine") &&
                   (is_large || flags_.enabled("AlwaysActAsServerClassMachine"));
  CollectorKind on_server = machine_.jdk <= 8 ? CollectorKind::Parallel : CollectorKind::G1;
  config_.collector = chosen ? chosen->kind : is_server ? on_server : CollectorKind::Serial;
  StringRef flag = collectors[static_cast<std::size_t>(config_.collector)].flag;
  if (!chosen && machine_.jdk > 8 && !flags_.enabled(flag, true))
    refuse("-XX:-" + flag + " turns the default collector off, and no other is chosen");
}

void Ergonomics::read_policy() {
  HeapConfig& c = config_;
  bool is_g1 = c.collector == CollectorKind::G1;
  c.new_ratio = number("NewRatio", c.new_ratio);
  uint64_t survivor_ratio = number("SurvivorRatio", 8, 1);
  c.survivor_divisor = is_g1 ? survivor_ratio : survivor_ratio + 2;
  if (c.collector == CollectorKind::Parallel) {
    bool is_given = flags_.has("SurvivorRatio");
    c.survivor_divisor =
        std::max<uint64_t>(3, number("InitialSurvivorRatio", is_given ? survivor_ratio + 2 : 8));
    c.min_survivor_divisor =
        std::max<uint64_t>(3, number("MinSurvivorRatio", is_given ? survivor_ratio + 2 : 3));
  }
  c.max_tenuring_threshold = number("MaxTenuringThreshold", c.max_tenuring_threshold, 0, 16);
  if (flags_.enabled("AlwaysTenure")) c.max_tenuring_threshold = 0;
  if (flags_.enabled("NeverTenure")) c.max_tenuring_threshold = 16;
  c.target_survivor_percent = number("TargetSurvivorRatio", c.target_survivor_percent, 0, 100);
  if (c.collector == CollectorKind::Serial) c.pretenure_threshold = number("PretenureSizeThreshold", 0);
  c.use_tlab = flags_.enabled("UseTLAB", true);
  c.tlab_waste_percent = number("TLABWasteTargetPercent", c.tlab_waste_percent, 1, 100);
  uint64_t processors = std::max(1U, machine_.processors);
  uint64_t workers = processors <= 8 ? processors : 8 + (processors - 8) * 5 / 8;
  if (c.collector != CollectorKind::Serial) c.gc_threads = number("ParallelGCThreads", workers, 1);
  if (is_g1) c.pause_goal_ms = number("MaxGCPauseMillis", c.pause_goal_ms, 1);
  c.marking_percent = number("InitiatingHeapOccupancyPercent", c.marking_percent, 0, 100);
  c.adaptive = c.collector != CollectorKind::Serial &&
               flags_.enabled(is_g1 ? "G1UseAdaptiveIHOP" : "UseAdaptiveSizePolicy", true);
  c.undoes_marking = machine_.jdk >= 16;
  c.collects_preventively =
      machine_.jdk >= 17 && machine_.jdk <= 20 && flags_.enabled("G1UsePreventiveGC", machine_.jdk < 20);
  c.polls_in_counted_loops = flags_.enabled("UseCountedLoopSafepoints", is_g1);
  c.biased_locking = machine_.jdk < 18 && flags_.enabled("UseBiasedLocking", machine_.jdk < 15);
}

/// From JDK 13 on, a flag about the memory lifts the limits that HotSpot sets to its default heap.
bool Ergonomics::follows_memory() const {
  constexpr StringRef names[] = {
      "MaxRAM",           "MaxRAMPercentage",      "MaxRAMFraction",     "MinRAMFraction",
      "MinRAMPercentage", "DefaultMaxRAMFraction", "InitialRAMFraction", "InitialRAMPercentage"};
  return machine_.jdk >= 13 && llvm::any_of(names, [&](StringRef name) { return flags_.has(name); });
}

/// `bound` is `Max`, `Min` or `Initial`. A percentage wins over the older fraction.
uint64_t Ergonomics::share_of_memory(const std::string& bound, double percent) {
  for (const std::string& name : {"Default" + bound + "RAMFraction", bound + "RAMFraction"}) {
    if (flags_.has(name)) percent = 100.0 / static_cast<double>(number(name, 1, 1));
  }
  const std::string name = bound + "RAMPercentage";
  uint64_t memory =
      number("MaxRAM", follows_memory() ? machine_.memory : std::min(machine_.memory, 128 * gib));
  return memory * checked(flags_.decimal(name, percent), name, percent, 0.0, 100.0) / 100;
}

/// What 32 bits reach, less the null page, which is padded to the largest alignment that the collector may
/// have.
uint64_t Ergonomics::most_with_compressed_references() {
  uint64_t padding = heap_alignment;
  if (config_.collector == CollectorKind::G1 || config_.collector == CollectorKind::Shenandoah)
    padding = 32 * mib;
  // JDK 18 allowed larger regions, and since JDK 22 they count only where a flag may ask for them.
  bool may_have_large_regions = machine_.jdk >= 18 && (machine_.jdk < 22 || flags_.has("G1HeapRegionSize"));
  if (config_.collector == CollectorKind::G1 && may_have_large_regions) padding = 512 * mib;
  return (number("ObjectAlignmentInBytes", 8, 8, 256) << 32) - padding;
}

uint64_t Ergonomics::default_max_heap() {
  constexpr uint64_t small_heap = 130'862'280;
  uint64_t heap = share_of_memory("Min", 50);
  if (heap >= small_heap) heap = std::max(share_of_memory("Max", 25), small_heap);
  if (uint64_t limit = number("ErgoHeapSizeLimit", 0); limit != 0) heap = std::min(heap, limit);
  // A heap that HotSpot sizes leaves room below itself, so that references need no base.
  uint64_t most = most_with_compressed_references();
  if (uint64_t base = std::max(number("HeapBaseMinAddress", 0), 2 * gib); base + small_heap < most)
    most -= base;
  if (heap > most && follows_memory() && !flags_.has("UseCompressedOops"))
    config_.compresses_references = false;
  return config_.compresses_references ? std::min(heap, most) : heap;
}

void Ergonomics::size_heap() {
  constexpr uint64_t least_old = 5'452'592, least_young = 1'363'144;
  uint64_t initial = number("InitialHeapSize", 0), least = number("MinHeapSize", 0);
  uint64_t max = number("MaxHeapSize", std::max(initial, least));
  config_.compresses_references = flags_.enabled("UseCompressedOops", true) &&
                                  config_.collector != CollectorKind::Z &&
                                  max <= most_with_compressed_references();
  if (!flags_.has("MaxHeapSize")) max = std::max(max, default_max_heap());
  if (max < heap_alignment) refuse("-Xmx is too small: the JVM needs 2m or more");
  if (std::max(initial, least) > max) refuse("-Xms is larger than -Xmx");
  if (initial == 0) {
    least = std::max(least, least_old + number("NewSize", least_young));
    initial = std::min(max, std::max(share_of_memory("Initial", 1.5625), least));
  }
  config_.max_heap = alignTo(std::max(max, heap_alignment), heap_alignment);
  config_.initial_heap = std::clamp(alignTo(initial, heap_alignment), heap_alignment, config_.max_heap);
}

void Ergonomics::size_regions() {
  HeapConfig& c = config_;
  uint64_t largest = machine_.jdk >= 18 ? 512 * mib : 32 * mib;
  uint64_t region = number("G1HeapRegionSize", 0, 0, largest);
  if (region == 0 && machine_.jdk < 15) {
    region = std::min(std::bit_floor((c.initial_heap + c.max_heap) / 2 / 2048), 32 * mib);
  } else if (region == 0) {
    region = std::min(c.max_heap / 2048, 32 * mib);
  }
  c.alignment = std::max(std::bit_ceil(region), mib);
  c.max_heap = alignTo(c.max_heap, c.alignment);
  c.initial_heap = alignTo(c.initial_heap, c.alignment);
  c.g1_min_young_percent = number("G1NewSizePercent", c.g1_min_young_percent, 0, 100);
  c.g1_max_young_percent = number("G1MaxNewSizePercent", c.g1_max_young_percent, 0, 100);
  auto regions = [&](StringRef name) {
    return flags_.has(name) ? std::clamp(alignDown(number(name, 0), c.alignment), c.alignment, c.max_heap)
                            : 0;
  };
  c.initial_young = regions("NewSize");
  c.max_young = regions("MaxNewSize");
  if (flags_.has("NewRatio") && c.initial_young == 0 && c.max_young == 0) {
    c.g1_min_young_percent = c.g1_max_young_percent = 100.0 / static_cast<double>(c.new_ratio + 1);
  }
}

void Ergonomics::size_generations() {
  HeapConfig& c = config_;
  c.alignment = c.collector == CollectorKind::Serial ? 64 * kib : 512 * kib;
  auto young_of = [&](uint64_t wanted, uint64_t heap) {
    return std::clamp(alignDown(wanted, c.alignment), 3 * c.alignment, heap - c.alignment);
  };
  uint64_t given = number("NewSize", 0);
  c.max_young = young_of(std::max(given, number("MaxNewSize", c.max_heap / (c.new_ratio + 1))), c.max_heap);
  c.initial_young =
      std::min(c.max_young, young_of(given ? given : c.initial_heap / (c.new_ratio + 1), c.initial_heap));
  if (c.initial_heap == c.max_heap) c.initial_young = c.max_young = given ? c.initial_young : c.max_young;
}

}  // namespace

StringRef name_of(CollectorKind collector) { return collectors[static_cast<std::size_t>(collector)].name; }

Geometry HeapConfig::geometry_of(uint64_t young) const {
  if (collector == CollectorKind::G1) {
    uint64_t survivor = llvm::divideCeil(young / alignment, survivor_divisor) * alignment;
    return {young - survivor, survivor, max_heap - young};
  }
  uint64_t survivor = std::max(alignDown(young / survivor_divisor, alignment), alignment);
  return {young - 2 * survivor, survivor, max_heap - max_young};
}

Geometry HeapConfig::geometry() const {
  return geometry_of(collector == CollectorKind::G1 ? g1_young_bounds(max_heap).second : max_young);
}

std::pair<uint64_t, uint64_t> HeapConfig::g1_young_bounds(uint64_t heap) const {
  auto share = [&](double percent) {
    return std::max(alignment, alignDown(static_cast<uint64_t>(heap * percent / 100), alignment));
  };
  uint64_t least = initial_young != 0 ? initial_young : share(g1_min_young_percent);
  if (max_young != 0 && initial_young == 0) return {std::min(least, max_young), max_young};
  return {least, std::max(least, max_young != 0 ? max_young : share(g1_max_young_percent))};
}

llvm::Expected<HeapConfig> configure_heap(const JvmFlags& flags, const Machine& machine) {
  Ergonomics ergonomics(flags, machine);
  HeapConfig config = ergonomics.configure();
  if (!ergonomics.fault().empty()) return make_error(ergonomics.fault());
  return config;
}

bool compresses_references(const JvmFlags& flags, unsigned jdk) {
  return Ergonomics(flags, {.memory = 16 * gib, .processors = 2, .jdk = jdk})
      .configure()
      .compresses_references;
}

}  // namespace jescape::alloc_model
