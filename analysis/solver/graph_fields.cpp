// Loads and stores: the cells of a node, and the nodes that stand for what others put in them.
#include "analysis/environment.h"
#include "analysis/solver/graph.h"

namespace jescape::analysis {
namespace {

/// Past these, one node stands for all that lies deeper below a root.
constexpr unsigned max_load_depth = 5;
constexpr unsigned max_loaded_nodes = 24;

/// The cell that a load of `any_field` reads. A store to `any_field` has a cell of that name.
const Field all_fields;

}  // namespace

bool Graph::is_empty_array(const Node& node) const {
  return node.kind == Node::Kind::Shared && node.field && node.field->is_static() && node.type->is_array() &&
         environment_.class_flow.of_field(*node.field).only_empty_arrays;
}

/// The field that an access of `base` touches; null if there is none.
const Field* Graph::field_in(const Node& base, const Field& field) const {
  if (field.owner == base.type) return &field;
  if (!environment_.types.may_have(*base.type, base.exact, field) || is_empty_array(base)) return nullptr;
  return &field == &any_field && base.type->is_array() ? &array_elements : &field;
}

void Graph::read(NodeId base, std::uint32_t load) {
  const Field* field = field_in(nodes_[base], *loads_[load].field);
  if (!field) return;
  const Var target = loads_[load].target;
  if (nodes_[base].state == Node::State::Escaped) return add(target, shared_child(base, *field));
  const std::uint32_t index = cell_of(base, field == &any_field ? all_fields : *field);
  Node::Cell& cell = nodes_[base].cells[index];
  cell.is_read = true;
  copy(target, cell.var);
  add_foreign_node(base, index);
}

void Graph::write(NodeId base, std::uint32_t store) {
  const Store written = stores_[store];
  const Field* field = field_in(nodes_[base], *written.field);
  if (!field) return;
  nodes_[base].stores.push(memory_, store);
  if (nodes_[base].state == Node::State::Escaped) return let_out(written, none);
  const std::uint32_t index = cell_of(base, *field);
  copy(nodes_[base].cells[index].var, written.value);
}

std::uint32_t Graph::cell_of(NodeId node, const Field& field) {
  const auto cells = nodes_[node].cells.items();
  steps_ += cells.size() / 8;
  for (std::uint32_t index = 0; index < cells.size(); ++index) {
    if (cells[index].field == &field) return index;
  }
  const Node::Cell cell{&field, new_vars()};
  nodes_[node].cells.push(memory_, cell);
  raise(cell.var, nodes_[node].state, nodes_[node].root);
  for (const Node::Cell& other : cells) {
    link_cells(nodes_[node], cell, other);
    link_cells(nodes_[node], other, cell);
  }
  return cells.size();
}

void Graph::link_cells(const Node& node, const Node::Cell& from, const Node::Cell& to) {
  if (to.field == &all_fields) {
    copy(to.var, from.var);
  } else if (from.field == &any_field) {
    cast(to.var, from.var, environment_.types.of_field(*to.field, *node.type));
  }
}

void Graph::add_foreign_node(NodeId base, std::uint32_t index) {
  Node::Cell& cell = nodes_[base].cells[index];
  if (nodes_[base].state == Node::State::Local || !cell.is_read || cell.has_foreign_node) return;
  cell.has_foreign_node = true;
  const Field& field = cell.field == &all_fields ? any_field : *cell.field;
  if (nodes_[base].state == Node::State::Escaped) return add(cell.var, shared_child(base, field));
  const NodeId child = loaded_child(base, field);
  nodes_[base].children.push(memory_, {&field, child});
  add(cell.var, child);
}

NodeId Graph::shared_child(NodeId base, const Field& field) {
  const Node& holder = nodes_[base];
  const Class& type = environment_.types.of_field(field, *holder.type);
  // Only a parameter anchors it, which keeps the Shared nodes few.
  NodeId anchor = holder.kind == Node::Kind::Shared ? holder.parent : holder.root;
  if (anchor != none &&
      (nodes_[anchor].kind != Node::Kind::Parameter || nodes_[anchor].state != Node::State::Escaped))
    anchor = none;
  // The JDK fills its constant tables, such as those of small boxes, once.
  const bool is_fixed =
      field.owner ? field.is_final() : holder.static_root && is_java_api(*holder.static_root->owner);
  // A link may stand for other links, whose classes differ.
  const bool may_tell_class =
      field.owner && !has_no_subtypes(type) && !type.is_array() && &type != field.owner;
  return shared_node({.type = &type,
                      .may_be_recent = holder.kind != Node::Kind::Shared || holder.may_be_recent || !is_fixed,
                      .field = may_tell_class ? &field : nullptr,
                      .static_root = holder.static_root},
                     anchor);
}

/// Any Loaded node whose type and field fit is sound here. Below each root there is one for each field,
/// or for each type where the field says no more than its type, as with the links of a list or a tree.
NodeId Graph::loaded_child(NodeId base, const Field& field) {
  const Class* type = &environment_.types.of_field(field, *nodes_[base].type);
  const NodeId root = nodes_[base].root;
  if (base == nodes_[root].depths) return base;

  const bool is_own_class = type->super && !type->is_interface() && !type->is_array();
  const Class* family = is_own_class ? environment_.types.linked_family(*type) : nullptr;
  if (family) type = family;
  const bool by_type =
      !field.owner || family || (is_own_class && nodes_[base].depth > 0 && has_no_subtypes(*type));
  const Field* named_after = by_type ? nullptr : &field;
  for (const NodeId id : loaded_nodes_) {
    if (nodes_[id].root == root && nodes_[id].field == named_after && nodes_[id].type == type) return id;
  }

  const bool is_too_deep = nodes_[base].depth >= max_load_depth || loaded_nodes_.size() >= max_loaded_nodes;
  if (is_too_deep && nodes_[root].depths != none) return nodes_[root].depths;
  const NodeId child =
      new_node(Node::Kind::Loaded, is_too_deep ? Objects{&environment_.types.object}
                                               : Objects{.type = type, .field = named_after});
  nodes_[child].parent = base;
  nodes_[child].root = root;
  nodes_[child].depth = nodes_[base].depth + 1;
  return (is_too_deep ? nodes_[root].depths : loaded_nodes_.emplace_back()) = child;
}

}  // namespace jescape::analysis
