// Loads and stores: the cells of a node, and the nodes that stand for what others put in them.
#include "analysis/environment.h"
#include "analysis/graph.h"

namespace jescape::analysis {
namespace {

/// Past these, one node stands for all that lies deeper below a root.
constexpr unsigned max_load_depth = 5;
constexpr unsigned max_loaded_nodes = 64;

/// The cell that a load of `any_field` reads. A store to `any_field` has a cell of that name.
const Field all_fields;

bool links_its_own_kind(const Field& field, const Class& type) {
  return field.owner && type.super && !type.is_interface() &&
         (classfile::is_subtype(type, *field.owner) || classfile::is_subtype(*field.owner, type));
}

}  // namespace

bool Graph::is_empty_array(const Node& node) const {
  return node.kind == Node::Kind::Shared && node.field && node.field->is_static() && node.type->is_array() &&
         environment_.class_flow.of_field(*node.field).only_empty_arrays;
}

/// The field that an access of `base` touches; null if there is none.
const Field* Graph::field_in(const Node& base, const Field& field) const {
  if (!environment_.types.may_have(*base.type, base.exact, field) || is_empty_array(base)) return nullptr;
  return &field == &any_field && base.type->is_array() ? &array_elements : &field;
}

void Graph::read(NodeId base, std::uint32_t load) {
  const Field* field = field_in(nodes_[base], *loads_[load].field);
  if (!field) return;
  const Var target = loads_[load].target;
  if (nodes_[base].kind == Node::Kind::Shared) return add(target, shared_child(base, *field));
  const std::uint32_t index = cell_of(base, field == &any_field ? all_fields : *field);
  Node::Cell& cell = nodes_[base].cells[index];
  if (cell.reader == none) cell.reader = load;
  copy(target, cell.var);
  add_foreign_node(base, index);
}

void Graph::write(NodeId base, std::uint32_t store) {
  const Store written = stores_[store];
  const Field* field = field_in(nodes_[base], *written.field);
  if (!field) return;
  nodes_[base].stores.push(memory_, store);
  if (nodes_[base].kind == Node::Kind::Shared) {
    return raise(written.value, written.cold ? Node::State::Exposed : Node::State::Escaped);
  }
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
  raise(cell.var, nodes_[node].state);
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
  if (nodes_[base].state == Node::State::Local || cell.reader == none || cell.has_foreign_node) return;
  cell.has_foreign_node = true;
  const Field& field = cell.field == &all_fields ? any_field : *cell.field;
  if (nodes_[base].state == Node::State::Escaped) return add(cell.var, shared_child(base, field));
  const NodeId child = loaded_child(base, field, loads_[cell.reader]);
  nodes_[base].children.push(memory_, {&field, child});
  add(cell.var, child);
}

NodeId Graph::shared_child(NodeId base, const Field& field) {
  const Node& holder = nodes_[base];
  const Class& type = environment_.types.of_field(field, *holder.type);
  const bool may_tell_class = field.owner && !has_no_subtypes(type) && !type.is_array();
  return shared_node(
      {.type = &type, .field = may_tell_class ? &field : nullptr, .static_root = holder.static_root},
      holder.kind == Node::Kind::Shared ? holder.parent : base);
}

/// Any Loaded node whose type and field fit is sound here. The choice keeps the graph small.
NodeId Graph::loaded_child(NodeId base, const Field& field, Load& load) {
  const Class& type = environment_.types.of_field(field, *nodes_[base].type);
  const NodeId root = nodes_[base].kind == Node::Kind::Loaded ? nodes_[base].root : base;
  if (base == nodes_[root].depths) return base;
  const bool is_recursive = links_its_own_kind(field, type);
  const Field* source = field.owner && !is_recursive ? &field : nullptr;

  if (load.child != none) {
    const Node& sibling = nodes_[load.child];
    if ((sibling.root == root || nodes_[root].kind == Node::Kind::Fresh) && sibling.field == source &&
        classfile::is_subtype(type, *sibling.type)) {
      return load.child;
    }
  }
  if (const NodeId ancestor = ancestor_for(base, field, type); ancestor != none) return ancestor;

  const bool is_too_deep = nodes_[base].depth >= max_load_depth || loaded_count_ >= max_loaded_nodes;
  if (is_too_deep && nodes_[root].depths != none) return nodes_[root].depths;
  const NodeId child = new_node(Node::Kind::Loaded, is_too_deep ? Objects{&environment_.types.object}
                                                                : Objects{.type = &type, .field = source});
  nodes_[child].parent = base;
  nodes_[child].root = root;
  nodes_[child].depth = nodes_[base].depth + 1;
  ++loaded_count_;
  return (is_too_deep ? nodes_[root].depths : load.child) = child;
}

/// The links of a list or a tree share one node.
NodeId Graph::ancestor_for(NodeId base, const Field& field, const Class& type) const {
  if (!links_its_own_kind(field, type)) return none;
  for (NodeId at = base; nodes_[at].kind == Node::Kind::Loaded; at = nodes_[at].parent) {
    const Node& ancestor = nodes_[at];
    if (!ancestor.field && ancestor.type->super && classfile::is_subtype(type, *ancestor.type)) return at;
  }
  return none;
}

}  // namespace jescape::analysis
