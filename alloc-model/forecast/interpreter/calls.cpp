#include "alloc-model/forecast/interpreter/calls.h"

#include "alloc-model/forecast/interpreter/interpreter.h"
#include "alloc-model/forecast/jdk/classes.h"
#include "alloc-model/forecast/jdk/vector_api.h"
#include "classfile/descriptor.h"
#include "classfile/hierarchy.h"
#include "classfile/opcodes.h"
#include "ir/linker.h"

namespace jescape::alloc_model::forecasting {
namespace {

namespace op = classfile::opcode;

/// What a callee that is not run gives back depends on its arguments, or else on long-lived state.
Taint result_taint(Values arguments) {
  const Taint taint = taint_of(arguments);
  return taint != 0 ? taint : from_state;
}

/// Whether the program would carry on after the current instruction had thrown that, and not by a safety net.
bool is_survived(const Cursor& cursor, const Class& exception) {
  for (const std::size_t above : llvm::seq(cursor.depth())) {
    const Frame& frame = cursor.caller(above);
    for (const ir::Handler& handler : frame.current_block().handlers) {
      if (frame.facts->is_jdk || !handler.caught || !classfile::is_subtype(exception, *handler.caught) ||
          frame.facts->blocks[handler.block].handling == Handling::Throws)
        continue;
      return !jdk::has(*handler.caught, jdk::Trait::CatchAll) || jdk::has(exception, jdk::Trait::BadNumber);
    }
  }
  return false;
}

}  // namespace

Value Calls::invoke_unknown(Doubt::Kind kind, const Method* callee, Values arguments,
                            llvm::StringRef descriptor) {
  const DoubtId doubt = run_.recorder.make_doubt(kind, callee);
  run_.recorder.record_unknown(doubt, true);
  return hand_over(arguments, callee, descriptor,
                   kind == Doubt::Kind::UnknownReceiver ? doubt : DoubtId::None);
}

/// With a doubt about the receiver, C2 would inline the call if its profile had one or two classes.
Value Calls::hand_over(Values arguments, const Method* callee, llvm::StringRef descriptor,
                       DoubtId on_receiver) {
  const DoubtId before = run_.path.doubt;
  const bool may_be_inlined = on_receiver != DoubtId::None;
  if (may_be_inlined) run_.path.doubt = on_receiver;
  for (const Value& argument : arguments)
    run_.recorder.obstruct(argument, may_be_inlined ? Obstacle::UnknownReceiver : Obstacle::NotInlinable,
                           callee);
  // Most calls see one class. A replay reports no doubts, so it takes the likelier case.
  if (!may_be_inlined || !run_.job.is_replay) c2_.pass_call();
  run_.path.doubt = before;
  c2_.code.pass_safepoint();
  heap_.forget(arguments);
  return run_.knowledge.unknown(classfile::return_type(descriptor), result_taint(arguments));
}

/// Leaves a call that the run does not make itself to the callee's own forecast.
void Calls::leave_open(const Method& callee, DoubtId doubt, llvm::ArrayRef<const Method*> overrides) {
  const ScopeId id = run_.recorder.find_scope(&callee).first;
  if (run_.budget.gave_up_at()) return;
  Scope& scope = run_.trace.scopes[id];
  scope.refuse({Obstacle::UnknownReceiver, run_.here(), &callee});
  scope.overrides = overrides;
  run_.recorder.record({.kind = Event::Kind::Call, .scope = id, .doubt = doubt});
}

Value Calls::invoke_on_unknown(const Method& resolved, Values arguments, llvm::ArrayRef<const Method*> many) {
  const DoubtId doubt = run_.recorder.make_doubt(Doubt::Kind::UnknownReceiver, &resolved);
  if (!many.empty()) {
    leave_open(resolved, doubt, many);
    return hand_over(arguments, &resolved, resolved.descriptor, doubt);
  }
  if (const Method* usual =
          jdk::usual_implementation(run_.knowledge.program, arguments.front().bound(), resolved))
    leave_open(*usual, doubt);
  return invoke_unknown(Doubt::Kind::UnknownReceiver, &resolved, arguments, resolved.descriptor);
}

/// A stream or a collection calls them from further in than a run follows.
void Calls::run_lambdas_later(const Method& callee, Values arguments) {
  if (run_.cursor.frame().facts->is_jdk || run_.job.purpose != Purpose::Forecast) return;
  for (const Value& argument : arguments) {
    const Object* lambda = argument.sole_object();
    if (!lambda || !lambda->type->lambda || !jdk::runs_its_lambdas(callee)) continue;
    const Method& body = lambda->type->methods.front();
    leave_open(body, run_.recorder.make_doubt(Doubt::Kind::TooComplex, &body, Certainty::Likely));
  }
}

Value Calls::invoke(const ir::Instruction& at, Values arguments) {
  Knowledge& knowledge = run_.knowledge;
  const auto [kind, target, named] = ir::link(knowledge.program, *run_.cursor.frame().method, at);
  if (target) run_lambdas_later(*target, arguments);
  if (kind == ir::Link::Kind::Broken)
    return invoke_unknown(Doubt::Kind::UnknownCode, target, arguments, at.member->descriptor);
  if (jdk::is_vector_api(named) && !jdk::is_vector_api(*run_.cursor.frame().method->owner)) {
    if (const std::optional<Value> result = run_vector_operation(run_, heap_, *target, arguments))
      return *result;
    return invoke_unknown(Doubt::Kind::UnknownCode, target, arguments, at.member->descriptor);
  }
  if (kind == ir::Link::Kind::Handle) {
    if (knowledge.facts(*target).intrinsic != jdk::Intrinsic::Raw)
      return invoke_unknown(Doubt::Kind::UnknownCode, target, arguments, at.member->descriptor);
    intrinsics_.run_opaque(*target, arguments, Obstacle::RawAccess);
    return knowledge.unknown(classfile::return_type(at.member->descriptor), taint_of(arguments));
  }
  if (at.opcode == op::invokestatic) return call(*target, arguments, {});
  if (!arguments.front().may_be_object()) return run_.contradict();
  if (at.opcode == op::invokespecial) return call(*target, arguments, {});
  return call_virtual(named, *target, arguments);
}

Value Calls::invoke(const jdk::MethodName& name, Values arguments) {
  const Class& type = run_.knowledge.program.find(name.owner);
  const Method* method = type.declared_method(name.name, name.descriptor);
  if (!method) return invoke_unknown(Doubt::Kind::UnknownCode, nullptr, arguments, name.descriptor);
  return method->is_static() ? call(*method, arguments, {}) : call_virtual(type, *method, arguments);
}

/// The test of the class that let C2 inline a method holds for its calls on `this` too, whatever classes they
/// see under other callers.
void Calls::narrow_by_context(llvm::SmallVectorImpl<const Method*>& targets) const {
  const Frame& frame = run_.cursor.frame();
  if (frame.method->is_static() || frame.current().op != ir::Op::Invoke ||
      frame.function->operands(frame.current()).front() != ir::parameter_value(0))
    return;
  const auto is_unseen_here = [&](const Method* target) { return !c2_.inliner.was_inlined(*target); };
  if (!llvm::all_of(targets, is_unseen_here)) llvm::erase_if(targets, is_unseen_here);
}

/// Replaces the unknown part of a receiver by its classes, or else gives the methods that this part may run.
Receivers Calls::guess_receivers(Value& receiver, const Method& resolved) {
  Receivers found = profile_.receivers(run_.cursor.frame(), *run_.job.root, receiver, resolved);
  if (found.is_observed && found.targets.size() > 1) narrow_by_context(found.targets);
  if (!found.targets.empty()) return found;
  llvm::SmallVector<const Object*, 8> objects(receiver.objects());
  for (const Class* type : found.classes) add_once(objects, &run_.knowledge.facts(*type).any);
  run_.lattice.set_objects(receiver, objects);
  receiver.referents.bound = nullptr;
  return {.is_observed = found.is_observed};
}

/// With no object, for the unknown instances that run `target`.
void Calls::add_case(llvm::SmallVectorImpl<Case>& cases, const Method* target, const Value& receiver,
                     const Object* object) {
  if (target && target->is_abstract()) return;
  Value part = receiver;
  run_.lattice.set_objects(part, object ? llvm::ArrayRef(object) : llvm::ArrayRef<const Object*>());
  if (object)
    part.referents.bound = nullptr;
  else if (target && classfile::is_subtype(*target->owner, *receiver.bound()))
    part.referents.bound = target->owner;
  auto* found = llvm::find_if(cases, [&](const Case& known) { return known.target == target; });
  if (found == cases.end())
    cases.push_back({target, part});
  else
    run_.lattice.join(found->receiver, part);
}

Value Calls::call_virtual(const Class& owner, const Method& resolved, Values arguments) {
  Value receiver = arguments.front();
  c2_.replacement.check_null(receiver);
  receiver.may_be_null = false;
  if (resolved.is_final() || resolved.is_private() || resolved.owner->is_final() || owner.is_array())
    return call_cases({{&resolved, receiver}}, resolved, arguments, {}, false);

  // Compiled by itself, the caller checks the class here even if its own caller would know it.
  c2_.code.emit(resolved.is_abstract() ? code_bytes::class_check : code_bytes::null_check);
  c2_.merges.use(receiver, Use::Dispatch);
  const bool guessed = receiver.bound();
  Receivers guess;
  if (guessed && jdk::hides_missing_class(*receiver.bound(), owner)) {
    guess.targets = {nullptr};
  } else if (guessed) {
    if (!classfile::is_subtype(*receiver.bound(), owner)) receiver.referents.bound = &owner;
    guess = guess_receivers(receiver, resolved);
  }
  llvm::SmallVector<Case, 4> cases;
  for (const Object* object : receiver.objects()) {
    if (classfile::may_be_instance(*object->type, owner))
      add_case(cases, classfile::select_method(*object->type, resolved), receiver, object);
    else if (object->is_guess)
      add_case(cases, nullptr, receiver, object);
  }
  for (const Method* target : guess.targets) add_case(cases, target, receiver, nullptr);
  if (cases.empty()) return run_.contradict();

  llvm::SmallVector<const Method*, 4> targets;
  for (Case& known : cases) {
    targets.push_back(known.target);
    if (!known.target) known.many = guess.many;
    known.is_tentative = guess.is_tentative && known.receiver.bound();
  }
  if (guess.is_observed)
    return call_cases(cases, resolved, arguments, c2_.inliner.dispatch_as_observed(resolved, targets.size()),
                      false);
  const Dispatch dispatch = guessed ? c2_.inliner.dispatch_on_guess(resolved, targets.size())
                                    : c2_.inliner.dispatch(resolved, receiver, targets);
  return call_cases(cases, resolved, arguments, dispatch, guessed);
}

/// The real call returned. So if this target does not, as it would have left a sample, some other one ran.
Value Calls::try_call(const Method& target, const Method& resolved, Values arguments,
                      const Dispatch& dispatch) {
  Path before;
  run_.paths.copy(before, run_.path);
  Value result = call(target, arguments, dispatch);
  if (!run_.path.live && run_.budget.spend(before.cells.size() / copied_cells_per_step)) {
    run_.paths.copy(run_.path, before);
    result = invoke_unknown(Doubt::Kind::UnknownReceiver, &resolved, arguments, resolved.descriptor);
  }
  run_.paths.release(before);
  // What a wrong guess gives would mislead all that follows.
  const bool may_be_argument = llvm::any_of(arguments, std::mem_fn(&Value::has_fresh_object));
  if (!run_.path.live || (may_be_argument && result.has_fresh_object())) return result;
  return run_.knowledge.unknown_result(resolved, result_taint(arguments));
}

Value Calls::call_cases(llvm::ArrayRef<Case> cases, const Method& resolved, Values arguments,
                        const Dispatch& dispatch, bool guessed) {
  llvm::SmallVector<Value, 8> narrowed(arguments);
  const auto run_case = [&](const Case& known) {
    narrowed.front() = known.receiver;
    if (!known.target) return invoke_on_unknown(resolved, narrowed, known.many);
    return known.is_tentative && cases.size() == 1 ? try_call(*known.target, resolved, narrowed, dispatch)
                                                   : call(*known.target, narrowed, dispatch);
  };
  if (cases.size() == 1) return run_case(cases.front());

  Path& path = run_.path;
  c2_.code.pass_test();
  const DoubtId doubt = path.doubt;
  if (guessed) path.doubt = run_.recorder.make_doubt(Doubt::Kind::UnknownReceiver, &resolved);
  path.fork = arguments.front().taint;
  Path before;
  run_.paths.copy(before, path);
  Outcome outcome;
  for (const Case& known : cases) {
    run_.paths.copy(path, before);
    path.live = run_.budget.spend(before.cells.size() / copied_cells_per_step);
    if (path.live) run_.paths.merge(outcome, path, run_case(known));
  }
  run_.paths.move(path, outcome.path);
  run_.paths.release(before);
  Value result = outcome.value;
  // A real run may see only one of the guesses, and then what they return would not meet. But an iterator
  // counts as known where the class of its collection is unknown, so it does where that is one of several.
  if (guessed && path.live && result.has_fresh_object() && !result.sole_object()) {
    path.doubt = doubt;
    path.doubt =
        run_.recorder.make_doubt(Doubt::Kind::UnknownReceiver, &resolved,
                                 jdk::returns_iterator(resolved) ? Certainty::Known : Certainty::Likely);
    run_.recorder.obstruct(result, Obstacle::UnknownReceiver, &resolved);
    const Frame& frame = run_.cursor.frame();
    const bool is_returned =
        run_.cursor.depth() == 1 && (*frame.function)[frame.instruction + 1].op == ir::Op::Return;
    if (!is_returned)
      result = run_.knowledge.unknown_result(resolved, result.taint | arguments.front().taint);
  }
  path.doubt = doubt;
  c2_.merges.note(result);
  return result;
}

Value Calls::call(const Method& target, Values arguments, const Dispatch& dispatch) {
  const MethodFacts& facts = run_.knowledge.facts(target);
  const bool is_called_by_program = !run_.cursor.frame().facts->is_jdk;
  const bool follows_refusal = facts.refusal && facts.function && run_.cursor.follows_throws_in(facts);
  // Ranges never overflow, so a run of an intrinsic's bytecode may miss the throw as well.
  const bool may_miss_it = facts.refusal && (!follows_refusal || facts.intrinsic != jdk::Intrinsic::None);
  if (may_miss_it && is_called_by_program && is_survived(run_.cursor, *facts.refusal))
    run_.recorder.record_caught_exception();
  if (facts.intrinsic != jdk::Intrinsic::None && !follows_refusal)
    if (const std::optional<Value> result = intrinsics_.run(target, facts.intrinsic, arguments))
      return *result;
  if (!facts.function || facts.function->parameter_count != arguments.size()) {
    // The JDK's natives that give no object make none.
    if (target.is_native() && facts.is_jdk && !facts.returns_object) {
      c2_.pass_call();
      return intrinsics_.run_opaque(target, arguments, Obstacle::NotInlinable);
    }
    return invoke_unknown(Doubt::Kind::UnknownCode, &target, arguments, target.descriptor);
  }
  if (facts.function->blocks.front().ends_in_throw && !run_.cursor.follows_throws_in(facts))
    return run_.abandon();

  const auto [scope, is_new] = run_.recorder.find_scope(&target);
  if (run_.budget.gave_up_at()) return run_.abandon();
  const bool is_measured = run_.job.purpose == Purpose::Measure && c2_.inliner.is_oversized();
  Effort effort = is_measured ? Effort::PassOver
                              : run_.budget.effort_for(target, facts, arguments, run_.trace,
                                                       run_.path.doubt != DoubtId::None);
  // Whether it may throw decides the fate of what a handler needs.
  if (effort == Effort::PassOver && c2_.handlers.expose_objects())
    effort = run_.budget.is_tired() ? Effort::GiveUp : Effort::Enter;
  if (run_.job.is_replay && !is_measured && !facts.too_complex &&
      c2_.inliner.was_inlined(target).value_or(false))
    effort = Effort::Enter;
  const bool is_inlined = c2_.inliner.decide(scope, is_new, facts, dispatch, effort);

  const DoubtId doubt = run_.path.doubt;
  if (run_.trace.scopes[scope].cause.obstacle == Obstacle::TooComplex)
    run_.path.doubt = run_.recorder.make_doubt(Doubt::Kind::TooComplex, &target, Certainty::Likely);
  cross(arguments, scope);
  if (!is_inlined) c2_.pass_call();
  run_.path.doubt = doubt;
  if (target.is_synchronized())
    c2_.replacement.lock(
        target.is_static() ? Value::of(run_.knowledge.facts(*target.owner).mirror) : arguments.front(),
        scope);
  if (effort == Effort::Enter && (is_inlined || run_.budget.should_explore(target, arguments)))
    return enter(target, facts, arguments, scope);
  return pass_over(target, arguments, scope);
}

void Calls::cross(Values values, ScopeId scope) {
  if (!run_.job.is_initializer()) run_.recorder.record_objects(Event::Kind::Cross, values, scope);
}

Value Calls::pass_over(const Method& target, Values arguments, ScopeId scope) {
  Scope& call = run_.trace.scopes[scope];
  call.is_on_argument = !target.is_static() && arguments.front().taint != from_state;
  for (auto [taint, argument] : llvm::zip(call.arguments, arguments)) taint |= argument.taint;
  if (run_.knowledge.facts(target).is_inert)
    run_.budget.charge(1);
  else
    run_.recorder.record({.kind = Event::Kind::Call, .scope = scope});
  heap_.forget(arguments, target.is_constructor());
  return run_.knowledge.unknown_result(target, result_taint(arguments));
}

Value Calls::enter(const Method& target, const MethodFacts& facts, Values arguments, ScopeId scope) {
  const std::uint32_t code_before = c2_.code.bytes();
  // No constant crosses a call that stays.
  llvm::SmallVector<Value, 8> unfolded;
  if (!run_.trace.scopes[scope].dissolved) {
    unfolded.assign(arguments.begin(), arguments.end());
    for (Value& argument : unfolded) argument.folded = false;
    arguments = unfolded;
  }
  run_.budget.open_account();
  Value result = interpreter_.run_method(target, facts, arguments, scope);
  run_.budget.close_account();
  const bool takes_object = llvm::any_of(arguments, std::mem_fn(&Value::has_fresh_object));
  if (!c2_.inliner.review(scope, facts, code_before, takes_object)) result.folded = false;
  if (!run_.path.live) return {};
  cross(result, scope);
  c2_.merges.note(result);
  if (run_.cursor.depth() == 1) run_.recorder.record_objects(Event::Kind::Result, result, scope);
  return result;
}

}  // namespace jescape::alloc_model::forecasting
