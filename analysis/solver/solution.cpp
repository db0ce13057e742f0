#include "analysis/solver/solution.h"

#include <llvm/ADT/SetVector.h>

#include "analysis/environment.h"

namespace jescape::analysis {

void Solution::clear() {
  graph.clear();
  memory.Reset();
  instances.clear();
  ops.clear();
  sinks.clear();
  made.clear();
  deferred.clear();
  dispatched.clear();
  repeats.clear();
  passed_over.clear();
  guessed_results.clear();
  unfollowed_.clear();
  followed = none;
  wants_class = 0;
  exhausted = false;
}

bool Solution::is_recovered(OpId call) const {
  const Call& made = *flow_of(call).call;
  return instance_of(call).is_recovered || (made.thrown != none && !made.is_rethrown);
}

bool Solution::is_guess(OpId op) const {
  const Trace* trace = flow_of(op).trace;
  return instance_of(op).is_under_guess || (trace && trace->guess != Guess::None);
}

void Solution::leave_unfollowed(OpId call) {
  const Call& made = *flow_of(call).call;
  if (made.kind == Call::Kind::Direct || made.kind == Call::Kind::Virtual)
    unfollowed_.insert({root_of(call), made.method->signature_hash});
}

bool Solution::is_followed_whole(OpId op) const {
  for (OpId call = instance_of(op).call; call != none; call = instance_of(call).call) {
    if (unfollowed_.contains({root_of(op), flow_of(call).call->method->signature_hash})) return false;
  }
  return true;
}

bool Solution::comes_from_guess(ir::ValueId value, NodeId node) const {
  constexpr std::size_t max_values = 16;
  const ir::Function& function = *body().function;
  llvm::SmallSetVector<ir::ValueId, max_values> values;
  values.insert(value);
  for (std::size_t next = 0; next < std::min(values.size(), max_values); ++next) {
    const ir::ValueId at = values[next];
    const ir::Op op = function[at].op;
    const auto operands = function.operands(at);
    const auto makes_node = [&](const Made& it) { return it.node == node && root_flow(it.op).value == at; };
    if (op == ir::Op::Invoke && llvm::any_of(made, makes_node)) continue;
    const bool is_node = node != none && holds(at, node);
    const auto gives_value = [&](const std::pair<ir::ValueId, Var>& guess) {
      if (guess.first != at) return false;
      if (is_node) return graph.holds(guess.second, node);
      return llvm::any_of(graph.nodes_of(guess.second), [&](NodeId result) { return holds(at, result); });
    };
    if (llvm::any_of(guessed_results, gives_value)) return true;
    const bool passes_on = op == ir::Op::Phi || op == ir::Op::CheckCast;
    if (!passes_on && op != ir::Op::GetField && op != ir::Op::ArrayLoad && op != ir::Op::Invoke) continue;
    for (const ir::ValueId operand : operands) {
      if (!is_node || !passes_on || holds(operand, node)) values.insert(operand);
    }
  }
  return false;
}

std::uint32_t Solution::distance(OpId op) const {
  const Flow& flow = flow_of(op);
  const std::uint32_t own =
      (flow.trace ? flow.trace->length : 0) + (!flow.trace || flow.kind == Flow::Kind::Call);
  return std::min(instance_of(op).distance + own, Trace::max_length);
}

std::int32_t Solution::parameter_holding(const Instance& instance, NodeId node) const {
  for (std::uint32_t index = 0; node != none && index < instance.parameters.size(); ++index) {
    if (graph.holds(instance.parameters[index], node)) return index;
  }
  return -1;
}

const Trace* Solution::approach(OpId op, NodeId node, const Trace* rest) const {
  for (const Instance* instance = &instance_of(op); instance->call != none;
       instance = &instance_of(instance->call)) {
    const Flow& flow = flow_of(instance->call);
    if (!flow.call->place.method) continue;
    rest = make_trace(environment.arena,
                      {.kind = Step::Kind::Passed,
                       .guess = instance->is_guess ? Guess::Callee : Guess::None,
                       .parameter = parameter_holding(*instance, node),
                       .place = flow.call->place,
                       .callee = instance->body->method},
                      rest);
    rest = lead_up_to(instance->call, node, rest);
  }
  return rest;
}

/// Puts the steps to a call that a summary brought in before `rest`, which starts at that call.
const Trace* Solution::lead_up_to(OpId call, NodeId node, const Trace* rest) const {
  const Flow& flow = flow_of(call);
  if (flow.call->is_merged) rest = mark_trace(environment.arena, Guess::Merged, rest);
  const auto holds_node = [&](Var argument) { return graph.holds(instance_of(call)[argument], node); };
  const bool is_argument = node != none && llvm::any_of(flow.call->arguments, holds_node);
  return join_traces(environment.arena, is_argument ? Trace::Kind::Then : Trace::Kind::Carried, flow.trace,
                     rest);
}

const Trace* Solution::trace_of(const Store& store, NodeId node) const {
  const Step step{.kind = Step::Kind::Stored,
                  .in_any_field = !store.field->owner && store.field != &array_elements,
                  .field = store.field->owner ? store.field : nullptr};
  return mark_guessed_operands(store.op, node, finish_trace(store.op, node, step));
}

const Trace* Solution::trace_of(const Sink& sink, NodeId node) const {
  const Step step{.kind = sink.kind, .reason = sink.reason, .by_proxy = sink.by_proxy};
  return mark_guessed_operands(sink.op, node, finish_trace(sink.op, node, step));
}

/// What a call returns is no step of a path, but the path rests on it if that is the object or its holder.
const Trace* Solution::mark_guessed_operands(OpId op, NodeId node, const Trace* trace) const {
  if (guessed_results.empty()) return trace;
  const ir::Function& function = *body().function;
  const auto operands = function.operands(root_flow(op).value);
  const bool is_store = flow_of(op).kind == Flow::Kind::Store;
  for (const auto [index, operand] : llvm::enumerate(operands)) {
    if ((holds(operand, node) || (is_store && index == 0)) && comes_from_guess(operand, node))
      return mark_trace(environment.arena, Guess::Callee, trace);
  }
  return trace;
}

/// Gives `step` its place, unless the flow has its steps already.
const Trace* Solution::finish_trace(OpId op, NodeId node, Step step) const {
  const Flow& flow = flow_of(op);
  const Instance& instance = instance_of(op);
  if (flow.kind != Flow::Kind::Call && flow.trace) return approach(op, node, flow.trace);

  if (flow.kind == Flow::Kind::Call) {
    step.place = flow.call->place.method ? flow.call->place : Place{instance.body->method, 0};
    step.callee = flow.call->method;
    const auto holds_node = [&](Var argument) { return graph.holds(instance[argument], node); };
    const auto* argument = llvm::find_if(flow.call->arguments, holds_node);
    if (argument != flow.call->arguments.end()) step.parameter = argument - flow.call->arguments.begin();
  } else if (const ir::Function* function = instance.body->function) {
    const ir::Instruction& instruction = (*function)[flow.value];
    step.place = {function->method, instruction.bci};
    if (instruction.op == ir::Op::PutStatic || (instruction.op == ir::Op::PutField && step.field)) {
      step.field = environment.program.resolve_field(*instruction.member);
    } else if (instruction.op == ir::Op::Invoke && step.reason == Reason::Reflection) {
      step.callee = environment.program.resolve_method(*instruction.member);
    } else if (instruction.op == ir::Op::Invoke || instruction.op == ir::Op::PutField) {
      if (step.reason == Reason::MissingClass) step.missing = instruction.member;
    }
  } else {
    // A model has no lines, so its step stands at the call.
    step.callee = instance.body->method;
    step.parameter = parameter_holding(instance, node);
    step.place = {step.callee, 0};
    if (instance.call != none && flow_of(instance.call).call->place.method) {
      op = instance.call;
      step.place = flow_of(op).call->place;
      step.guess = instance.is_guess ? Guess::Callee : Guess::None;
    }
  }
  const Trace* trace = make_trace(environment.arena, step);
  return approach(op, node, flow_of(op).kind == Flow::Kind::Call ? lead_up_to(op, node, trace) : trace);
}

}  // namespace jescape::analysis
