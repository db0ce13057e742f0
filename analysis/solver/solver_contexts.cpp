// Which summary of a target fits a call: the plain one, or one for its constants and exact classes.
#include "analysis/environment.h"
#include "analysis/solver/solver.h"

namespace jescape::analysis {
namespace {

/// Null if the declared type tells too little.
const Class* likely_class(const Class* declared) {
  return declared && declared->super && !declared->is_abstract() && !declared->is_missing() ? declared
                                                                                            : nullptr;
}

}  // namespace

SummaryEntry* Solver::apply_binding(BindingId id) {
  Binding binding = bindings_[id];
  CallState& call = calls_[binding.call];
  if (!is_worth_following(call)) {
    bindings_[id].state = Binding::State::Waiting;
    put_to_sleep(binding.call);
    return nullptr;
  }
  const Method& method = *binding.method;
  const Constants constants = call_of(call).constants;
  const Body* body = binding.bound ? nullptr : environment_.models.of(method, constants);
  const ir::Function* function = body || binding.bound ? nullptr : environment_.functions.of(method);
  if (!body && !binding.bound && !function) body = &environment_.models.unknown(method, Reason::MissingClass);

  SummaryKey key{&method, binding.bound};
  if (function && constants != Constants{})
    key.constants = constants.masked(environment_.tested_parameters(*function));
  while (!body && graph_.steps() <= step_budget_) {
    SummaryEntry& entry = summaries_[key];
    body = entry.summary.load(std::memory_order_acquire);
    // A plain summary that is still provisional is not specialised: each class would get a copy of its cycle.
    const bool is_settled = body || key.classes != SummaryKey().classes || key.receiver_type;
    if (!body) body = assumed_.lookup(&entry);
    if (!body) return &entry;
    const SummaryKey special = body->wants_class && (call.result != none || has_argument(call, true))
                                   ? specialize(binding, key, body->wants_class)
                                   : key;
    if (special != key && is_settled) {
      key = special;
      body = nullptr;
    } else {
      binding.applied_key = &entry.key;
    }
  }
  if (body && binding.applied_key && postpone(id, *body)) return nullptr;
  binding.state = Binding::State::Applied;
  bindings_[id] = binding;
  if (!body) solution_.leave_unfollowed(call.op);
  apply_body(bindings_[id], body ? *body : environment_.models.unknown(method, Reason::Budget));
  return nullptr;
}

/// The one class that all objects of the Var have so far, or null.
const Class* Solver::exact_class(Var var) const {
  const Class* found = nullptr;
  for (const NodeId id : graph_.nodes_of(var)) {
    const Node& node = graph_[id];
    const ClassSet* classes = !node.exact && node.field ? classes_of(node) : nullptr;
    const Class* type = node.exact                                ? node.type
                        : classes && classes->classes.size() == 1 ? classes->classes[0]
                                                                  : nullptr;
    if (!type || (found && found != type)) return nullptr;
    found = type;
  }
  return found;
}

/// The one type of the JDK that all receivers have so far, if it says more than the class of the target; else
/// null. `addAll` on a HashSet then calls the `add` of a few sets, not that of every collection. In the open
/// world even those few are unknown code.
const Class* Solver::receiver_type(const Binding& binding) const {
  if (environment_.hierarchy.world() == classfile::World::Open || binding.method->is_static() ||
      binding.method->is_constructor() || binding.bound)
    return nullptr;
  const Call& call = call_of(calls_[binding.call]);
  const Class* found = nullptr;
  for (const NodeId id : graph_.nodes_of(arguments_of(binding).front())) {
    const Class* type = graph_[id].type;
    if (call.kind == Call::Kind::Virtual && classfile::is_subtype(*call.bound, *type)) type = call.bound;
    if (found && found != type) return nullptr;
    found = type;
  }
  const Class& owner = *binding.method->owner;
  return found && is_jdk(*found) && found != &owner && classfile::is_subtype(*found, owner) ? found : nullptr;
}

SummaryKey Solver::specialize(const Binding& binding, SummaryKey key, std::uint16_t wanted) {
  for (const auto [index, argument] : llvm::enumerate(calls_[binding.call].arguments)) {
    if (index >= SummaryKey::max_classes || !(wanted >> index & 1) || key.classes[index]) continue;
    const Var var = index == 0 && binding.receiver != none ? binding.receiver : argument;
    if (index == 0 && binding.receiver_class) {
      key.classes[0] = binding.receiver_class;
    } else if (binding.may_specialize) {
      // Any class fits an argument that has no objects yet, as in the first round of a cycle.
      const bool is_empty = var != none && graph_.nodes_of(var).empty();
      key.classes[index] =
          is_empty ? likely_class(environment_.types.of_parameters(*key.method)[index]) : exact_class(var);
    }
    if (key.classes[index]) continue;
    for (const NodeId node : graph_.nodes_of(var)) want_class(node);
    if (index == 0 && binding.may_specialize) key.receiver_type = receiver_type(binding);
  }
  return key;
}

bool Solver::still_fits(const Binding& binding) const {
  if (!binding.applied_key) return true;
  if (binding.applied_key->receiver_type && binding.applied_key->receiver_type != receiver_type(binding))
    return false;
  const auto arguments = calls_[binding.call].arguments;
  for (const auto [index, type] : llvm::enumerate(binding.applied_key->classes)) {
    if (!type || (index == 0 && binding.receiver_class)) continue;
    const Var var = index == 0 && binding.receiver != none ? binding.receiver : arguments[index];
    if (!graph_.nodes_of(var).empty() && exact_class(var) != type) return false;
  }
  return true;
}

}  // namespace jescape::analysis
