// Which nodes of a graph lead, by stores, to some others.
#pragma once

#include "analysis/solver/graph.h"

namespace jescape::analysis {

class Holders {
 public:
  /// The nodes of `held` count among their own holders.
  Holders(const Graph& graph, Var held);

  bool are_in(Var var) const;

 private:
  const Graph& graph_;
  IdVector<NodeId, bool, 256> is_holder_;
};

}  // namespace jescape::analysis
