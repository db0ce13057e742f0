#include "analysis/paths/leaks.h"

#include <llvm/ADT/SetVector.h>

#include <algorithm>

#include "analysis/environment.h"

namespace jescape::analysis {
namespace {

constexpr std::size_t max_holders_searched = 32;

std::uint32_t rank_of(Reason reason, bool is_guess = false) {
  if (reason == Reason::Budget) return 3;
  if (reason == Reason::SharedObject) return 2;
  return is_limit_of_sight(reason) || is_guess ? 1 : 0;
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
  for (const NodeId id : graph.node_ids()) {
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
    const std::uint32_t cost = (sink.cold ? cold_cost : 0) +
                               rank_of(sink.reason, solution_.is_guess(sink.op)) * rank_cost +
                               solution_.distance(sink.op);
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
    const std::uint32_t rank =
        std::max(from.cost % cold_cost / rank_cost, rank_of(from.reason, solution_.is_guess(store.op)));
    const std::uint32_t cost =
        (store.cold || from.cost >= cold_cost ? cold_cost : 0) + rank * rank_cost + longer;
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
  if (leak.holder != none) {
    // One step tells of a whole chain of loads, and none is needed where the path ends at its top.
    const Leak& above = leaks_[leak.holder];
    if (above.sink == none && above.store == none) return nullptr;
    return make_trace(solution_.environment.arena,
                      {.kind = Step::Kind::Held, .holder = solution_.graph[leak.holder].type});
  }
  const Node& node = solution_.graph[id];
  const bool is_parameter = node.kind == Node::Kind::Parameter;
  // It has no place of its own: `path_of` puts it at the step before.
  return make_trace(solution_.environment.arena,
                    {.kind = is_parameter ? Step::Kind::HeldByArgument : Step::Kind::Escaped,
                     .reason = leak.reason,
                     .parameter = is_parameter ? static_cast<std::int32_t>(node.index) : -1,
                     .field = node.static_root});
}

const Store* Leaks::store_before(NodeId node) const {
  const Graph& graph = solution_.graph;
  const Leak& leak = leaks_[node];
  if (leak.sink == none && leak.store == none) return nullptr;
  const OpId op = leak.sink != none ? solution_.sinks[leak.sink].op : graph.stores()[leak.store].op;
  const Flow& root = solution_.root_flow(op);
  if (root.kind != Flow::Kind::Call) return nullptr;
  llvm::SmallSetVector<NodeId, 16> holders;
  for (const Var argument : root.call->arguments) {
    const auto nodes = graph.nodes_of(solution_.instances.front()[argument]);
    holders.insert(nodes.begin(), nodes.end());
  }
  if (holders.contains(node)) return nullptr;
  for (std::size_t next = 0; next < std::min(holders.size(), max_holders_searched); ++next) {
    for (const Node::Child& child : graph[holders[next]].children.items()) holders.insert(child.node);
    for (const std::uint32_t index : graph[holders[next]].stores.items()) {
      const Store& store = graph.stores()[index];
      if (solution_.root_of(store.op) == solution_.root_of(op)) continue;
      if (graph.holds(store.value, node) && !solution_.is_guess(store.op)) return &store;
      const auto values = graph.nodes_of(store.value);
      holders.insert(values.begin(), values.end());
    }
  }
  return nullptr;
}

}  // namespace jescape::analysis
