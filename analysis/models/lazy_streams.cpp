#include "analysis/models/lazy_streams.h"

#include <llvm/ADT/SetVector.h>

#include "analysis/models/compiler.h"

namespace jescape::analysis {
namespace {

bool is_local(const Node& node) { return node.state == Node::State::Local; }

bool leads_to_stream(const Graph& graph, NodeId root) {
  llvm::SmallSetVector<NodeId, 8> reached;
  reached.insert(root);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Node& node = graph[reached[next]];
    if (node.stand_in) return true;
    for (const Node::Cell& cell : node.cells.items()) {
      const auto contents = graph.nodes_of(cell.var);
      reached.insert(contents.begin(), contents.end());
    }
  }
  return false;
}

}  // namespace

bool has_streams(const Graph& graph) {
  return llvm::any_of(graph.node_ids(), [&](NodeId node) { return graph[node].stand_in; });
}

bool expose_what_streams_read(Solution& solution) {
  Graph& graph = solution.graph;
  if (!has_streams(graph)) return false;
  llvm::SmallVector<NodeId, 8> writable;
  for (const Sink& sink : solution.sinks) {
    if (sink.kind == Step::Kind::Escaped) continue;
    for (const NodeId outcome : graph.nodes_of(sink.var)) {
      if (graph[outcome].stand_in) {
        for (const Node::Cell& cell : graph[outcome].cells.items()) {
          if (cell.field == &stream_items() || cell.field == &any_field)
            llvm::append_range(writable, graph.nodes_of(cell.var));
        }
      } else if (is_local(graph[outcome]) && leads_to_stream(graph, outcome)) {
        writable.push_back(outcome);
      }
    }
  }
  llvm::erase_if(writable, [&](NodeId node) { return !is_local(graph[node]); });
  if (writable.empty()) return false;
  const Var exposed = graph.new_vars();
  for (const NodeId node : writable) graph.add(exposed, node);
  graph.raise(exposed, Node::State::Exposed);
  return true;
}

void add_made_by_streams(const Solution& solution, ir::ValueId call, llvm::SmallVectorImpl<NodeId>& nodes) {
  const Graph& graph = solution.graph;
  const auto gives_stream = [&](ir::ValueId operand) {
    return llvm::any_of(graph.nodes_of(solution.var_of(operand)),
                        [&](NodeId node) { return leads_to_stream(graph, node); });
  };
  if (!has_streams(graph) || llvm::none_of(solution.body().function->operands(call), gives_stream)) return;
  for (const Made& made : solution.made) {
    if (!solution.is_own(made.op) && !graph[made.node].stand_in &&
        graph.holds(solution.var_of(call), made.node) && !llvm::is_contained(nodes, made.node)) {
      nodes.push_back(made.node);
    }
  }
}

}  // namespace jescape::analysis
