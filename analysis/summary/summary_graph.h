// The part of a solved graph that a caller can notice.
#pragma once

#include "analysis/paths/leaks.h"

namespace jescape::analysis {

struct SummaryGraph {
  struct Edge {
    NodeId base;
    const Field* field;
    NodeId value;
    /// The index of a store; `none` for a load.
    std::uint32_t store = none;
  };
  struct Marks {
    /// It has escaped globally on a normal path, so Shared objects can stand in for it.
    bool gone : 1 = false;
    /// It needs a Var of its own.
    bool kept : 1 = false;
    /// The summary has to say that it escapes; nothing else implies it.
    bool escapes : 1 = false;
    bool returned : 1 = false;
    /// A fresh array in a fresh result, as in a string or a list. It shares the fate of that result, and
    /// so must not be merged with the buffers from which it was copied.
    bool fills_result : 1 = false;
    /// It is also read from a node that is gone, by a load that the summary leaves out.
    bool has_gone_base : 1 = false;
  };

  SummaryGraph(const Solution& solved, const Leaks& found);

  const Solution& solution;
  const Leaks& leaks;
  IdVector<NodeId, Marks, 32> marks;
  llvm::SmallVector<Edge, 16> loads;
  llvm::SmallVector<Edge, 16> stores;
  llvm::SmallVector<NodeId, 4> returned;
  /// With the index of the sink.
  llvm::SmallVector<std::pair<NodeId, std::uint32_t>, 2> thrown;
  llvm::SmallVector<const DeferredCall*, 4> calls;

 private:
  void find_escapes();
  void keep(NodeId node);
  void collect_stores(NodeId base);
  void keep_contents();
  void keep_exceptions();
  bool leads_to_kept(NodeId exception) const;
  bool keep_calls();
  bool keep_bases();

  llvm::SmallVector<NodeId, 16> unvisited_;
  llvm::SmallVector<bool, 16> has_call_;
  /// When each node was last seen as a stored value.
  IdVector<NodeId, std::uint32_t, 32> visits_;
  std::uint32_t visit_ = 0;
};

}  // namespace jescape::analysis
