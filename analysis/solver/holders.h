// Which nodes of a graph lead, by stores, to some others. Shared nodes stand for objects of any origin, and
// so are never among them.
#pragma once

#include "analysis/solver/graph.h"

namespace jescape::analysis {

class Holders {
 public:
  /// The nodes of `held` count among their own holders.
  Holders(const Graph& graph, Var held) : graph_(graph), held_(held) { update(); }

  /// Catches up with the graph, at a cost that depends mostly on what is new.
  void update();
  bool are_in(Var var) const;

 private:
  struct NodeState {
    bool is_holder = false;
    /// How many of the stores into it, and of the nodes that were read from it, have been seen.
    std::uint32_t stores_seen = 0;
    std::uint32_t children_seen = 0;
    /// The nodes that it was read from.
    llvm::SmallVector<NodeId, 1> bases;
  };
  struct StoreState {
    bool stores_holder = false;
    /// How many of the stored nodes have been seen.
    std::uint32_t values_seen = 0;
    llvm::SmallVector<NodeId, 2> bases;
  };

  bool has_any(Var var, llvm::ArrayRef<NodeId> holders) const;
  void add(NodeId node);
  void add_bases(StoreState& store);
  void read_new_edges(NodeId node);

  const Graph& graph_;
  Var held_;
  IdVector<NodeId, NodeState> nodes_;
  std::vector<StoreState> stores_;
  /// The holders whose own holders are still to be found.
  llvm::SmallVector<NodeId, 16> unvisited_;
};

}  // namespace jescape::analysis
