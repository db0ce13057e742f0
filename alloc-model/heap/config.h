// The heap that HotSpot builds from its flags.
//
// Invariant: a HeapConfig is one that the JVM would start with. Sizes are in bytes, aligned as the
// collector aligns them.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>

#include "alloc-model/jvm_flags.h"

namespace jescape::alloc_model {

inline constexpr std::uint64_t kib = 1024, mib = 1024 * kib, gib = 1024 * mib;

enum class CollectorKind : std::uint8_t { Serial, Parallel, G1, Z, Shenandoah, ConcMarkSweep, Epsilon };

/// `Serial`, `G1`, `ZGC`.
llvm::StringRef name_of(CollectorKind collector);
inline bool is_modelled(CollectorKind collector) { return collector <= CollectorKind::G1; }

/// What HotSpot's defaults depend on.
struct Machine {
  std::uint64_t memory = 0;
  unsigned processors = 0;
  /// The JDK's feature release.
  unsigned jdk = 17;
};

struct Geometry {
  std::uint64_t eden = 0;
  /// One of the two spaces; on G1, the limit.
  std::uint64_t survivor = 0;
  std::uint64_t old = 0;
};

struct HeapConfig {
  CollectorKind collector = CollectorKind::G1;
  std::uint64_t initial_heap = 0;
  std::uint64_t max_heap = 0;
  /// On G1 these bound the young generation where flags set them, and are 0 where not.
  std::uint64_t initial_young = 0;
  std::uint64_t max_young = 0;
  /// The unit of all sizes: a region on G1.
  std::uint64_t alignment = 0;
  std::uint64_t new_ratio = 2;
  /// A survivor is the young generation divided by this.
  std::uint64_t survivor_divisor = 10;
  /// The same for the largest survivor that Parallel's adaptive sizing may choose.
  std::uint64_t min_survivor_divisor = 3;
  std::uint64_t max_tenuring_threshold = 15;
  std::uint64_t target_survivor_percent = 50;
  /// 0 is off.
  std::uint64_t pretenure_threshold = 0;
  std::uint64_t tlab_waste_percent = 1;
  std::uint64_t gc_threads = 1;
  std::uint64_t pause_goal_ms = 200;
  std::uint64_t marking_percent = 45;
  double g1_min_young_percent = 5;
  double g1_max_young_percent = 60;
  bool compresses_references = true;
  bool use_tlab = true;
  /// Parallel resizes its spaces; G1 moves the occupancy at which it starts to mark.
  bool adaptive = true;
  /// G1 calls off a marking that a humongous object asked for, if it is no longer needed: JDK 16 and later.
  bool undoes_marking = true;
  /// G1 collects before eden is full if it might lack the room to copy later: JDK 17 to 19.
  bool collects_preventively = false;
  bool polls_in_counted_loops = false;
  bool biased_locking = false;

  /// The spaces of a young generation of that size, and the rest of the largest heap.
  Geometry geometry_of(std::uint64_t young) const;
  /// The spaces once the heap has grown to its limit.
  Geometry geometry() const;
  /// The least and the most that G1 gives to the young generation of a heap of that size.
  std::pair<std::uint64_t, std::uint64_t> g1_young_bounds(std::uint64_t heap) const;
};

/// Fails where the JVM would refuse to start.
llvm::Expected<HeapConfig> configure_heap(const JvmFlags& flags, const Machine& machine);

/// The same field of the heap, for flags that may have faults elsewhere. So that the answer is the same on
/// every machine, a share of the memory is taken to be a small heap unless `MaxRAM` gives the memory.
bool compresses_references(const JvmFlags& flags, unsigned jdk);

}  // namespace jescape::alloc_model
