#include "analysis/leaks.h"

#include <algorithm>

#include "analysis/environment.h"

namespace jescape::analysis {
namespace {

std::uint32_t rank_of(Reason reason) {
  if (reason == Reason::Budget) return 3;
  if (reason == Reason::SharedObject) return 2;
  return is_limit_of_sight(reason) ? 1 : 0;
}

}  // namespace

Leaks::Leaks(const Solution& solution, Verdict level, bool is_needed)
    : solution_(solution), leaks_(solution.graph.node_count()) {
  if (!is_needed) return;
  seed(level);
  while (!queue_.empty()) {
    std::pop_heap(queue_.begin(), queue_.end(), std::greater<>());
    const auto [cost, node] = queue_.pop_back_val();
    if (cost == leaks_[node].cost) spread(node);
  }
}

void Leaks::seed(Verdict level) {
  const Graph& graph = solution_.graph;
  const bool is_global = level == Verdict::GlobalEscape;
  for (NodeId id = 0; id < graph.node_count(); ++id) {
    const Node& node = graph[id];
    if (is_global ? node.kind != Node::Kind::Shared || node.parent != none
                  : node.kind != Node::Kind::Parameter)
      continue;
    const Reason reason = !is_global         ? Reason::Argument
                          : node.static_root ? Reason::StaticField
                                             : Reason::SharedObject;
    offer(id, {rank_of(reason) * rank_cost + 1, reason});
  }
  for (const auto [index, sink] : llvm::enumerate(solution_.sinks)) {
    if ((sink.kind == Step::Kind::Escaped) != is_global) continue;
    const std::uint32_t cost =
        (sink.cold ? cold_cost : 0) + rank_of(sink.reason) * rank_cost + solution_.distance(sink.op);
    for (const NodeId node : graph.nodes_of(sink.var)) {
      if (graph[node].kind != Node::Kind::Shared)
        offer(node, {cost, sink.reason, static_cast<std::uint32_t>(index)});
    }
  }
}

void Leaks::offer(NodeId node, const Leak& leak) {
  if (leak.cost >= leaks_[node].cost) return;
  leaks_[node] = leak;
  if (solution_.graph[node].stores.size() + solution_.graph[node].children.size() == 0) return;
  queue_.emplace_back(leak.cost, node);
  std::push_heap(queue_.begin(), queue_.end(), std::greater<>());
}

void Leaks::spread(NodeId holder) {
  const Graph& graph = solution_.graph;
  const Leak from = leaks_[holder];
  for (const Node::Child& child : graph[holder].children.items()) {
    offer(child.node, {.cost = from.cost, .reason = from.reason, .holder = holder});
  }
  for (const std::uint32_t index : graph[holder].stores.items()) {
    const Store& store = graph.stores()[index];
    const std::uint32_t length = from.cost % rank_cost;
    const std::uint32_t longer = std::min(length + solution_.distance(store.op), rank_cost - 2);
    const std::uint32_t cost = (from.cost - length + longer) | (store.cold ? cold_cost : 0);
    for (const NodeId node : graph.nodes_of(store.value)) {
      if (graph[node].kind == Node::Kind::Shared) continue;
      offer(node, {.cost = cost, .reason = from.reason, .store = index, .holder = holder});
    }
  }
}

const Trace* Leaks::trace(NodeId node) {
  llvm::SmallVector<NodeId, 8> chain;
  for (NodeId at = node; at != none && !leaks_[at].trace; at = leaks_[at].holder) chain.push_back(at);
  for (const NodeId at : llvm::reverse(chain)) {
    Leak& leak = leaks_[at];
    leak.trace = join_traces(solution_.environment.arena, Trace::Kind::Holder, own_trace(at),
                             leak.holder == none ? nullptr : leaks_[leak.holder].trace);
  }
  return leaks_[node].trace;
}

const Trace* Leaks::own_trace(NodeId id) const {
  const Leak& leak = leaks_[id];
  if (leak.sink != none) return solution_.trace_of(solution_.sinks[leak.sink], id);
  if (leak.store != none) return solution_.trace_of(solution_.graph.stores()[leak.store], id);
  if (leak.holder != none) return nullptr;
  const Node& node = solution_.graph[id];
  const bool is_parameter = node.kind == Node::Kind::Parameter;
  // It has no place of its own: `path_of` puts it at the step before.
  return make_trace(solution_.environment.arena,
                    {.kind = is_parameter ? Step::Kind::HeldByArgument : Step::Kind::Escaped,
                     .reason = leak.reason,
                     .parameter = is_parameter ? static_cast<std::int32_t>(node.index) : -1,
                     .field = node.static_root});
}

bool Leaks::travels_in_holder(NodeId node) const {
  const Leak& leak = leaks_[node];
  if (leak.sink == none && leak.store == none) return false;
  const OpId op = leak.sink != none ? solution_.sinks[leak.sink].op : solution_.graph.stores()[leak.store].op;
  const Flow& root = solution_.root_flow(op);
  const Instance& method = solution_.instances.front();
  return root.kind == Flow::Kind::Call && llvm::none_of(root.call->arguments, [&](Var argument) {
           return solution_.graph.holds(method[argument], node);
         });
}

}  // namespace jescape::analysis
