#include "analysis/solver/holders.h"

namespace jescape::analysis {

Holders::Holders(const Graph& graph, Var held) : graph_(graph), is_holder_(graph.node_count()) {
  // A Shared node stands for objects of any origin, and so tells nothing of these.
  const auto is_tracked = [&](NodeId node) { return graph[node].kind != Node::Kind::Shared; };
  for (const NodeId node : graph.nodes_of(held)) is_holder_[node] = is_tracked(node);
  const auto stores_holder = [&](std::uint32_t store) { return are_in(graph.stores()[store].value); };
  const auto is_holder = [&](const Node::Child& child) { return is_holder_[child.node]; };
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const NodeId id : graph.node_ids()) {
      if (is_holder_[id] || !is_tracked(id)) continue;
      const Node& node = graph[id];
      is_holder_[id] =
          llvm::any_of(node.stores.items(), stores_holder) || llvm::any_of(node.children.items(), is_holder);
      has_grown |= is_holder_[id];
    }
  }
}

bool Holders::are_in(Var var) const {
  return llvm::any_of(graph_.nodes_of(var), [&](NodeId node) { return is_holder_[node]; });
}

}  // namespace jescape::analysis
