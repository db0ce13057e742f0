#include "analysis/summary/summarize.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "analysis/body/body_builder.h"
#include "analysis/environment.h"
#include "analysis/paths/branches.h"
#include "analysis/summary/summary_graph.h"
#include "support/keyed_map.h"

namespace jescape::analysis {
namespace {

using Edge = SummaryGraph::Edge;

constexpr std::size_t max_edges = 48;
/// Of a method that is in no cycle. Where more callees are followed, each brings its own edges.
constexpr std::size_t max_edges_in_closed_world = 128;
constexpr std::size_t max_result_classes = 4;
constexpr std::size_t max_fresh_classes = 12;
constexpr std::size_t few_fresh_classes = 6;
constexpr std::size_t max_origins = 8;
/// Calls of one method on one receiver keep their own places up to this number.
constexpr std::size_t max_separate_calls = 4;
/// More kinds of Shared objects than this in one place count as one.
constexpr std::size_t max_shared_kinds = 3;

/// The instructions that make the objects of each fresh node; see Objects::origins.
class Origins {
 public:
  void add(NodeId node, Place place) {
    auto& places = listed_[node];
    if (llvm::is_contained(places, place)) return;
    if (places.size() < max_origins) {
      places.push_back(place);
    } else if (!llvm::is_contained(overflow_, place)) {
      overflow_.push_back(place);
    }
  }

  /// A place that one node has no room for is forgotten in all: the others would speak for its objects there.
  /// One null Place stands for all that are forgotten.
  llvm::ArrayRef<Place> of(NodeId node) {
    auto& places = listed_[node];
    const auto is_forgotten = [&](Place place) {
      return !place.method || llvm::is_contained(overflow_, place);
    };
    if (Place* first = llvm::find_if(places, is_forgotten); first != places.end()) {
      *first = {};
      places.erase(std::remove_if(first + 1, places.end(), is_forgotten), places.end());
    }
    return places;
  }

 private:
  llvm::SmallDenseMap<NodeId, llvm::SmallVector<Place, 2>, 8> listed_;
  llvm::SmallVector<Place, 4> overflow_;
};

template <typename Memory>
class Summarizer {
 public:
  Summarizer(const Solution& solution, Grain finest, Memory& memory)
      : solution_(solution),
        finest_(finest),
        graph_(solution.graph),
        types_(solution.environment.types),
        leaks_(solution, Verdict::GlobalEscape),
        part_(solution, leaks_),
        out_(memory, solution.body().method, solution.body().parameter_count) {}

  const Body& run() {
    count_fresh_classes();
    for (Grain grain = finest_;; grain = Grain(static_cast<int>(grain) + 1)) {
      // Merging fresh nodes alone does little for a graph this dense.
      if (grain < Grain::OneLoadDeep && part_.stores.size() > 4 * edge_limit()) continue;
      merge_nodes(grain);
      // Fields are given up last. But in a cycle, each that came to light would cost another round.
      const bool is_in_cycle = finest_ != Grain::Fine;
      if (!is_in_cycle && edges_fit(Fields::Named)) break;
      if (!is_in_cycle && grain < Grain::Coarse) continue;
      if (edges_fit(Fields::AnyIfMixed) || grain == Grain::Coarsest) break;
    }
    write_nodes();
    write_escapes();
    for (const Edge& load : loads_) out_.load(vars_[load.value], vars_[load.base], *load.field);
    write_stores();
    for (const DeferredCall* call : part_.calls) write_call(*call);
    write_result();
    write_throws();
    Body body = out_.finish();
    body.guesses_result = guesses_result();
    // Knowing a class can only help where something is lost or mixed up.
    const auto loses = [](const Flow& flow) {
      return flow.kind == Flow::Kind::Escape || flow.kind == Flow::Kind::Shared;
    };
    const auto mixes = [](const Merged& group) { return group.is_mixed && group.has_followers; };
    if (llvm::any_of(body.flows, loses) || llvm::any_of(merged_, mixes))
      body.wants_class = solution_.wants_class;
    return *out_.keep(body);
  }

 private:
  /// What the edges of a merged node keep of their fields.
  enum class Fields : std::uint8_t { Named, AnyIfMixed };

  struct Merged {
    NodeId leader = none;
    /// Of a leader: its group is of several classes.
    bool is_mixed = false;
    bool has_followers = false;
  };

  /// The exact places of its flows and its branches are of use to the reader, and do not change from one
  /// round of a cycle to the next.
  bool is_detailed() const {
    return finest_ == Grain::Fine && solution_.body().function &&
           solution_.body().method->owner->origin != classfile::Origin::Jdk;
  }

  std::size_t edge_limit() const {
    const bool is_closed = solution_.environment.hierarchy.world() == classfile::World::Closed;
    return is_closed && finest_ == Grain::Fine ? max_edges_in_closed_world : max_edges;
  }

  bool edges_fit(Fields fields) {
    loads_ = merge_edges(part_.loads, fields);
    stores_ = merge_edges(part_.stores, fields);
    return loads_.size() + stores_.size() <= edge_limit();
  }

  bool guesses_result() const {
    if (solution_.guessed_results.empty()) return false;
    const ir::Function& function = *solution_.body().function;
    return llvm::any_of(solution_.sinks, [&](const Sink& sink) {
      return sink.kind == Step::Kind::Returned &&
             solution_.comes_from_guess(function.operands(solution_.flow_of(sink.op).value)[0], none);
    });
  }

  /// The trace of a node is now that of all that it is merged with.
  const Trace* mark_if_merged(NodeId node, const Trace* trace) const {
    const Merged& group = merged_[merged_[node].leader];
    return group.is_mixed && group.has_followers
               ? mark_trace(solution_.environment.arena, Guess::Merged, trace)
               : trace;
  }

  void count_fresh_classes() {
    llvm::SmallPtrSet<const Class*, 8> results;
    llvm::SmallPtrSet<const Class*, 16> others;
    for (const NodeId node : graph_.node_ids()) {
      if (!part_.marks[node].kept || graph_[node].kind != Node::Kind::Fresh) continue;
      if (Types::is_primitive_array(*graph_[node].type) && !part_.marks[node].returned) continue;
      (part_.marks[node].returned ? results.insert(graph_[node].type) : others.insert(graph_[node].type));
    }
    has_many_results_ = results.size() > max_result_classes;
    fresh_classes_ = others.size();
  }

  bool keeps_fresh_classes(Grain grain) const {
    return grain < Grain::Coarse &&
           fresh_classes_ <= (grain < Grain::FewClasses ? max_fresh_classes : few_fresh_classes);
  }

  /// Nodes with the same key are merged. Escaped ones stay apart, or all that they are merged with would
  /// escape too.
  struct MergeKey {
    /// Fresh nodes: their class, unless they are merged across classes.
    const void* type = nullptr;
    bool is_fresh = false;
    bool exact = false;
    bool returned = false;
    /// The others: the node that they lie below, if they are told apart by that.
    NodeId top = none;
    bool gone = false;
    bool escapes = false;

    bool operator==(const MergeKey&) const = default;
    unsigned hash() const { return llvm::hash_combine(type, top); }
  };

  std::optional<MergeKey> merge_key(NodeId id, Grain grain) const {
    const Node& node = graph_[id];
    const SummaryGraph::Marks marks = part_.marks[id];
    MergeKey key{.is_fresh = node.kind == Node::Kind::Fresh, .gone = marks.gone, .escapes = marks.escapes};
    if (key.is_fresh) {
      const bool by_class =
          marks.returned ? !has_many_results_ : marks.fills_result || keeps_fresh_classes(grain);
      if (by_class && grain == Grain::Fine && !types_.is_leaf(*node.type)) return std::nullopt;
      key.type = by_class ? node.type : nullptr;
      key.exact = by_class && node.exact;
      key.returned = marks.returned || marks.fills_result;
      return key;
    }
    if (node.kind != Node::Kind::Loaded || grain < Grain::OneLoadDeep) return std::nullopt;
    if (grain == Grain::OneLoadDeep) {
      if (node.depth <= 1) return std::nullopt;
      for (key.top = id; graph_[key.top].depth > 1;) key.top = graph_[key.top].parent;
    } else if (graph_[node.root].kind == Node::Kind::Parameter) {
      key.top = node.root;
    }
    return key;
  }

  void merge_nodes(Grain grain) {
    merged_.assign(graph_.node_count(), {});
    KeyedMap<MergeKey, NodeId, 8> leaders;
    for (const NodeId node : merged_.ids()) {
      const auto key = part_.marks[node].kept ? merge_key(node, grain) : std::nullopt;
      const NodeId leader = merged_[node].leader = key ? leaders.try_emplace(*key, node).first->second : node;
      merged_[leader].has_followers |= leader != node;
      merged_[leader].is_mixed |= leader != node && !key->type;
      const Grain first_blind = graph_[node].kind == Node::Kind::Parameter ? Grain::Coarsest : Grain::Coarse;
      merged_[node].is_mixed |= grain >= first_blind && graph_[node].is_external();
    }
  }

  /// Of equal stores, keeps the first that needs no throw.
  llvm::SmallVector<Edge, 16> merge_edges(llvm::ArrayRef<Edge> edges, Fields fields) const {
    if (edges.empty()) return {};
    llvm::SmallVector<Edge, 16> distinct;
    llvm::SmallDenseMap<std::tuple<NodeId, const Field*, NodeId>, std::uint32_t, 16> known;
    llvm::SmallDenseMap<std::pair<NodeId, const Field*>, std::size_t, 8> shared_kinds;
    for (Edge edge : edges) {
      if (graph_[edge.base].type->is_array() && edge.field == &any_field) edge.field = &array_elements;
      edge.base = merged_[edge.base].leader;
      if (merged_[edge.base].is_mixed && fields == Fields::AnyIfMixed) edge.field = &any_field;
      const bool is_shared = !part_.marks[edge.value].kept;
      if (is_shared && !known.contains({edge.base, edge.field, edge.value}) &&
          ++shared_kinds[{edge.base, edge.field}] > (edge.field == &any_field ? 0 : max_shared_kinds)) {
        edge.value = unknown;
      }
      const NodeId leader = edge.value == unknown ? unknown : merged_[edge.value].leader;
      const auto [entry, is_new] = known.try_emplace({edge.base, edge.field, leader}, distinct.size());
      if (is_new) {
        distinct.push_back(edge);
      } else if (edge.store != none && graph_.stores()[distinct[entry->second].store].cold) {
        distinct[entry->second] = edge;
      }
    }
    return distinct;
  }

  /// Whether the method's own call may also give an object that a deferred call under it makes. That is one
  /// of its site too, and no origin tells the caller so.
  bool may_give_deferred_object(OpId root) const {
    const auto is_under_it = [&](const DeferredCall& call) {
      return llvm::any_of(call.parts.items(),
                          [&](const DeferredCall::Part& part) { return solution_.root_of(part.op) == root; });
    };
    const auto may_be_new = [&](NodeId node) {
      return graph_[node].kind == Node::Kind::Result || graph_[node].kind == Node::Kind::Loaded;
    };
    return llvm::any_of(solution_.deferred, is_under_it) &&
           llvm::any_of(graph_.nodes_of(solution_.var_of(solution_.flow_of(root).value)), may_be_new);
  }

  /// The method of a lambda's class, and a group of targets, have no frame of their own in a stack.
  Origins origins_by_leader() const {
    Origins origins;
    const ir::Function* function = solution_.body().function;
    llvm::SmallVector<const Made*, 4> lost;
    for (const Made& made : solution_.made) {
      if (!part_.marks[made.node].kept && leaks_.reaches(made.node) && !solution_.is_own(made.op))
        lost.push_back(&made);
    }
    // Under one call, an instruction may make one object that a caller sees and another that escapes unseen.
    const auto has_lost_twin = [&](const Made& made) {
      const Node& node = graph_[made.node];
      return llvm::any_of(lost, [&](const Made* other) {
        const Node& twin = graph_[other->node];
        return solution_.root_of(other->op) == solution_.root_of(made.op) &&
               (twin.type == node.type || !twin.exact || !node.exact);
      });
    };
    for (const Made& made : solution_.made) {
      if (!part_.marks[made.node].kept) continue;
      const NodeId leader = merged_[made.node].leader;
      const Flow& flow = solution_.flow_of(made.op);
      if (!solution_.is_followed_whole(made.op) || has_lost_twin(made)) {
        origins.add(leader, Place{});
      } else if (function && !function->method->owner->lambda) {
        const Place place{function->method, (*function)[solution_.root_flow(made.op).value].bci};
        origins.add(leader, may_give_deferred_object(solution_.root_of(made.op)) ? Place{} : place);
      } else if (flow.kind == Flow::Kind::New) {
        for (const Place& place : flow.objects->origins) origins.add(leader, place);
      }
    }
    return origins;
  }

  void write_nodes() {
    vars_.assign(graph_.node_count(), none);
    Origins origins = origins_by_leader();
    for (const NodeId id : vars_.ids()) {
      if (!part_.marks[id].kept) continue;
      const Node& node = graph_[id];
      const NodeId leader = merged_[id].leader;
      vars_[id] = leader != id                         ? vars_[leader]
                  : node.kind == Node::Kind::Parameter ? Var{node.index}
                                                       : out_.new_var();
      if (part_.marks[id].has_gone_base)
        out_.share(vars_[id], {.type = node.type, .may_be_recent = true, .field = node.field});
      if (leader != id || node.kind != Node::Kind::Fresh) continue;
      const bool is_mixed = merged_[id].is_mixed;
      out_.make(vars_[id], {.type = !is_mixed                  ? node.type
                                    : part_.marks[id].returned ? types_.of_result(*solution_.body().method)
                                                               : &types_.object,
                            .exact = node.exact && !is_mixed,
                            .stand_in = node.stand_in,
                            .returned = part_.marks[id].returned || part_.marks[id].fills_result,
                            .origins = out_.keep_all(origins.of(id))});
    }
  }

  const Branch* branch_for(NodeId node) {
    if (graph_[node].kind != Node::Kind::Parameter || !is_detailed()) return nullptr;
    const auto outlives = [&](NodeId holder) { return part_.marks[holder].kept || part_.marks[holder].gone; };
    if (!branches_) branches_.emplace(solution_, outlives, false);
    return branches_->avoiding(node, ir::BlockId::Entry);
  }

  void write_escapes() {
    for (const NodeId node : vars_.ids()) {
      if (!part_.marks[node].kept || !part_.marks[node].escapes || merged_[node].leader != node) continue;
      Flow& flow = out_.add(Flow::Kind::Escape, none, vars_[node]);
      flow.reason = leaks_.reason(node);
      flow.cold = !leaks_.is_warm(node);
      flow.trace = mark_if_merged(node, leaks_.trace(node));
      flow.branch = flow.cold ? nullptr : branch_for(node);
    }
  }

  void write_stores() {
    for (const Edge& edge : stores_) {
      const Store& store = graph_.stores()[edge.store];
      const Var value = var_for(edge.value);
      Flow& flow = out_.add(Flow::Kind::Store, vars_[edge.base], value);
      flow.field = edge.field;
      flow.cold = store.cold;
      // What has escaped needs no other path.
      if (edge.value == unknown || !part_.marks[edge.value].kept) continue;
      flow.trace =
          mark_if_merged(edge.base, mark_if_merged(edge.value, solution_.trace_of(store, edge.value)));
      flow.branch = flow.cold ? nullptr : branch_for(edge.value);
    }
  }

  void write_call(const DeferredCall& deferred) {
    const auto parts = deferred.parts.items();
    if (parts.size() == 1 || parts.size() > max_separate_calls || !is_detailed() ||
        deferred.arguments.size() == 1)
      return write_call(deferred, {deferred.op, deferred.arguments},
                        parts.size() > 1 && deferred.arguments.size() > 1);
    for (const DeferredCall::Part& part : parts) {
      llvm::SmallVector<Var, 8> arguments(part.arguments);
      arguments[0] = deferred.arguments[0];
      write_call(deferred, {part.op, arguments}, false);
    }
  }

  void write_call(const DeferredCall& deferred, DeferredCall::Part part, bool is_merged) {
    const Flow& original = solution_.flow_of(part.op);
    llvm::SmallVector<Var, 8> arguments;
    llvm::SmallVector<NodeId, 4> travellers;
    for (const Var argument : part.arguments) {
      arguments.push_back(var_for(graph_.nodes_of(argument)));
      llvm::copy_if(graph_.nodes_of(argument), std::back_inserter(travellers),
                    [&](NodeId node) { return part_.marks[node].kept; });
    }
    const auto var_if_kept = [&](NodeId node) {
      return node != none && part_.marks[node].kept ? vars_[node] : none;
    };
    Call call = *original.call;
    call.bound = deferred.bound;
    call.constants = deferred.constants;
    call.result_matters = deferred.result_matters;
    call.is_rethrown = !deferred.is_recovered;
    // Which line of the JDK it is makes no difference to the reader.
    call.is_merged |=
        is_merged && call.place.method && call.place.method->owner->origin != classfile::Origin::Jdk;
    call.arguments = arguments;
    call.thrown = var_if_kept(deferred.thrown);
    if (deferred.catches && call.thrown == none) call.thrown = out_.new_var();
    Flow& flow = out_.call(var_if_kept(deferred.result), call);
    flow.cold = solution_.is_cold(part.op);
    flow.trace = solution_.approach(part.op, travellers.size() == 1 ? travellers[0] : none, original.trace);
  }

  /// A node of many objects would bring them all to the caller's result, whatever their classes.
  void write_result() {
    const Var result = var_for(part_.returned);
    const auto is_vague = [&](NodeId node) {
      return graph_[node].kind == Node::Kind::Loaded && part_.marks[node].kept &&
             (graph_[node].type == &types_.object || merged_[merged_[node].leader].is_mixed);
    };
    const Class* type = types_.of_result(*solution_.body().method);
    if (type == &types_.object || llvm::none_of(part_.returned, is_vague)) return out_.give_back(result);
    const Var narrowed = out_.new_var();
    out_.cast(narrowed, result, *type);
    out_.give_back(narrowed);
  }

  void write_throws() {
    llvm::SmallDenseSet<Var, 4> written;
    for (const auto& [node, sink] : part_.thrown) {
      if (!written.insert(vars_[node]).second) continue;
      out_.add(Flow::Kind::Throw, none, vars_[node]).trace = solution_.trace_of(solution_.sinks[sink], node);
    }
  }

  Var var_for(NodeId id) {
    Var& var = id == unknown ? unknown_var_ : vars_[id];
    if (var != none) return var;
    var = out_.new_var();
    if (id == unknown) {
      out_.share(var, {.type = &types_.object, .may_be_recent = true});
    } else {
      const Node& node = graph_[id];
      out_.share(var, {.type = node.type,
                       .exact = node.exact,
                       .stand_in = node.stand_in,
                       .may_be_recent = node.may_be_recent || node.kind != Node::Kind::Shared,
                       .field = node.field,
                       .static_root = node.static_root});
    }
    return var;
  }

  Var var_for(llvm::ArrayRef<NodeId> nodes) {
    const auto is_shared = [&](NodeId node) { return !part_.marks[node].kept; };
    const bool too_many = static_cast<std::size_t>(llvm::count_if(nodes, is_shared)) > max_shared_kinds;
    llvm::SmallVector<Var, 8> parts;
    for (const NodeId node : nodes) {
      if (!too_many || !is_shared(node)) parts.push_back(var_for(node));
    }
    if (too_many) parts.push_back(blurred_var(llvm::to_vector<8>(llvm::make_filter_range(nodes, is_shared))));
    llvm::sort(parts);
    parts.erase(llvm::unique(parts), parts.end());
    if (parts.size() <= 1) return parts.empty() ? none : parts[0];
    const Var all = out_.new_var();
    for (const Var part : parts) out_.copy(all, part);
    return all;
  }

  /// For escaped objects of too many kinds.
  Var blurred_var(llvm::ArrayRef<NodeId> nodes) {
    Objects all = graph_.blurred(graph_[nodes.front()], true);
    for (const NodeId node : nodes.drop_front()) {
      const Objects next = graph_.blurred(graph_[node], true);
      all.exact &= next.exact && next.type == all.type;
      all.may_be_recent |= next.may_be_recent;
      if (next.type != all.type) all.type = &types_.object;
    }
    if (all.type == &types_.object && !all.exact && all.may_be_recent) return var_for(unknown);
    const Var var = out_.new_var();
    out_.share(var, all);
    return var;
  }

  /// In place of a node: any object that has escaped.
  static constexpr NodeId unknown{none - 2};

  const Solution& solution_;
  const Grain finest_;
  const Graph& graph_;
  Types& types_;
  Leaks leaks_;
  SummaryGraph part_;
  std::optional<Branches> branches_;
  IdVector<NodeId, Merged, 32> merged_;
  llvm::SmallVector<Edge, 16> loads_;
  llvm::SmallVector<Edge, 16> stores_;
  IdVector<NodeId, Var, 32> vars_;
  Var unknown_var_ = none;
  bool has_many_results_ = false;
  std::size_t fresh_classes_ = 0;
  BodyBuilder<Memory> out_;
};

template <typename Memory>
const Body& summarize_in(Memory& memory, const Solution& solution, Grain finest) {
  const Body& code = solution.body();
  if (solution.exhausted) return solution.environment.models.unknown(*code.method, Reason::Budget);
  if (!code.flows.empty()) return Summarizer(solution, finest, memory).run();
  BodyBuilder out(memory, code.method, code.parameter_count);
  return *out.keep(out.finish());
}

}  // namespace

const Body& summarize(const Solution& solution, Arena& arena) {
  return summarize_in(arena, solution, Grain::Fine);
}

const Body& summarize(const Solution& solution, Grain finest, Scratch& memory) {
  return summarize_in(memory, solution, finest);
}

}  // namespace jescape::analysis
