// Copies and joins paths, and recycles their memory.
#pragma once

#include "alloc-model/forecast/run/budget.h"

namespace jescape::alloc_model::forecasting {

/// Joining, or copying, this many cells counts as a step.
inline constexpr std::size_t joined_cells_per_step = 16, copied_cells_per_step = 32;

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
