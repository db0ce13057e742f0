#include "analysis/solver/holders.h"

namespace jescape::analysis {

void Holders::update() {
  nodes_.resize(graph_.node_count());
  stores_.resize(graph_.stores().size());
  for (const NodeId node : graph_.nodes_of(held_)) add(node);
  for (const NodeId node : graph_.node_ids()) read_new_edges(node);
  for (auto [state, store] : llvm::zip_equal(stores_, graph_.stores())) {
    const auto values = graph_.nodes_of(store.value);
    const auto unseen = values.drop_front(std::exchange(state.values_seen, values.size()));
    if (llvm::any_of(unseen, [&](NodeId node) { return nodes_[node].is_holder; })) add_bases(state);
  }
  while (!unvisited_.empty()) {
    llvm::SmallVector<NodeId, 16> found;
    while (!unvisited_.empty()) {
      found.push_back(unvisited_.pop_back_val());
      for (const NodeId base : nodes_[found.back()].bases) add(base);
    }
    for (auto [state, store] : llvm::zip_equal(stores_, graph_.stores())) {
      if (!state.stores_holder && has_any(store.value, found)) add_bases(state);
    }
  }
}

/// Goes through the shorter list, so it may also be true for a holder that is not among those.
bool Holders::has_any(Var var, llvm::ArrayRef<NodeId> holders) const {
  if (graph_.nodes_of(var).size() <= holders.size()) return are_in(var);
  return llvm::any_of(holders, [&](NodeId holder) { return graph_.holds(var, holder); });
}

void Holders::add(NodeId node) {
  if (graph_[node].kind != Node::Kind::Shared && !std::exchange(nodes_[node].is_holder, true))
    unvisited_.push_back(node);
}

void Holders::add_bases(StoreState& store) {
  if (std::exchange(store.stores_holder, true)) return;
  for (const NodeId base : store.bases) add(base);
}

void Holders::read_new_edges(NodeId id) {
  const Node& node = graph_[id];
  NodeState& state = nodes_[id];
  for (const std::uint32_t store :
       node.stores.items().drop_front(std::exchange(state.stores_seen, node.stores.size()))) {
    stores_[store].bases.push_back(id);
    if (stores_[store].stores_holder) add(id);
  }
  for (const Node::Child& child :
       node.children.items().drop_front(std::exchange(state.children_seen, node.children.size()))) {
    nodes_[child.node].bases.push_back(id);
    if (nodes_[child.node].is_holder) add(id);
  }
}

bool Holders::are_in(Var var) const {
  return llvm::any_of(graph_.nodes_of(var), [&](NodeId node) { return nodes_[node].is_holder; });
}

}  // namespace jescape::analysis
