// The connection graph of one method: which objects each Var and each field may hold.
//
// Invariants, once `propagate` has returned:
//  - Every object that a Var can hold on some run is stood for by one of its nodes.
//  - A field of an object that other code can reach holds a Loaded or Shared node, which stands
//    for whatever that code put there.
//  - Sets only grow and the nodes are finite, so propagation ends. Nothing depends on an address.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

#include "analysis/body/flow.h"

namespace jescape::analysis {

struct Environment;

enum class NodeId : std::uint32_t {};
/// A flow as it is applied in one graph; the solver hands these out.
enum class OpId : std::uint32_t {};

/// A set keeps its first 64 nodes as bits of one word.
inline bool has_bit(NodeId node) { return index_of(node) < 64; }
inline std::uint64_t bit_of(NodeId node) { return std::uint64_t{1} << index_of(node) % 64; }

/// A list that grows in a solver's memory.
template <typename T>
class Pile {
 public:
  void push(Scratch& memory, T item) {
    if (size_ == capacity_) {
      capacity_ = capacity_ == 0 ? first_capacity : capacity_ * 2;
      T* const old = std::exchange(items_, memory.Allocate<T>(capacity_));
      if (size_ != 0) std::uninitialized_copy_n(old, size_, items_);
    }
    items_[size_++] = item;
  }
  void erase_if(llvm::function_ref<bool(T)> goes) {
    size_ = std::remove_if(items_, items_ + size_, goes) - items_;
  }
  std::uint32_t size() const { return size_; }
  T& operator[](std::uint32_t index) { return items_[index]; }
  /// What it holds now; stays valid as it grows.
  llvm::ArrayRef<T> items() const { return {items_, size_}; }

 private:
  static constexpr std::uint32_t first_capacity = 4;

  T* items_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

struct Node {
  enum class Kind : std::uint8_t {
    Parameter,
    Loaded,  ///< What a field held that this method did not put there.
    Result,  ///< What a call that is left to the caller returns or throws.
    Fresh,
    Shared,  ///< Objects that have escaped globally. Their fields are not tracked.
  };
  enum class State : std::uint8_t {
    Local,
    Exposed,  ///< Code elsewhere may write its fields.
    Escaped,  ///< Globally, and not only on the way to a throw.
  };
  struct Cell {
    const Field* field;
    Var var;
    bool is_read = false;
    bool has_foreign_node = false;
  };
  struct Child {
    const Field* field;
    NodeId node;
  };

  Kind kind = Kind::Fresh;
  State state = State::Local;
  bool exact = false;
  bool stand_in = false;
  bool may_be_recent = false;
  /// How many loads lead to it.
  std::uint8_t depth = 0;
  const Class* type = nullptr;
  /// Every object of the node was read from this field.
  const Field* field = nullptr;
  const Field* static_root = nullptr;
  /// Loaded: the node that it was first read from. Shared: the escaped node that it is reachable from.
  NodeId parent = none;
  /// The node under which its Loaded children are named: a Parameter, a Result or, failing those, a Fresh
  /// one.
  NodeId root = none;
  /// The Loaded node for all that lies too deep below this root.
  NodeId depths = none;
  NodeId next_shared = none;
  /// Parameter: its index.
  std::uint32_t index = none;
  Pile<Cell> cells = {};
  /// The Loaded and Shared nodes that were read from it.
  Pile<Child> children = {};
  /// Indices of the stores into it.
  Pile<std::uint32_t> stores = {};

  /// It stands for objects that a caller may know more about.
  bool is_external() const { return kind < Kind::Fresh; }
};

struct Store {
  const Field* field;
  Var value;
  OpId op;
  bool cold;
};

class Graph {
 public:
  Graph(Environment& environment, Scratch& memory) : environment_(environment), memory_(memory) { clear(); }
  /// Empties it, and keeps its capacity.
  void clear();

  /// The first of `count` new Vars.
  Var new_vars(std::uint32_t count = 1);
  NodeId new_node(Node::Kind kind, const Objects& objects, std::uint32_t index = none);
  NodeId shared_node(const Objects& objects, NodeId anchor = none);

  // Constraints. Each holds from now on, for the nodes that a Var gets later too.
  void add(Var var, NodeId node);
  void copy(Var target, Var source);
  void cast(Var target, Var source, const Class& type);
  void reject(Var target, Var source, const Class& type);
  void load(Var target, Var base, const Field& field);
  void store(Var base, const Store& store);
  /// `root` is that of the holder through which the objects are exposed, if any.
  void raise(Var var, Node::State state, NodeId root = none);
  /// Has `token` put in `notices()` whenever the Var grows.
  void watch(Var var, std::uint32_t token);

  /// Stops early, leaving the invariants broken, once `steps()` passes `step_limit`.
  void propagate(std::uint64_t step_limit);
  std::vector<std::uint32_t>& notices() { return notices_; }
  std::uint64_t steps() const { return steps_; }
  void spend(std::uint64_t steps) { steps_ += steps; }
  /// For a graph that is complete: the node no longer holds what these stores put in it.
  void forget_stores(NodeId node, llvm::function_ref<bool(const Store&)> is_gone) {
    nodes_[node].stores.erase_if([&](std::uint32_t index) { return is_gone(stores_[index]); });
  }

  llvm::ArrayRef<NodeId> nodes_of(Var var) const {
    return var == none ? llvm::ArrayRef<NodeId>() : sets_[var].nodes.items();
  }
  bool holds(Var var, NodeId node) const {
    if (var == none) return false;
    return has_bit(node) ? (sets_[var].mask & bit_of(node)) != 0 : sets_[var].holds_high(node);
  }
  /// A type that all objects of the Var were cast to, or null.
  const Class* cast_type(Var var) const { return sets_[var].cast_type; }
  void set_cast_type(Var var, const Class& type) { sets_[var].cast_type = &type; }
  const Node& operator[](NodeId node) const { return nodes_[node]; }
  std::uint32_t node_count() const { return nodes_.size(); }
  auto node_ids() const { return nodes_.ids(); }
  llvm::ArrayRef<Store> stores() const { return stores_; }
  /// Some fresh object is reachable from the outside.
  bool exposes_fresh_objects() const { return exposes_fresh_objects_; }
  /// A shared array of length 0, such as the one that every new ArrayList starts with.
  bool is_empty_array(const Node& node) const;
  /// What is still said of escaped objects where there are too many kinds of them: their class, and whether
  /// they may be recent. With `has_class` false, only the latter.
  Objects blurred(const Node& node, bool has_class) const;

 private:
  struct Rule {
    enum class Kind : std::uint8_t { Copy, Cast, Reject, Load, Store, Expose, Escape, Notify };
    Kind kind;
    union {
      /// Copy, Cast and Reject.
      Var target;
      /// Expose and Escape.
      NodeId root;
      /// The index of a load or a store, or the token of a notice.
      std::uint32_t index;
    };
    const Class* type = nullptr;
  };
  struct Set {
    bool holds_high(NodeId node) const;
    void add_high(NodeId node, Scratch& memory);

    /// Membership of the first 64 nodes.
    std::uint64_t mask = 0;
    /// Membership of the higher nodes, once the set is too long to search. Word 0 is the number of words.
    std::uint64_t* high_masks = nullptr;
    Pile<NodeId> nodes;
    Pile<Rule> rules;
    /// How many of the nodes the rules have seen.
    std::uint32_t delivered = 0;
    /// How many of the nodes are Shared. Past `max_shared_nodes`, those that come are blurred.
    std::uint8_t shared_count = 0;
    Node::State raised_to = Node::State::Local;
    const Class* cast_type = nullptr;
  };
  struct Load {
    const Field* field;
    Var target;
  };

  /// The Var does not hold the node yet.
  void insert(Var var, NodeId node);
  void subscribe(Var var, const Rule& rule);
  void apply(const Rule& rule, llvm::ArrayRef<NodeId> nodes, std::uint64_t mask);

  void raise_node(NodeId node, Node::State state, NodeId root);
  void spread_state(NodeId node);
  void let_out(const Store& store, NodeId root);

  // In graph_fields.cpp.
  const Field* field_in(const Node& base, const Field& field) const;
  void read(NodeId base, std::uint32_t load);
  void write(NodeId base, std::uint32_t store);
  std::uint32_t cell_of(NodeId node, const Field& field);
  void link_cells(const Node& node, const Node::Cell& from, const Node::Cell& to);
  void add_foreign_node(NodeId base, std::uint32_t cell);
  NodeId shared_child(NodeId base, const Field& field);
  NodeId loaded_child(NodeId base, const Field& field);

  Environment& environment_;
  Scratch& memory_;
  IdVector<Var, Set> sets_;
  IdVector<NodeId, Node> nodes_;
  std::vector<Load> loads_;
  std::vector<Store> stores_;
  std::vector<Var> grown_;
  std::vector<NodeId> raised_;
  std::vector<std::uint32_t> notices_;
  /// A hash table of the Shared nodes, chained through Node::next_shared.
  std::array<NodeId, 64> shared_nodes_;
  /// Those with a name of their own, which are few.
  std::vector<NodeId> loaded_nodes_;
  /// Which of the first 64 nodes are Shared.
  std::uint64_t shared_mask_ = 0;
  /// The Shared node of which nothing is known. It stands for any other.
  NodeId any_shared_ = none;
  NodeId first_fresh_root_ = none;
  std::uint64_t steps_ = 0;
  bool exposes_fresh_objects_ = false;
};

}  // namespace jescape::analysis
