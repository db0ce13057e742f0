// Sets of nodes, and their propagation along the rules.
#include "analysis/solver/graph.h"

#include "analysis/environment.h"

namespace jescape::analysis {

namespace {

constexpr unsigned max_shared_nodes = 3;
constexpr unsigned max_shared_classes = 5;
constexpr std::uint32_t max_searched_nodes = 12;

std::uint32_t word_of(NodeId node) { return index_of(node) / 64; }

/// Zero if a node is too high for a mask.
std::uint64_t mask_of(llvm::ArrayRef<NodeId> nodes) {
  std::uint64_t mask = 0;
  for (const NodeId node : nodes) {
    if (!has_bit(node)) return 0;
    mask |= bit_of(node);
  }
  return mask;
}

}  // namespace

bool Graph::Set::holds_high(NodeId node) const {
  if (!high_masks) return llvm::is_contained(nodes.items(), node);
  return word_of(node) < high_masks[0] && (high_masks[word_of(node)] & bit_of(node)) != 0;
}

/// The node is among `nodes` already.
void Graph::Set::add_high(NodeId node, Scratch& memory) {
  if (nodes.size() <= max_searched_nodes) return;
  llvm::ArrayRef<NodeId> unmarked = node;
  if (!high_masks || word_of(node) >= high_masks[0]) {
    unmarked = nodes.items();
    const std::size_t words = 2 * word_of(*std::ranges::max_element(unmarked));
    high_masks = memory.Allocate<std::uint64_t>(words);
    std::fill_n(high_masks, words, 0);
    high_masks[0] = words;
  }
  for (const NodeId member : unmarked) {
    if (!has_bit(member)) high_masks[word_of(member)] |= bit_of(member);
  }
}

void Graph::clear() {
  sets_.clear();
  nodes_.clear();
  loads_.clear();
  stores_.clear();
  grown_.clear();
  raised_.clear();
  notices_.clear();
  shared_nodes_.fill(none);
  loaded_nodes_.clear();
  first_fresh_root_ = any_shared_ = none;
  steps_ = shared_mask_ = 0;
  exposes_fresh_objects_ = false;
}

Var Graph::new_vars(std::uint32_t count) {
  const Var first = sets_.next_id();
  sets_.resize(sets_.size() + count);
  return first;
}

NodeId Graph::new_node(Node::Kind kind, const Objects& objects, std::uint32_t index) {
  const auto state = kind == Node::Kind::Fresh    ? Node::State::Local
                     : kind == Node::Kind::Shared ? Node::State::Escaped
                                                  : Node::State::Exposed;
  return nodes_.add({.kind = kind,
                     .state = state,
                     .exact = objects.exact || has_no_subtypes(*objects.type),
                     .stand_in = objects.stand_in,
                     .may_be_recent = objects.may_be_recent,
                     .type = objects.type,
                     .field = objects.field,
                     .static_root = objects.static_root,
                     .root = kind == Node::Kind::Fresh ? none : nodes_.next_id(),
                     .index = index});
}

NodeId Graph::shared_node(const Objects& objects, NodeId anchor) {
  Objects shared = objects;
  shared.exact = (objects.exact && !objects.stand_in) || has_no_subtypes(*objects.type);
  shared.stand_in = false;
  if (objects.stand_in) shared.type = &environment_.types.object;
  // Nothing is stored in a leaf, so no path asks where it came from.
  if (environment_.types.is_leaf(*shared.type)) {
    shared.field = shared.static_root = nullptr;
    anchor = none;
  }
  const std::uint32_t hash = shared.type->id + (shared.field ? shared.field->id : 0) + 7 * index_of(anchor);
  NodeId& first = shared_nodes_[hash % shared_nodes_.size()];
  for (NodeId id = first; id != none; id = nodes_[id].next_shared) {
    const Node& known = nodes_[id];
    if (known.type == shared.type && known.field == shared.field && known.static_root == shared.static_root &&
        known.parent == anchor && known.may_be_recent == shared.may_be_recent && known.exact == shared.exact)
      return id;
  }
  const NodeId node = new_node(Node::Kind::Shared, shared);
  nodes_[node].next_shared = std::exchange(first, node);
  if (has_bit(node)) shared_mask_ |= bit_of(node);
  if (shared.type == &environment_.types.object && !shared.exact && shared.may_be_recent && !shared.field &&
      !shared.static_root && anchor == none)
    any_shared_ = node;
  nodes_[node].parent = anchor;
  if (anchor != none) nodes_[anchor].children.push(memory_, {&any_field, node});
  return node;
}

Objects Graph::blurred(const Node& node, bool has_class) const {
  const bool may_be_recent = node.may_be_recent || node.kind != Node::Kind::Shared;
  if (!has_class || node.stand_in)
    return {.type = &environment_.types.object, .may_be_recent = may_be_recent};
  if (!node.exact && node.field && node.field->is_static() && node.field->is_final()) {
    const ClassSet& known = environment_.class_flow.of_field(*node.field);
    if (known.proven && known.classes.size() == 1)
      return {.type = known.classes.front(), .exact = true, .may_be_recent = may_be_recent};
  }
  return {.type = node.type, .exact = node.exact, .may_be_recent = may_be_recent};
}

void Graph::add(Var var, NodeId node) {
  if (!holds(var, node)) insert(var, node);
}

void Graph::insert(Var var, NodeId node) {
  Set& set = sets_[var];
  if (has_bit(node) ? (shared_mask_ & bit_of(node)) != 0 : nodes_[node].kind == Node::Kind::Shared) {
    if (set.shared_count >= max_shared_nodes) {
      if (any_shared_ != none && holds(var, any_shared_)) return;
      node = shared_node(blurred(nodes_[node], set.shared_count < max_shared_classes));
      if (holds(var, node)) return;
    }
    ++set.shared_count;
  }
  if (set.delivered == set.nodes.size()) grown_.push_back(var);
  set.nodes.push(memory_, node);
  if (has_bit(node)) {
    set.mask |= bit_of(node);
  } else {
    set.add_high(node, memory_);
  }
}

void Graph::copy(Var target, Var source) {
  if (target != source) subscribe(source, {Rule::Kind::Copy, {.target = target}});
}

void Graph::cast(Var target, Var source, const Class& type) {
  if (&type == &environment_.types.object) return copy(target, source);
  subscribe(source, {Rule::Kind::Cast, {.target = target}, &type});
}

void Graph::reject(Var target, Var source, const Class& type) {
  subscribe(source, {Rule::Kind::Reject, {.target = target}, &type});
}

void Graph::load(Var target, Var base, const Field& field) {
  loads_.push_back({&field, target});
  subscribe(base, {Rule::Kind::Load, {.index = static_cast<std::uint32_t>(loads_.size() - 1)}});
}

void Graph::store(Var base, const Store& store) {
  stores_.push_back(store);
  subscribe(base, {Rule::Kind::Store, {.index = static_cast<std::uint32_t>(stores_.size() - 1)}});
}

void Graph::raise(Var var, Node::State state, NodeId root) {
  if (sets_[var].raised_to >= state) return;
  sets_[var].raised_to = state;
  subscribe(var, {state == Node::State::Exposed ? Rule::Kind::Expose : Rule::Kind::Escape, {.root = root}});
}

void Graph::watch(Var var, std::uint32_t token) {
  sets_[var].rules.push(memory_, {Rule::Kind::Notify, {.index = token}});
}

void Graph::subscribe(Var var, const Rule& rule) {
  Set& set = sets_[var];
  set.rules.push(memory_, rule);
  const auto nodes = set.nodes.items().take_front(set.delivered);
  if (nodes.empty()) return;
  apply(rule, nodes, nodes.size() == set.nodes.size() && nodes_.size() <= 64 ? set.mask : mask_of(nodes));
}

/// `mask` is that of the nodes, or zero.
void Graph::apply(const Rule& rule, llvm::ArrayRef<NodeId> nodes, std::uint64_t mask) {
  const bool only_adds = rule.kind == Rule::Kind::Copy || rule.kind == Rule::Kind::Cast;
  if (only_adds && mask != 0 && (mask & ~sets_[rule.target].mask) == 0) return spend(1);
  spend(nodes.size());
  switch (rule.kind) {
    case Rule::Kind::Copy:
      for (const NodeId node : nodes) add(rule.target, node);
      return;
    case Rule::Kind::Cast:
      for (const NodeId node : nodes) {
        if (!holds(rule.target, node) && may_pass_cast(*nodes_[node].type, nodes_[node].exact, *rule.type))
          insert(rule.target, node);
      }
      return;
    case Rule::Kind::Reject:
      for (const NodeId node : nodes) {
        if (!classfile::is_subtype(*nodes_[node].type, *rule.type)) add(rule.target, node);
      }
      return;
    case Rule::Kind::Load:
      for (const NodeId node : nodes) read(node, rule.index);
      return;
    case Rule::Kind::Store:
      for (const NodeId node : nodes) write(node, rule.index);
      return;
    case Rule::Kind::Expose:
    case Rule::Kind::Escape:
      for (const NodeId node : nodes) {
        raise_node(node, rule.kind == Rule::Kind::Expose ? Node::State::Exposed : Node::State::Escaped,
                   rule.root);
      }
      return;
    case Rule::Kind::Notify: return notices_.push_back(rule.index);
  }
}

void Graph::raise_node(NodeId node, Node::State state, NodeId root) {
  if (nodes_[node].state >= state) return;
  if (root == none && first_fresh_root_ == none)
    first_fresh_root_ = nodes_[node].kind == Node::Kind::Fresh ? node : none;
  if (nodes_[node].root == none) nodes_[node].root = root == none ? first_fresh_root_ : root;
  nodes_[node].state = state;
  raised_.push_back(node);
}

void Graph::spread_state(NodeId node) {
  const NodeId root = nodes_[node].root;
  const bool has_escaped = nodes_[node].state == Node::State::Escaped;
  if (has_escaped) {
    // Not by its cells, which also hold what is stored only on the way to a throw.
    for (const std::uint32_t store : nodes_[node].stores.items()) let_out(stores_[store], root);
    for (const Node::Child& child : nodes_[node].children.items())
      raise_node(child.node, Node::State::Escaped, root);
  }
  for (std::uint32_t cell = 0; cell < nodes_[node].cells.size(); ++cell) {
    if (!has_escaped) raise(nodes_[node].cells[cell].var, Node::State::Exposed, root);
    add_foreign_node(node, cell);
  }
}

/// For a store into a node that has escaped.
void Graph::let_out(const Store& store, NodeId root) {
  raise(store.value, store.cold ? Node::State::Exposed : Node::State::Escaped, root);
}

void Graph::propagate(std::uint64_t step_limit) {
  // Escapes go first: an escaped node needs no Loaded children.
  for (std::size_t next = 0; steps_ <= step_limit;) {
    if (!raised_.empty()) {
      const NodeId node = raised_.back();
      raised_.pop_back();
      exposes_fresh_objects_ |=
          nodes_[node].kind == Node::Kind::Fresh && nodes_[node].state == Node::State::Exposed;
      spread_state(node);
      continue;
    }
    if (next == grown_.size()) break;
    const Var var = grown_[next++];
    Set& set = sets_[var];
    const auto nodes = set.nodes.items().drop_front(set.delivered);
    set.delivered += nodes.size();
    if (set.rules.size() == 0) continue;
    const std::uint64_t mask = mask_of(nodes);
    for (const Rule& rule : set.rules.items()) apply(rule, nodes, mask);
  }
  grown_.clear();
}

}  // namespace jescape::analysis
