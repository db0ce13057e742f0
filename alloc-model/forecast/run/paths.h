// Copies and joins paths, and recycles their memory.
#pragma once

#include <cstring>

#include "alloc-model/forecast/run/budget.h"

namespace jescape::alloc_model::forecasting {

/// Joining, or copying, this many cells counts as a step.
inline constexpr std::size_t joined_cells_per_step = 16, copied_cells_per_step = 32;

/// Calls `visit(index)` for the cells that both have, but for those that are the same bit for bit, as most
/// are.
template <typename Visit>
void for_each_difference(Values left, Values right, Visit&& visit) {
  constexpr std::size_t stride = 16;
  const auto differ = [&](std::size_t first, std::size_t count) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs a visit.
    return std::memcmp(&left[first], &right[first], count * sizeof(Value)) != 0;
  };
  const std::size_t size = std::min(left.size(), right.size());
  for (std::size_t first = 0; first < size; first += stride) {
    const std::size_t end = std::min(first + stride, size);
    if (!differ(first, end - first)) continue;
    for (std::size_t index = first; index < end; ++index)
      if (differ(index, 1)) visit(index);
  }
}

class Paths {
 public:
  Paths(Trace& trace, Lattice& lattice, Budget& budget) : trace_(trace), lattice_(lattice), budget_(budget) {}

  void copy(Path& into, const Path& from);
  /// These end `from`.
  void move(Path& into, Path& from);
  void merge(Path& into, Path& from);
  void merge(Outcome& into, Path& from, const Value& value);
  void release(Path& path);

 private:
  Trace& trace_;
  Lattice& lattice_;
  Budget& budget_;
  /// The memory of paths that have ended. Were it left with their blocks, a long method would hold it all.
  std::vector<std::vector<Value>> spare_cells_;
};

}  // namespace jescape::alloc_model::forecasting
