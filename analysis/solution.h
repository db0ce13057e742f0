// A method's connection graph, with the record of which flow made each part of it.
#pragma once

#include "analysis/graph.h"
#include "analysis/lowering.h"
#include "analysis/summary_table.h"
#include "analysis/trace.h"

namespace jescape::analysis {

using InstanceId = std::uint32_t;

/// A Body as it is applied in the graph. Instance 0 is the method's own.
struct Instance {
  const Body* body = nullptr;
  /// The call that it serves, and the flow of instance 0 under which that lies.
  OpId call = none;
  OpId root = none;
  bool cold = false;
  /// The steps from the method down to it.
  std::uint32_t distance = 0;
  llvm::ArrayRef<Var> parameters = {};
  Var first_local = none;
  Var result = none;
  /// `none`: out of the method.
  Var thrown = none;

  Var operator[](Var var) const {
    return var == none               ? none
           : var < parameters.size() ? parameters[var]
                                     : first_local + var - parameters.size();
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
};

struct Made {
  OpId op;
  NodeId node;
};

/// A virtual call that is left to a caller, who may know the receiver's class.
struct DeferredCall {
  OpId op;
  NodeId receiver;
  const Class* bound;
  bool cold;
  bool catches;
  bool result_matters;
  Constants constants;
  llvm::ArrayRef<Var> arguments;
  NodeId result = none;
  NodeId thrown = none;
};

struct Solution {
  explicit Solution(Environment& shared) : environment(shared), graph(shared, memory) {}
  void clear();

  const Body& body() const { return *instances.front().body; }
  const Flow& flow_of(OpId op) const { return *ops[op].flow; }
  const Instance& instance_of(OpId op) const { return instances[ops[op].instance]; }
  bool is_cold(OpId op) const { return flow_of(op).cold || instance_of(op).cold; }
  /// The flow of the method's own Body under which `op` lies.
  const Flow& root_flow(OpId op) const { return flow_of(ops[op].instance == 0 ? op : instance_of(op).root); }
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
  std::vector<Instance> instances;
  std::vector<Op> ops;
  std::vector<Sink> sinks;
  std::vector<Made> made;
  std::vector<DeferredCall> deferred;
  /// Calls of the method's own that were dispatched, and whether a target is `synchronized`.
  std::vector<std::pair<ir::ValueId, bool>> dispatched;
  /// A call of the method's own, and a later one that does the same and has no instance.
  std::vector<std::pair<ir::ValueId, ir::ValueId>> repeats;
  /// Calls that were not followed because their arguments, listed here, had escaped already.
  std::vector<std::pair<OpId, llvm::ArrayRef<Var>>> passed_over;
  /// See Body::wants_class.
  std::uint16_t wants_class = 0;
  /// The steps ran out before the graph was complete, so it proves nothing.
  bool exhausted = false;

 private:
  const Trace* finish_trace(OpId op, NodeId node, Step step) const;
};

}  // namespace jescape::analysis
