// The best path by which each node of a solved graph gets out of the method.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "analysis/solver/solution.h"

namespace jescape::analysis {

/// Of two paths the better is the one that needs no throw, then the one that has no guess and ends in a
/// flow rather than at a limit of sight, then the shorter.
class Leaks {
 public:
  /// `level` is GlobalEscape or ArgEscape, and picks the ways out that count.
  /// Unless it `is_needed`, nothing is searched and no node is reached.
  Leaks(const Solution& solution, Verdict level, bool is_needed = true);

  bool reaches(NodeId node) const { return leaks_[node].cost != none; }
  /// It gets out on a path that does not end in a throw.
  bool is_warm(NodeId node) const { return leaks_[node].cost < cold_cost; }
  /// The node must be reached.
  Reason reason(NodeId node) const { return leaks_[node].reason; }
  const Trace* trace(NodeId node);
  /// If its path starts with a call that gets it only inside an argument: the store that put it there.
  const Store* store_before(NodeId node) const;

 private:
  static constexpr std::uint32_t cold_cost = 1U << 31;
  static constexpr std::uint32_t rank_cost = 1U << 28;

  struct Leak {
    std::uint32_t cost = none;
    Reason reason = Reason::None;
    /// The first step is this sink, or this store into `holder`, or a load from `holder`; else the node is a
    /// way out.
    std::uint32_t sink = none;
    std::uint32_t store = none;
    NodeId holder = none;
    const Trace* trace = nullptr;
  };

  void seed(Verdict level);
  void offer(NodeId node, const Leak& leak);
  void spread(NodeId holder);
  const Trace* own_trace(NodeId node) const;

  const Solution& solution_;
  IdVector<NodeId, Leak, 32> leaks_;
  /// A heap of costs and nodes.
  llvm::SmallVector<std::pair<std::uint32_t, NodeId>, 32> queue_;
};

}  // namespace jescape::analysis
