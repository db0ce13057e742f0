// What one simulated run did.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <vector>

namespace jescape::alloc_model {

/// Bytes in use. On G1, `old` includes the humongous regions.
struct Occupancy {
  double eden = 0;
  double survivor = 0;
  double old = 0;

  double total() const { return eden + survivor + old; }
};

enum class CollectionKind : std::uint8_t {
  Young,
  Mixed,  ///< G1: a young collection that takes some old regions too.
  Full,
  Abandoned,  ///< Serial: a young collection that was given up for a full one.
};

/// `young`, `mixed`, `full`, `abandoned`.
llvm::StringRef name_of(CollectionKind kind);

struct Collection {
  /// On the clock of the load, which stands still during simulated pauses.
  double seconds = 0;
  CollectionKind kind = CollectionKind::Young;
  /// A stable code: `eden-full`, `promotion-guarantee`.
  llvm::StringRef cause;
  Occupancy before;
  Occupancy after;
  double promoted_bytes = 0;
  /// For the next collection.
  unsigned tenuring_threshold = 0;
  /// The time to reach the safepoint, which is part of `pause_ms`.
  double safepoint_ms = 0;
  double pause_ms = 0;
};

struct RunTotals {
  /// Without TLAB waste. It ends where the run ends, which is early if it ran out of memory.
  double allocated_bytes = 0;
  /// Mixed ones included, abandoned ones not.
  std::uint64_t young_collections = 0;
  std::uint64_t mixed_collections = 0;
  std::uint64_t abandoned_collections = 0;
  std::uint64_t full_collections = 0;
  /// Copied to the old generation by young collections.
  double promoted_bytes = 0;
  /// Born outside the young generation: large and humongous objects.
  double pretenured_bytes = 0;
  double tlab_refills = 0;
  double tlab_waste_bytes = 0;
  double lock_operations = 0;
  double lock_ms = 0;
  double pause_ms = 0;
  double longest_pause_ms = 0;
  bool out_of_memory = false;
};

struct TimelinePoint {
  double seconds = 0;
  Occupancy used;
};

struct HeapRun {
  RunTotals totals;
  std::vector<Collection> log;
  TimelinePoint start;
  TimelinePoint end;

  /// The start, two points for each collection, and the end. Occupancy is linear between points.
  std::vector<TimelinePoint> timeline() const;
};

}  // namespace jescape::alloc_model
