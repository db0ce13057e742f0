#include "analysis/verdicts/graphviz.h"

#include <fmt/core.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <map>
#include <set>
#include <sstream>

#include "analysis/paths/leaks.h"
#include "classfile/attributes.h"
#include "classfile/names.h"

namespace jescape::analysis {
namespace {

/// Boost's own quoting leaves backslashes and control characters as they are, and class files may hold both.
std::string dot_string(llvm::StringRef text) {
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
  return fmt::format("new {}{} at {} {}", type, solution.is_own(op) ? "" : " in the call",
                     line ? "line" : "offset", line.value_or(place.bci));
}

/// Each vertex and edge carries its attributes.
using Picture = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, std::string, std::string>;

class Drawing {
 public:
  explicit Drawing(const Solution& solution)
      : solution_(solution), graph_(solution.graph), picture_(graph_.node_count()) {
    const Leaks global(solution, Verdict::GlobalEscape);
    const Leaks argument(solution, Verdict::ArgEscape);
    for (const NodeId id : graph_.node_ids()) {
      draw_node(id, solution.exhausted || global.reaches(id) ? Verdict::GlobalEscape
                    : argument.reaches(id)                   ? Verdict::ArgEscape
                                                             : Verdict::NoEscape);
    }
    for (const Sink& sink : solution.sinks) draw_sink(sink);
  }

  const Picture& picture() const { return picture_; }

 private:
  void draw_node(NodeId id, Verdict verdict) {
    const char* const colours[] = {"palegreen", "khaki", "lightpink"};
    const Node& node = graph_[id];
    const bool is_fresh = node.kind == Node::Kind::Fresh;
    picture_[index_of(id)] =
        fmt::format("label={}, fillcolor={}",
                    dot_string(node_label(solution_, id) + (is_fresh ? ": " + name_of(verdict).str() : "")),
                    is_fresh ? colours[static_cast<int>(verdict)] : "white");
    for (const Node::Child& child : node.children.items())
      draw_edge(index_of(id), child.node, field_label(*child.field), "dashed");
    for (const std::uint32_t index : node.stores.items()) {
      const Store& store = graph_.stores()[index];
      for (const NodeId value : graph_.nodes_of(store.value))
        draw_edge(index_of(id), value, field_label(*store.field), "solid");
    }
  }

  void draw_sink(const Sink& sink) {
    for (const NodeId node : graph_.nodes_of(sink.var)) {
      if (graph_[node].kind == Node::Kind::Shared) continue;
      const auto [way_out, is_new] = ways_out_.try_emplace(sink.reason);
      if (is_new) way_out->second = boost::add_vertex("label=" + dot_string(name_of(sink.reason)), picture_);
      draw_edge(way_out->second, node, "", "bold");
    }
  }

  void draw_edge(std::size_t from, NodeId to, const std::string& label, const char* style) {
    const std::string attributes = fmt::format("label={}, style={}", dot_string(label), style);
    if (drawn_.emplace(from, to, attributes).second)
      boost::add_edge(from, index_of(to), attributes, picture_);
  }

  const Solution& solution_;
  const Graph& graph_;
  Picture picture_;
  std::map<Reason, std::size_t> ways_out_;
  std::set<std::tuple<std::size_t, NodeId, std::string>> drawn_;
};

}  // namespace

void write_graphviz(const Solution& solution, llvm::raw_ostream& out) {
  const Drawing drawing(solution);
  const Picture& picture = drawing.picture();
  const auto write_attributes = [&](std::ostream& text, auto part) { text << " [" << picture[part] << "]"; };
  const auto write_heading = [&](std::ostream& text) {
    text << "label=" << dot_string(classfile::qualified_name(*solution.body().method))
         << ";\nrankdir=LR;\nnode [shape=box, style=filled];\n";
  };
  std::ostringstream text;
  boost::write_graphviz(text, picture, write_attributes, write_attributes, write_heading);
  out << text.str();
}

}  // namespace jescape::analysis
