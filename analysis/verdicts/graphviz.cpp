#include "analysis/verdicts/graphviz.h"

#include <fmt/core.h>

#include <set>

#include "analysis/paths/leaks.h"
#include "classfile/attributes.h"
#include "classfile/names.h"

namespace jescape::analysis {
namespace {

/// Boost's writer leaves backslashes and control characters as they are, and class files may hold both.
std::string quoted(llvm::StringRef text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return result + '"';
}

std::string field_label(const Field& field) {
  return field.owner ? classfile::to_utf8(field.name) : &field == &array_elements ? "[]" : "*";
}

std::string node_label(const Solution& solution, NodeId id) {
  const Node& node = solution.graph[id];
  const Method& method = *solution.body().method;
  const std::string type = classfile::simple_name(*node.type);
  if (node.kind == Node::Kind::Parameter) {
    const llvm::StringRef name = classfile::parameter_name(method, node.index);
    return name.empty() ? fmt::format("{} parameter {}", type, node.index)
                        : type + " " + classfile::to_utf8(name);
  }
  if (node.static_root) return type + " from " + classfile::qualified_name(*node.static_root);
  if (node.kind != Node::Kind::Fresh) return (node.kind == Node::Kind::Shared ? "shared " : "loaded ") + type;
  const OpId op = llvm::find_if(solution.made, [&](const Made& made) { return made.node == id; })->op;
  const Place place{&method, (*solution.body().function)[solution.root_flow(op).value].bci};
  const auto line = classfile::line_of(place);
  return fmt::format("new {}{} at {} {}", type, solution.ops[op].instance == 0 ? "" : " in the call",
                     line ? "line" : "offset", line.value_or(place.bci));
}

}  // namespace

void write_graphviz(const Solution& solution, llvm::raw_ostream& out) {
  const Graph& graph = solution.graph;
  const Leaks global(solution, Verdict::GlobalEscape);
  const Leaks argument(solution, Verdict::ArgEscape);
  std::set<std::string> edges;
  const auto add_edge = [&](const std::string& from, NodeId to, const std::string& label,
                            llvm::StringRef style) {
    edges.insert(fmt::format("  {} -> n{} [label={}, style={}];\n", from, to, quoted(label), style.str()));
  };
  out << "digraph " << quoted(classfile::qualified_name(*solution.body().method)) << " {\n"
      << "  rankdir=LR;\n  node [shape=box, style=filled];\n";
  for (NodeId id = 0; id < graph.node_count(); ++id) {
    const Node& node = graph[id];
    const Verdict verdict = solution.exhausted || global.reaches(id) ? Verdict::GlobalEscape
                            : argument.reaches(id)                   ? Verdict::ArgEscape
                                                                     : Verdict::NoEscape;
    const bool is_fresh = node.kind == Node::Kind::Fresh;
    const char* const colours[] = {"palegreen", "khaki", "lightpink"};
    const std::string name = fmt::format("n{}", id);
    out << "  " << name
        << " [label=" << quoted(node_label(solution, id) + (is_fresh ? ": " + name_of(verdict).str() : ""))
        << ", fillcolor=" << (is_fresh ? colours[static_cast<int>(verdict)] : "white") << "];\n";
    for (const Node::Child& child : node.children.items())
      add_edge(name, child.node, field_label(*child.field), "dashed");
    for (const std::uint32_t index : node.stores.items()) {
      const Store& store = graph.stores()[index];
      for (const NodeId value : graph.nodes_of(store.value))
        add_edge(name, value, field_label(*store.field), "solid");
    }
  }
  for (const Sink& sink : solution.sinks) {
    for (const NodeId node : graph.nodes_of(sink.var)) {
      if (graph[node].kind != Node::Kind::Shared) add_edge(quoted(name_of(sink.reason)), node, "", "bold");
    }
  }
  for (const std::string& edge : edges) out << edge;
  out << "}\n";
}

}  // namespace jescape::analysis
