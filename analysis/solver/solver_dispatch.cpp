// Where a virtual call goes: to known targets, to a caller who may know more, or to unknown code.
#include "analysis/body/jdk_facts.h"
#include "analysis/classes/injection.h"
#include "analysis/environment.h"
#include "analysis/solver/solver.h"

namespace jescape::analysis {
namespace {

/// More targets than this are summarised together, once for all calls.
constexpr std::size_t max_separate_targets = 4;
constexpr std::size_t max_targets = 6;
constexpr std::size_t max_hidden_targets = 64;
constexpr std::size_t max_targets_of_jdk_method = 16;
constexpr std::size_t max_targets_of_concrete_class = 24;
constexpr std::size_t max_closed_world_targets = 400;
constexpr std::size_t max_deferred_calls = 8;
constexpr unsigned max_deferred_depth = 4;

/// In the open world a call with many known targets seldom proves anything, unless they are the workings of
/// one package, as the nodes of a regular expression are. In the closed world the program's own are followed,
/// as are the few subclasses of an ArrayList, but not the JDK's hundreds of `toString` and `next`.
bool has_too_many(const Class& bound, const Method& called, llvm::ArrayRef<const Method*> targets,
                  classfile::World world) {
  if (targets.size() <= max_targets) return false;
  const bool is_hidden = !called.owner->is_public() || called.is_package_private();
  if (is_hidden && targets.size() <= max_hidden_targets) return false;
  if (world == classfile::World::Open) return true;
  if (!bound.is_abstract() && bound.super && targets.size() <= max_targets_of_concrete_class) return false;
  const auto is_of_jdk = [](const Method* target) { return target->owner->origin == classfile::Origin::Jdk; };
  return targets.size() > (is_of_jdk(&called) ? max_targets_of_jdk_method : max_closed_world_targets) ||
         static_cast<std::size_t>(llvm::count_if(targets, is_of_jdk)) > max_targets;
}

const Class& narrower(const Class& bound, const Class* other) {
  return other && classfile::is_subtype(*other, bound) ? *other : bound;
}

/// In the closed world a key that is no Comparable has no subclass that is one, unless the program shows it.
/// A framework's subclass may add interfaces, but then it overrides `toString` too.
bool never_implements(Environment& environment, const Class& type, const Class& bound, const Method& method) {
  classfile::Hierarchy& hierarchy = environment.hierarchy;
  if (hierarchy.world() == classfile::World::Open || !bound.is_interface() || !is_jdk(bound) ||
      !method.is_abstract() || type.is_interface() || type.is_array() || !type.super ||
      !environment.types.to_string)
    return false;
  const classfile::Targets& targets = hierarchy.targets(type, method);
  return targets.methods.empty() && !targets.missing &&
         !hierarchy.targets(type, *environment.types.to_string).open;
}

}  // namespace

/// The classes that a node can have, if all the code that could supply them is in sight.
const ClassSet* Solver::classes_of(const Node& node, bool at_stake) const {
  const bool is_own_parameter = node.kind == Node::Kind::Parameter && solution_.body().function;
  if (!node.field && !is_own_parameter) return nullptr;
  // Reading a whole package of the JDK is worth it only where a verdict is at stake.
  const classfile::Member& member =
      node.field ? *node.field : static_cast<const classfile::Member&>(*solution_.body().method);
  const bool is_near = member.is_private() || (node.field && member.is_final());
  if (member.owner->origin == classfile::Origin::Jdk && !is_near && !at_stake) return nullptr;
  if (node.field ? may_be_injected(*node.field) : may_be_injected(*solution_.body().method)) return nullptr;
  const ClassSet& classes = node.field
                                ? environment_.class_flow.of_field(*node.field)
                                : environment_.class_flow.of_parameter(*solution_.body().method, node.index);
  return classes.proven ? &classes : nullptr;
}

void Solver::dispatch(CallId id, NodeId receiver) {
  CallState& call = calls_[id];
  const Method& method = *call_of(call).method;
  const Class& named = *call_of(call).bound;
  const Node node = graph_[receiver];
  graph_.spend(4);
  if (!may_pass_cast(*node.type, node.exact, named)) return;
  if (node.exact) return bind(id, classfile::select_method(*node.type, method), receiver, node.type);

  const Class& bound = narrower(narrower(named, node.type), graph_.cast_type(call.arguments[0]));
  if (never_implements(environment_, *node.type, bound, method)) return;
  if (bound.is_array() || method.is_final()) return bind(id, &method, receiver, nullptr);
  if (bound.is_final()) return bind(id, classfile::select_method(bound, method), receiver, &bound);

  const classfile::Targets& targets = environment_.hierarchy.targets(bound, method);
  if (targets.open || targets.methods.size() > 1) {
    const bool at_stake = goal_ == Goal::Verdicts && targets.open && has_argument(call, false);
    const ClassSet* classes = node.field ? classes_of(node, at_stake) : nullptr;
    if ((!classes || classes->classes.size() > 1) && defer(call, receiver, bound)) return;
    if (!node.field) classes = classes_of(node);
    if (classes && (targets.open || classes->classes.size() <= targets.methods.size())) {
      for (const Class* type : classes->classes) {
        if (classfile::may_be_instance(*type, bound))
          bind(id, classfile::select_method(*type, method), receiver, type);
      }
      return;
    }
  }
  if (targets.open) {
    call_unknown_code(call, receiver, targets.missing ? Reason::MissingClass : Reason::UnknownCallee,
                      targets.by_proxy);
  } else if (has_too_many(bound, method, targets.methods, environment_.hierarchy.world())) {
    call_unknown_code(call, receiver, Reason::ManyCallees);
  } else if (targets.methods.size() > max_separate_targets) {
    bind(id, &method, receiver, nullptr, &bound, true);
  } else {
    for (const Method* target : targets.methods)
      bind(id, target, receiver, nullptr, nullptr, targets.methods.size() > 1);
  }
}

void Solver::test_instance(CallState& call, NodeId id) {
  const Node& node = graph_[id];
  if (call_of(call).kind == Call::Kind::EscapeIfInstance) {
    const auto may_be = [&](const Class* type) { return may_pass_cast(*node.type, node.exact, *type); };
    const bool is_settled = node.state == Node::State::Escaped && call.arguments.size() == 1;
    if (is_settled || llvm::none_of(call_of(call).types, may_be)) return;
  } else {
    const auto is_of_jdk = [](const Class* type) { return jdk::is_trusted(*type); };
    const ClassSet* classes = node.field ? classes_of(node) : nullptr;
    if (node.exact ? is_of_jdk(node.type) : classes && llvm::all_of(classes->classes, is_of_jdk)) return;
  }
  if (node.exact || !defer(call, id, *node.type)) call_unknown_code(call, id, Reason::UnknownCallee);
}

void Solver::bind(CallId id, const Method* method, NodeId receiver, const Class* receiver_class,
                  const Class* bound, bool is_guess) {
  CallState& call = calls_[id];
  if (!method) return call_unknown_code(call, receiver, Reason::MissingClass);
  if (method->is_abstract() && !bound) return;
  for (const BindingId index : call.bindings.items()) {
    const Binding& binding = bindings_[index];
    if (binding.method == method && binding.receiver_class == receiver_class && binding.bound == bound) {
      return graph_.add(binding.receiver, receiver);
    }
  }
  const Var receivers = receiver == none ? none : graph_.new_vars();
  if (receiver != none) graph_.add(receivers, receiver);
  call.bindings.push(solution_.memory,
                     bindings_.add({id, method, bound, receiver_class, receivers, is_guess}));
  if (goal_ == Goal::Verdicts && solution_.is_own(call.op)) {
    solution_.dispatched.emplace_back(solution_.flow_of(call.op).value, method->is_synchronized());
  }
}

void Solver::want_class(NodeId id) {
  const Node& node = graph_[id];
  if (node.kind == Node::Kind::Parameter && !node.exact && node.index < SummaryKey::max_classes) {
    solution_.wants_class |= 1U << node.index;
  }
}

bool Solver::defer(CallState& call, NodeId receiver, const Class& bound) {
  const Node& node = graph_[receiver];
  // The many targets of a group would fill the quota with calls on their own fields.
  const bool is_in_argument = node.kind == Node::Kind::Loaded && node.depth == 1 &&
                              graph_[node.root].kind == Node::Kind::Parameter && graph_[node.root].index > 0;
  const bool may_wait =
      solution_.body().function ? node.is_external() : node.kind == Node::Kind::Parameter || is_in_argument;
  if (goal_ != Goal::Summary || !may_wait || node.depth > max_deferred_depth ||
      (node.state == Node::State::Escaped && node.kind != Node::Kind::Parameter)) {
    return false;
  }
  // A summary for the exact class of `this` is smaller and more precise, but a constructor would need one for
  // each subclass.
  const Method& method = *solution_.body().method;
  if (node.index == 0 && !method.is_static() && !method.is_constructor()) {
    want_class(receiver);
    return false;
  }
  const Call& target = call_of(call);
  const bool cold = solution_.is_cold(call.op);
  const bool catches = call.thrown != none;
  // One pending call serves all the receivers of an instruction, and all the instructions of a receiver.
  auto found = llvm::find_if(solution_.deferred, [&](const DeferredCall& other) {
    const Call& other_target = *solution_.flow_of(other.op).call;
    const bool shares_receivers = other.op == call.op || graph_.holds(other.arguments[0], receiver);
    return shares_receivers && other_target.method == target.method && other.bound == &bound &&
           other_target.types.data() == target.types.data() &&
           other_target.among_peers == target.among_peers && other.catches == catches &&
           (cold || !other.cold);
  });
  if (found == solution_.deferred.end()) {
    const std::size_t alike = std::ranges::count(solution_.deferred, cold, &DeferredCall::cold);
    if (alike >= (cold ? max_deferred_calls / 2 : max_deferred_calls)) {
      want_class(receiver);
      return false;
    }
    const auto arguments = new_var_list(call.arguments.size());
    for (const Var argument : arguments) graph_.raise(argument, Node::State::Exposed);
    found = solution_.deferred.insert(found,
                                      {call.op, &bound, cold, catches, false, target.constants, arguments});
  }
  DeferredCall& deferred = *found;
  solution_.leave_unfollowed(call.op);
  graph_.add(deferred.arguments[0], receiver);
  if (!llvm::is_contained(llvm::map_range(deferred.parts.items(), std::mem_fn(&DeferredCall::Part::op)),
                          call.op))
    deferred.parts.push(solution_.memory, {call.op, call.arguments});
  deferred.is_recovered |= solution_.is_recovered(call.op);
  deferred.constants.zero &= target.constants.zero;
  deferred.constants.one &= target.constants.one;
  for (std::size_t index = 1; index < call.arguments.size(); ++index) {
    if (call.arguments[index] != none) graph_.copy(deferred.arguments[index], call.arguments[index]);
  }
  const auto deliver = [&](Var var, NodeId& result, const Class* type) {
    if (var == none || !type) return;
    if (result == none) result = graph_.new_node(Node::Kind::Result, {type});
    graph_.add(var, result);
  };
  deliver(call.result, deferred.result, environment_.types.of_result(*target.method));
  deliver(call.thrown, deferred_exceptions_, &environment_.types.object);
  if (catches) deferred.thrown = deferred_exceptions_;
  deferred.result_matters |= target.result_matters;
  return true;
}

void Solver::call_unknown_code(CallState& call, NodeId receiver, Reason reason, bool by_proxy) {
  if (call.lost_receivers == none) {
    solution_.leave_unfollowed(call.op);
    call.lost_receivers = graph_.new_vars();
    escape(call.lost_receivers, reason, call.op, by_proxy);
    for (const Var argument : call.arguments.drop_front(call_of(call).kind == Call::Kind::Direct ? 0 : 1)) {
      if (argument == none) continue;
      const Var passed = call_of(call).among_peers ? graph_.new_vars() : argument;
      if (passed != argument) graph_.cast(passed, argument, *call_of(call).method->owner);
      escape(passed, reason, call.op, by_proxy);
    }
    give_unknown_result(call);
  }
  if (receiver != none) graph_.add(call.lost_receivers, receiver);
}

void Solver::give_unknown_result(CallState& call) {
  if (call.result == none || std::exchange(call.has_unknown_result, true)) return;
  if (const Class* type = environment_.types.of_result(*call_of(call).method)) {
    graph_.add(call.result, graph_.shared_node({.type = type, .may_be_recent = true}));
  }
}

}  // namespace jescape::analysis
