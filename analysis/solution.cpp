#include "analysis/solution.h"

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
  wants_class = 0;
  exhausted = false;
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
                       .parameter = parameter_holding(*instance, node),
                       .place = flow.call->place,
                       .callee = instance->body->method},
                      rest);
    rest = join_traces(environment.arena, Trace::Kind::Then, flow.trace, rest);
  }
  return rest;
}

const Trace* Solution::trace_of(const Store& store, NodeId node) const {
  return finish_trace(store.op, node,
                      {.kind = Step::Kind::Stored, .field = store.field->owner ? store.field : nullptr});
}

const Trace* Solution::trace_of(const Sink& sink, NodeId node) const {
  return finish_trace(sink.op, node, {.kind = sink.kind, .reason = sink.reason});
}

/// Gives `step` its place, unless the flow has its steps already.
const Trace* Solution::finish_trace(OpId op, NodeId node, Step step) const {
  const Flow& flow = flow_of(op);
  const Instance& instance = instance_of(op);
  if (flow.kind != Flow::Kind::Call && flow.trace) return approach(op, node, flow.trace);

  const Trace* before = flow.trace;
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
      before = flow_of(op).trace;
    }
  }
  return approach(
      op, node,
      join_traces(environment.arena, Trace::Kind::Then, before, make_trace(environment.arena, step)));
}

}  // namespace jescape::analysis
