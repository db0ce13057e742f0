// What a program allocates over time, and when it dies: the input of the simulation.
//
// Invariant: times are seconds of the program's own work, so they hold under any heap. No object dies
// before it is born.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <limits>
#include <vector>

namespace jescape::alloc_model {

/// The first scenario in which an object is not on the heap.
enum class Removal : std::uint8_t {
  ScalarReplacement,  ///< `hotspot`.
  StackAllocation,    ///< `ideal`.
  Never,
};
/// `replaced`, `stack`, `heap`.
llvm::StringRef name_of(Removal removal);

inline constexpr double never = std::numeric_limits<double>::infinity();

struct Period {
  double from = 0;
  double to = 0;

  double length() const { return to - from; }
  /// The time at that fraction of the period.
  double at(double fraction) const { return from == never ? never : from + fraction * length(); }
  bool operator==(const Period&) const = default;
};

inline constexpr Period immortal = {never, never};

/// Objects that are born at an even rate and die at an even rate, in the order of their birth.
struct Batch {
  Period born;
  Period dies;
  double bytes = 0;
  /// 0 for small objects of any size.
  double object_bytes = 0;
  Removal removal = Removal::Never;
  /// G1 frees it only after a marking if it is humongous, as it does all but primitive arrays.
  bool needs_marking = false;
  /// Alive when the load begins: it starts in the old generation, and counts as no allocation.
  bool is_resident = false;
};

struct Threads {
  /// Each has a TLAB, and must reach a safepoint. Blocked threads are in a safe region, and count for
  /// nothing.
  double running = 1;
  /// A counted `int` loop that keeps one of them busy: how long one run of it takes, and its turns.
  double loop_seconds = 0;
  double loop_turns = 1;
};

/// How many times as long as is typical a program's pauses take on its machine.
struct PauseScale {
  double young = 1;
  double full = 1;
  /// Measured, and not assumed.
  bool is_calibrated = false;
};

/// Objects of one kind that stay alive for a while, with sizes that are spread evenly.
struct KeptSizes {
  double least = 0;
  double most = 0;
  /// The most that is alive at once.
  double live_bytes = 0;
};

struct Load {
  double seconds = 0;
  std::vector<Batch> batches;
  Threads threads;
  /// Pairs of lock and unlock: those that C2 elides, and the others.
  double elidable_locks = 0;
  double other_locks = 0;
  PauseScale pause_scale = {};
  /// Empty for a recording, whose figures of the heap include what is lost between objects.
  std::vector<KeptSizes> kept_sizes = {};
};

}  // namespace jescape::alloc_model
