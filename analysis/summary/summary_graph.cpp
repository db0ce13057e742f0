#include "analysis/summary/summary_graph.h"

#include <llvm/ADT/SetVector.h>

namespace jescape::analysis {

SummaryGraph::SummaryGraph(const Solution& solved, const Leaks& found)
    : solution(solved),
      leaks(found),
      marks(solved.graph.node_count()),
      has_call_(solved.deferred.size()),
      visits_(marks.size()) {
  const Graph& graph = solution.graph;
  for (const NodeId node : marks.ids()) {
    marks[node].gone = graph[node].kind == Node::Kind::Shared || leaks.is_warm(node);
  }
  find_escapes();
  for (const Sink& sink : solution.sinks) {
    if (sink.kind != Step::Kind::Returned) continue;
    for (const NodeId node : graph.nodes_of(sink.var)) {
      if (marks[node].returned) continue;
      marks[returned.emplace_back(node)].returned = true;
      // The caller has a site for a fresh result, whether it has escaped or not.
      if (graph[node].kind == Node::Kind::Fresh) marks[node].kept |= marks[node].gone;
      keep(node);
    }
  }
  for (const NodeId node : marks.ids()) {
    if (graph[node].is_external() && !marks[node].gone) collect_stores(node);
  }
  keep_calls();
  keep_contents();
  keep_exceptions();
  while (keep_bases() || keep_calls()) keep_contents();

  for (const Edge& store : stores) {
    const Node& value = graph[store.value];
    marks[store.value].fills_result |=
        marks[store.base].returned && graph[store.base].kind == Node::Kind::Fresh &&
        value.kind == Node::Kind::Fresh && value.type->is_array() && !marks[store.value].returned;
  }
  for (const NodeId node : marks.ids()) {
    if (!marks[node].kept) continue;
    marks[node].escapes |= graph[node].kind == Node::Kind::Fresh && leaks.reaches(node);
    if (marks[node].gone) continue;
    for (const Node::Child& child : graph[node].children.items()) {
      if (marks[child.node].kept) loads.push_back({node, child.field, child.node});
    }
  }
}

/// The escape of a Loaded node follows from that of its bases, if they all have escaped as much.
void SummaryGraph::find_escapes() {
  const Graph& graph = solution.graph;
  for (const NodeId node : marks.ids()) {
    if (graph[node].is_external() && graph[node].kind != Node::Kind::Loaded)
      marks[node].escapes = leaks.reaches(node);
    for (const Node::Child& child : graph[node].children.items()) {
      if (marks[node].gone) {
        marks[child.node].has_gone_base = true;
      } else if (graph[child.node].kind == Node::Kind::Loaded && leaks.reaches(child.node)) {
        marks[child.node].escapes |= marks[child.node].gone || !leaks.reaches(node);
      }
    }
  }
  for (const NodeId node : marks.ids()) {
    // Whether a call is kept decides about its result.
    marks[node].kept = marks[node].escapes && graph[node].kind != Node::Kind::Result;
  }
}

void SummaryGraph::keep(NodeId node) {
  if (marks[node].kept || (marks[node].gone && solution.graph[node].kind != Node::Kind::Parameter)) return;
  marks[node].kept = true;
  if (solution.graph[node].kind == Node::Kind::Fresh) unvisited_.push_back(node);
}

/// Each edge once, by a store that needs no throw if there is one.
void SummaryGraph::collect_stores(NodeId base) {
  const Graph& graph = solution.graph;
  const auto indices = graph[base].stores.items();
  llvm::SmallVector<const Field*, 8> fields;
  for (const std::uint32_t index : indices) {
    if (!llvm::is_contained(fields, graph.stores()[index].field))
      fields.push_back(graph.stores()[index].field);
  }
  for (const Field* field : fields) {
    ++visit_;
    for (const bool cold : {false, true}) {
      // Where the base escapes, the value's own escape says all that such a store would.
      if (cold && leaks.reaches(base)) break;
      for (const std::uint32_t index : indices) {
        const Store& store = graph.stores()[index];
        if (store.field != field || store.cold != cold) continue;
        for (const NodeId value : graph.nodes_of(store.value)) {
          if (std::exchange(visits_[value], visit_) == visit_) continue;
          stores.push_back({base, field, value, index});
          keep(base);
          keep(value);
        }
      }
    }
  }
}

void SummaryGraph::keep_contents() {
  while (!unvisited_.empty()) collect_stores(unvisited_.pop_back_val());
}

/// Every handler expects an unknown exception, so one that carries nothing of the caller's is left out.
void SummaryGraph::keep_exceptions() {
  for (const auto [index, sink] : llvm::enumerate(solution.sinks)) {
    if (sink.kind != Step::Kind::Thrown) continue;
    for (const NodeId node : solution.graph.nodes_of(sink.var)) {
      if (!leads_to_kept(node)) continue;
      thrown.emplace_back(node, index);
      keep(node);
    }
  }
  keep_contents();
}

bool SummaryGraph::leads_to_kept(NodeId exception) const {
  const Graph& graph = solution.graph;
  llvm::SmallSetVector<NodeId, 8> reached;
  reached.insert(exception);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const NodeId node = reached[next];
    if (marks[node].gone) continue;
    if (marks[node].kept || graph[node].is_external()) return true;
    for (const std::uint32_t index : graph[node].stores.items()) {
      const auto values = graph.nodes_of(graph.stores()[index].value);
      reached.insert(values.begin(), values.end());
    }
  }
  return false;
}

/// A call on escaped objects alone matters only for a result that is used. True if it kept more.
bool SummaryGraph::keep_calls() {
  const std::size_t before = calls.size();
  const auto is_tracked = [&](Var argument) {
    return llvm::any_of(solution.graph.nodes_of(argument), [&](NodeId node) { return !marks[node].gone; });
  };
  const auto is_used = [&](NodeId result) { return result != none && marks[result].kept; };
  for (const auto [index, call] : llvm::enumerate(solution.deferred)) {
    if (has_call_[index]) continue;
    if (llvm::none_of(call.arguments, is_tracked) && !is_used(call.result) && !is_used(call.thrown)) continue;
    has_call_[index] = true;
    calls.push_back(&call);
    for (const Var argument : call.arguments) {
      for (const NodeId node : solution.graph.nodes_of(argument)) keep(node);
    }
    for (const NodeId result : {call.result, call.thrown}) {
      if (result != none) marks[result].kept |= marks[result].escapes;
    }
  }
  return calls.size() > before;
}

/// The caller finds the objects of a Loaded node by its loads. True if it kept more.
bool SummaryGraph::keep_bases() {
  bool changed = false;
  for (const NodeId node : llvm::reverse(marks.ids())) {
    if (marks[node].kept || marks[node].gone) continue;
    const auto is_kept = [&](const Node::Child& child) { return marks[child.node].kept; };
    if (llvm::none_of(solution.graph[node].children.items(), is_kept)) continue;
    keep(node);
    changed = true;
  }
  return changed;
}

}  // namespace jescape::analysis
