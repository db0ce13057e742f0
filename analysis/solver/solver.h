// Builds the connection graph of one method, applying its callees' summaries inside the fixpoint,
// as arguments may alias.
//
// Invariants: the solver never recurses into a callee. It stops when it needs a summary that is
// not final, and goes on from there later, on any thread. What it does depends only on its key and
// on the answers that it gets. It ends because sets only grow, each call has finitely many targets,
// and calls that summaries bring in share their instances.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>

#include "analysis/classes/class_flow.h"
#include "analysis/solver/holders.h"
#include "analysis/solver/solution.h"
#include "analysis/stacks/sighting.h"
#include "support/keyed_map.h"

namespace jescape::analysis {

class Solver {
 public:
  Solver(Environment& environment, SummaryTable& summaries)
      : environment_(environment), summaries_(summaries), solution_(environment), graph_(solution_.graph) {}

  /// The method must have a function.
  void start(const SummaryKey& key, Goal goal);
  /// For a Body whose calls lead, by Call::code, to objects that are followed. It stops once they escape.
  void start_along(const Body& stack, Scrutiny scrutiny);
  /// The summary that it needs next; null when the solution is complete.
  SummaryEntry* run();
  /// Lets it go on with a provisional summary; null is one with no flows.
  void assume(const SummaryEntry& entry, const Body* summary);

  Solution& solution() { return solution_; }

 private:
  enum class CallId : std::uint32_t {};
  enum class BindingId : std::uint32_t {};

  /// Objects that callees make share a node if these agree.
  struct FreshKey {
    /// Their flow, or else their class.
    const void* maker;
    /// The receiver that keeps them, or else the call under which they are made. In a crowd, neither.
    NodeId keeper = none;
    OpId root = none;
    bool exact = false;
    bool stand_in = false;
    bool returned = false;

    bool operator==(const FreshKey&) const = default;
    unsigned hash() const { return llvm::hash_combine(maker, keeper, root); }
  };

  /// Calls that summaries bring in share an instance if these agree.
  struct InstanceKey {
    const void* body;
    OpId root = none;
    bool cold = false;
    bool is_recovered = false;
    bool is_caught = false;

    bool operator==(const InstanceKey&) const = default;
    unsigned hash() const { return llvm::hash_combine(body, root); }
  };

  /// A Call or Clone flow.
  struct CallState {
    OpId op;
    llvm::ArrayRef<Var> arguments;
    Var result;
    Var thrown;
    /// How many of the receiver's nodes have been dispatched.
    std::uint32_t dispatched = 0;
    bool is_queued = false;
    bool is_asleep = false;
    bool has_unknown_result = false;
    /// It is followed whatever its arguments are.
    bool is_needed = false;
    /// The receivers that go to unknown code.
    Var lost_receivers = none;
    Pile<BindingId> bindings = {};
  };

  /// A call's receivers that share a target.
  struct Binding {
    enum class State : std::uint8_t { Waiting, Queued, Applied };
    CallId call;
    const Method* method;
    /// See SummaryKey::bound.
    const Class* bound;
    /// The exact class of the receivers, if known.
    const Class* receiver_class;
    Var receiver;
    /// The receivers may run another target instead.
    bool is_guess;
    State state = State::Waiting;
    /// Cleared when an argument turns out to have another class than was assumed.
    bool may_specialize = true;
    bool was_postponed = false;
    const SummaryKey* applied_key = nullptr;
  };

  // In solver.cpp.
  void reset(Goal goal, Scrutiny scrutiny);
  void apply_own(const Body& body, const SummaryKey& key);
  const Body& body_of(const SummaryKey& key, Goal goal);
  void apply_flows(InstanceId id);
  void apply_flow(InstanceId id, const Flow& flow);
  OpId new_op(InstanceId id, const Flow& flow);
  FreshKey fresh_key(OpId op) const;
  NodeId fresh_node(OpId op);
  void escape(Var var, Reason reason, OpId op, bool by_proxy = false);
  Instance instance_for(const CallState& call, const Body& body, bool is_guess) const;
  llvm::SmallVector<Var, 8> arguments_of(const Binding& binding) const;
  void add_instance(Instance instance);
  void connect(const Instance& shared, const CallState& call, llvm::ArrayRef<Var> arguments);
  void apply_body(const Binding& binding, const Body& body);
  bool repeats_earlier_call(const Binding& binding, const Body& body);
  llvm::MutableArrayRef<Var> new_var_list(std::size_t count);
  void clone(CallState& call);

  // In solver_calls.cpp.
  const Call& call_of(const CallState& call) const { return *solution_.flow_of(call.op).call; }
  void add_call(OpId op, llvm::ArrayRef<Var> arguments, Var result, Var thrown);
  void wake(CallId id);
  bool is_worth_following(const CallState& call) const;
  bool has_argument(const CallState& call, bool or_external) const;
  void advance(CallId id);
  void put_to_sleep(CallId id);
  bool wake_for_extent();
  bool settle_sleepers();

  // In solver_dispatch.cpp.
  void dispatch(CallId id, NodeId receiver);
  void test_instance(CallState& call, NodeId node);
  void bind(CallId id, const Method* method, NodeId receiver, const Class* receiver_class,
            const Class* bound = nullptr, bool is_guess = false);
  bool defer(CallState& call, NodeId receiver, const Class& bound);
  void call_unknown_code(CallState& call, NodeId receiver, Reason reason, bool by_proxy = false);
  void give_unknown_result(CallState& call);
  void want_class(NodeId node);
  const ClassSet* classes_of(const Node& node, bool at_stake = false) const;

  // In solver_contexts.cpp.
  const Class* exact_class(Var var) const;
  const Class* receiver_type(const Binding& binding) const;
  SummaryEntry* apply_binding(BindingId id);
  SummaryKey specialize(const Binding& binding, SummaryKey key, std::uint16_t wanted);
  bool still_fits(const Binding& binding) const;

  // In solver_in_place.cpp.
  bool reads_callees() const { return scrutiny_ != Scrutiny::Summaries; }
  std::size_t max_read_in_place() const;
  bool has_lost_followed() const;
  void enter_frame(const CallState& call);
  bool postpone(BindingId id, const Body& summary);
  bool resume_postponed();
  void read_in_place(Binding& binding);

  Environment& environment_;
  SummaryTable& summaries_;
  Solution solution_;
  Graph& graph_;
  Goal goal_ = Goal::Summary;
  Scrutiny scrutiny_ = Scrutiny::Summaries;
  /// Past this many steps no further callee is followed; at several times as many, the solver gives up.
  std::uint64_t step_budget_ = 0;
  bool follows_externals_ = false;
  bool has_looked_at_extent_ = false;
  /// One node for all that deferred calls throw.
  NodeId deferred_exceptions_ = none;

  IdVector<CallId, CallState> calls_;
  IdVector<BindingId, Binding> bindings_;
  /// First in, first out, which is near the order of the code.
  std::vector<CallId> call_queue_;
  std::vector<BindingId> binding_queue_;
  std::size_t next_call_ = 0;
  std::size_t next_binding_ = 0;
  std::vector<CallId> sleepers_;
  llvm::DenseMap<const SummaryEntry*, const Body*> assumed_;
  KeyedMap<InstanceKey, InstanceId> shared_instances_;
  /// By summary and by a hash of the arguments.
  llvm::DenseMap<std::pair<const Body*, std::uint64_t>, llvm::SmallVector<BindingId, 1>> first_bindings_;
  KeyedMap<FreshKey, NodeId> shared_fresh_nodes_;
  /// Along a stack: the bindings whose summary loses something, and the code that was read for some of them.
  std::vector<BindingId> postponed_;
  std::optional<Holders> holders_;
  llvm::SmallDenseMap<InstanceId, SummaryKey, 4> read_in_place_;
};

}  // namespace jescape::analysis
