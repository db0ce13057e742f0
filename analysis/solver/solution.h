// A method's connection graph, with the record of which flow made each part of it.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analysis/body/lowering.h"
#include "analysis/paths/trace.h"
#include "analysis/solver/graph.h"
#include "analysis/summary/summary_table.h"

namespace jescape::analysis {

enum class InstanceId : std::uint32_t {};

inline constexpr InstanceId own_instance{0};

/// A Body as it is applied in the graph.
struct Instance {
  const Body* body = nullptr;
  /// The call that it serves, and the flow of the nearest code in place under which that lies.
  OpId call = none;
  OpId root = none;
  /// It is code, not a summary or a model: the method's own, or that of a callee along a stack.
  bool is_in_place = false;
  /// It runs only on the way to a throw out of the method.
  bool cold = false;
  /// The method may catch what it throws, and then return.
  bool is_recovered = false;
  /// Its call has several possible targets; it or a call above it has.
  bool is_guess = false;
  bool is_under_guess = false;
  /// The steps from the method down to it.
  std::uint32_t distance = 0;
  llvm::ArrayRef<Var> parameters = {};
  Var first_local = none;
  Var result = none;
  /// `none`: out of the method.
  Var thrown = none;

  bool is_cold(const Flow& flow) const { return cold || (flow.cold && !is_recovered); }
  Var operator[](Var var) const {
    if (var == none) return none;
    const std::uint32_t index = index_of(var);
    return index < parameters.size() ? parameters[index]
                                     : Var(index_of(first_local) + index - parameters.size());
  }
};

struct Op {
  const Flow* flow;
  InstanceId instance;
};

/// A way out of the method.
struct Sink {
  Step::Kind kind;
  Reason reason;
  bool cold;
  Var var;
  OpId op;
  bool by_proxy = false;
};

struct Made {
  OpId op;
  NodeId node;
};

/// A virtual call that is left to a caller, who may know the receiver's class.
struct DeferredCall {
  OpId op;
  const Class* bound;
  bool cold;
  bool catches;
  bool result_matters;
  Constants constants;
  llvm::ArrayRef<Var> arguments;
  NodeId result = none;
  NodeId thrown = none;
  bool is_recovered = false;
  /// The calls that it stands for, the first of which is `op`.
  struct Part {
    OpId op;
    llvm::ArrayRef<Var> arguments;
  };
  Pile<Part> parts = {};
};

struct Solution {
  explicit Solution(Environment& shared) : environment(shared), graph(shared, memory) {}
  void clear();

  const Body& body() const { return *instances.front().body; }
  const Flow& flow_of(OpId op) const { return *ops[op].flow; }
  /// It is a flow of the method's own Body.
  bool is_own(OpId op) const { return ops[op].instance == own_instance; }
  const Instance& instance_of(OpId op) const { return instances[ops[op].instance]; }
  bool is_cold(OpId op) const { return instance_of(op).is_cold(flow_of(op)); }
  /// Whether the method may catch what a call throws, and then return.
  bool is_recovered(OpId call) const;
  /// Whether the steps to the flow include a guess.
  bool is_guess(OpId op) const;
  /// The flow of the method's own Body under which `op` lies.
  OpId root_of(OpId op) const { return is_own(op) ? op : instance_of(op).root; }
  const Flow& root_flow(OpId op) const { return flow_of(root_of(op)); }
  Var var_of(ir::ValueId value) const { return instances.front()[body().var_of[value]]; }
  /// Whether an SSA value of the method may hold the node.
  bool holds(ir::ValueId value, NodeId node) const { return graph.holds(var_of(value), node); }

  /// Records that some receivers of a call are not followed here.
  void leave_unfollowed(OpId call);
  /// Whether the calls down to the flow were followed for all their receivers. If not, the same instruction
  /// may also run out of sight.
  bool is_followed_whole(OpId op) const;
  /// Whether a value comes from a call with several possible targets, other than one that makes `node`.
  bool comes_from_guess(ir::ValueId value, NodeId node) const;
  /// The length of `trace_of(op, ...)`, near enough to compare.
  std::uint32_t distance(OpId op) const;

  /// The steps by which `node` comes to a store or a sink.
  const Trace* trace_of(const Store& store, NodeId node) const;
  const Trace* trace_of(const Sink& sink, NodeId node) const;
  /// The calls by which `node` comes to the method that holds `op`, followed by `rest`.
  const Trace* approach(OpId op, NodeId node, const Trace* rest) const;
  /// The parameter as which `instance` gets `node`, or -1.
  std::int32_t parameter_holding(const Instance& instance, NodeId node) const;

  Environment& environment;
  Scratch memory;
  Graph graph;
  IdVector<InstanceId, Instance> instances;
  IdVector<OpId, Op> ops;
  std::vector<Sink> sinks;
  std::vector<Made> made;
  std::vector<DeferredCall> deferred;
  /// Calls of the method's own, once for each target, and whether that is `synchronized`.
  std::vector<std::pair<ir::ValueId, bool>> dispatched;
  /// A call of the method's own, and a later one that does the same and has no instance. Sorted once the
  /// solution is complete.
  std::vector<std::pair<ir::ValueId, ir::ValueId>> repeats;
  /// Calls that were not followed because their arguments, listed here, had escaped already.
  std::vector<std::pair<OpId, llvm::ArrayRef<Var>>> passed_over;
  /// A call of the method's own, and the result of a call at or under it that has several possible targets.
  std::vector<std::pair<ir::ValueId, Var>> guessed_results;
  /// See Body::followed.
  Var followed = none;
  /// See Body::wants_class.
  std::uint16_t wants_class = 0;
  /// The steps ran out before the graph was complete, so it proves nothing.
  bool exhausted = false;

 private:
  const Trace* finish_trace(OpId op, NodeId node, Step step) const;
  const Trace* lead_up_to(OpId call, NodeId node, const Trace* rest) const;
  const Trace* mark_guessed_operands(OpId op, NodeId node, const Trace* trace) const;

  /// A root, and the hash of the signature of a call under it.
  llvm::SmallDenseSet<std::pair<OpId, std::uint32_t>, 8> unfollowed_;
};

}  // namespace jescape::analysis
