// Which calls are worth following, and when.
#include "analysis/environment.h"
#include "analysis/solver/solver.h"

namespace jescape::analysis {
namespace {

constexpr std::size_t max_calls_for_extent = 8;

}  // namespace

void Solver::add_call(OpId op, llvm::ArrayRef<Var> arguments, Var result, Var thrown) {
  const Flow& flow = solution_.flow_of(op);
  if (flow.kind == Flow::Kind::Call && flow.call->code) return enter_frame({op, arguments, result, thrown});
  const CallId id = calls_.add({op, arguments, result, thrown});
  for (const Var argument : arguments) {
    if (argument != none) graph_.watch(argument, index_of(id));
  }
  wake(id);
}

void Solver::wake(CallId id) {
  if (!std::exchange(calls_[id].is_queued, true)) call_queue_.push_back(id);
}

/// A callee that gets only escaped objects can change nothing that is tracked. Nor, for verdicts,
/// can one that gets only the caller's objects while none of them leads to a fresh one, unless it may leave
/// an object there that the call above it returns.
bool Solver::is_worth_following(const CallState& call) const {
  const bool is_under_site = !solution_.is_own(call.op) && solution_.root_flow(call.op).target != none;
  return call.is_needed || (call.result != none && call_of(call).result_matters) ||
         has_argument(call, follows_externals_ || is_under_site);
}

/// One that has not escaped, and is fresh or, if `or_external`, the caller's.
bool Solver::has_argument(const CallState& call, bool or_external) const {
  return llvm::any_of(call.arguments, [&](Var argument) {
    return llvm::any_of(graph_.nodes_of(argument), [&](NodeId id) {
      const Node& node = graph_[id];
      return node.state != Node::State::Escaped && (or_external || node.kind == Node::Kind::Fresh);
    });
  });
}

void Solver::put_to_sleep(CallId id) {
  if (!std::exchange(calls_[id].is_asleep, true)) sleepers_.push_back(id);
}

/// An object that escapes on one path may escape on the others too, in calls that were passed over.
/// In a small method of the input they are followed after all. False if there are none.
bool Solver::wake_for_extent() {
  const ir::Function* function = solution_.body().function;
  if (!function || function->blocks.size() <= 2 || sleepers_.size() > max_calls_for_extent ||
      function->method->owner->origin != classfile::Origin::Input) {
    return false;
  }
  const auto is_in_doubt = [&](NodeId id) {
    const Node& node = graph_[id];
    const bool is_asked_about =
        goal_ == Goal::Verdicts
            ? node.kind == Node::Kind::Fresh
            : node.kind == Node::Kind::Parameter && (node.index > 0 || function->method->is_static());
    return is_asked_about && llvm::none_of(solution_.sinks, [&](const Sink& sink) {
             return !sink.cold && graph_.holds(sink.var, id) &&
                    (*function)[solution_.root_flow(sink.op).value].block == ir::BlockId::Entry &&
                    !solution_.flow_of(sink.op).branch;
           });
  };
  bool woke = false;
  for (const CallId id : sleepers_) {
    CallState& call = calls_[id];
    if (!call.is_asleep || solution_.is_cold(call.op)) continue;
    call.is_needed = llvm::any_of(
        call.arguments, [&](Var argument) { return llvm::any_of(graph_.nodes_of(argument), is_in_doubt); });
    if (call.is_needed) wake(id);
    woke |= call.is_needed;
  }
  return woke;
}

/// With nothing else to do, the calls that were passed over get an unknown result. False if there are none.
bool Solver::settle_sleepers() {
  if (!follows_externals_ && graph_.exposes_fresh_objects()) {
    follows_externals_ = true;
    for (const CallId id : calls_.ids()) wake(id);
    return true;
  }
  if (!sleepers_.empty() && !std::exchange(has_looked_at_extent_, true) && wake_for_extent()) return true;
  for (const CallId id : sleepers_) {
    CallState& call = calls_[id];
    if (!std::exchange(call.is_asleep, false)) continue;
    give_unknown_result(call);
    solution_.leave_unfollowed(call.op);
    if (!solution_.is_cold(call.op)) solution_.passed_over.emplace_back(call.op, call.arguments);
  }
  const bool had_sleepers = !sleepers_.empty();
  sleepers_.clear();
  return had_sleepers;
}

void Solver::advance(CallId id) {
  CallState& call = calls_[id];
  call.is_queued = false;
  graph_.spend(1 + call.bindings.size());
  if (solution_.flow_of(call.op).kind == Flow::Kind::Clone) return clone(call);

  const Call& target = call_of(call);
  const bool is_direct = target.kind == Call::Kind::Direct;
  if (is_direct && call.bindings.size() == 0) bind(id, target.method, none, nullptr);
  const auto receivers = graph_.nodes_of(is_direct ? none : call.arguments[0]).drop_front(call.dispatched);
  if (!receivers.empty()) {
    if (!is_worth_following(call)) return put_to_sleep(id);
    call.is_asleep = false;
    call.dispatched += receivers.size();
    for (const NodeId receiver : receivers) {
      if (target.kind == Call::Kind::Virtual) {
        dispatch(id, receiver);
      } else {
        test_instance(call, receiver);
      }
    }
  }
  for (const BindingId index : call.bindings.items()) {
    Binding& binding = bindings_[index];
    if (binding.state == Binding::State::Applied && !still_fits(binding)) {
      binding = {
          id, binding.method, binding.bound, binding.receiver_class, binding.receiver, binding.is_guess};
      binding.may_specialize = false;
    }
    if (binding.state != Binding::State::Waiting) continue;
    if (!is_worth_following(call)) return put_to_sleep(id);
    call.is_asleep = false;
    binding.state = Binding::State::Queued;
    binding_queue_.push_back(index);
  }
}

}  // namespace jescape::analysis
