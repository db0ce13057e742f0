// Which methods a call runs, and whether C2 can tell.
#include "alloc-model/forecast/interpreter.h"
#include "analysis/classes/class_flow.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"
#include "ir/linker.h"

namespace jescape::alloc_model::c2 {
namespace {

namespace op = classfile::opcode;

/// TypeProfileWidth.
constexpr std::uint32_t profile_width = 2;
/// With their traps, and set so that the pipeline of a stream is too large to inline, as it is on a real JVM.
constexpr std::uint32_t class_check_bytes = 170, null_check_bytes = 25;
constexpr std::size_t most_inferred_classes = 8;

template <typename T>
void add_once(llvm::SmallVectorImpl<T>& items, T item) {
  if (!llvm::is_contained(items, item)) items.push_back(item);
}

}  // namespace

Value Interpreter::call_unknown(Doubt::Kind kind, const Method* callee, Values arguments,
                                llvm::StringRef descriptor) {
  const DoubtId doubt = make_doubt(kind, callee);
  record({.kind = Event::Kind::Unknown, .other = frames_.front().bci, .doubt = doubt});
  const DoubtId before = path_.doubt;
  // With one or two classes in the profile, C2 would inline the call.
  if (kind == Doubt::Kind::UnknownReceiver) path_.doubt = doubt;
  const Obstacle obstacle =
      kind == Doubt::Kind::UnknownReceiver ? Obstacle::UnknownReceiver : Obstacle::NotInlinable;
  for (const Value& argument : arguments)
    for (const Object* object : argument.objects()) obstruct(*object, {obstacle, here(), callee});
  path_.doubt = before;
  ++safepoints_;
  forget(arguments);
  const Taint taint = taint_of(arguments);
  return knowledge_->unknown(classfile::return_type(descriptor), taint != 0 ? taint : from_state);
}

Value Interpreter::invoke(const ir::Instruction& at, Values arguments) {
  const auto [kind, target, named] = ir::link(knowledge_->program, *frame_->method, at);
  if (kind == ir::Link::Kind::Broken)
    return call_unknown(Doubt::Kind::UnknownCode, target, arguments, at.member->descriptor);
  if (kind == ir::Link::Kind::Handle) {
    if (knowledge_->facts(*target).intrinsic != Intrinsic::Raw)
      return call_unknown(Doubt::Kind::UnknownCode, target, arguments, at.member->descriptor);
    keep_arguments(*target, arguments, Obstacle::RawAccess);
    return knowledge_->unknown(classfile::return_type(at.member->descriptor), taint_of(arguments));
  }
  if (at.opcode == op::invokestatic) return call(*target, arguments, {});
  if (!arguments.front().may_be_object()) return contradict();
  if (at.opcode == op::invokespecial) return call(*target, arguments, {});
  return call_virtual(named, *target, arguments);
}

/// For what an `invokedynamic` calls.
Value Interpreter::call_by_name(llvm::StringRef owner, llvm::StringRef name, llvm::StringRef descriptor,
                                Values arguments) {
  const Class& type = knowledge_->program.find(owner);
  const Method* method = type.declared_method(name, descriptor);
  if (!method) return call_unknown(Doubt::Kind::UnknownCode, nullptr, arguments, descriptor);
  return method->is_static() ? call(*method, arguments, {}) : call_virtual(type, *method, arguments);
}

/// Replaces the unknown part of a receiver by the classes that its field or parameter can hold.
bool Interpreter::infer_classes(Value& receiver) {
  if (!receiver.source && receiver.parameter == 0) return false;
  analysis::ClassFlow& flow = knowledge_->analysis.class_flow();
  const analysis::ClassSet& set = receiver.source
                                      ? flow.of_field(*receiver.source)
                                      : flow.of_parameter(*frames_.front().method, receiver.parameter - 1);
  if (!set.known || set.classes.size() > most_inferred_classes) return false;
  llvm::SmallVector<const Object*, 8> objects(receiver.objects());
  for (const Class* type : set.classes)
    if (classfile::may_be_instance(*type, *receiver.bound()))
      add_once(objects, &knowledge_->facts(*type).any);
  // A concrete class of the JDK is taken for itself: the map in a HashSet is not a LinkedHashMap.
  if (const Object* own = &knowledge_->facts(*receiver.bound()).any;
      receiver.source && is_jdk(*receiver.source->owner) && receiver.bound() != &knowledge_->object_class &&
      llvm::is_contained(objects, own)) {
    objects.assign(receiver.objects().begin(), receiver.objects().end());
    add_once(objects, own);
  }
  if (objects.empty()) return false;
  lattice_.set_objects(receiver, objects);
  receiver.referents.bound = nullptr;
  return true;
}

/// With no object, for the unknown instances that run `target`.
void Interpreter::add_case(llvm::SmallVectorImpl<Case>& cases, const Method* target, const Value& receiver,
                           const Object* object) {
  if (target && target->is_abstract()) return;
  Value part = receiver;
  lattice_.set_objects(part, object ? llvm::ArrayRef(object) : llvm::ArrayRef<const Object*>());
  if (object)
    part.referents.bound = nullptr;
  else if (target && classfile::is_subtype(*target->owner, *receiver.bound()))
    part.referents.bound = target->owner;
  auto* found = llvm::find_if(cases, [&](const Case& known) { return known.target == target; });
  if (found == cases.end())
    cases.push_back({target, part});
  else
    lattice_.join(found->receiver, part);
}

// A profile belongs to the instruction, so it sums up all the turns and all the callers that reach it. One
// that overflows takes back what was inlined on its evidence.
Interpreter::Dispatch Interpreter::consult_profile(const Method& resolved, const Value& receiver,
                                                   llvm::ArrayRef<Case> cases) {
  Profile& profile = profiles_[&(*frame_->function)[frame_->instruction]];
  for (const Object* object : receiver.objects()) add_once(profile.classes, object->type);
  for (const Case& known : cases) add_once(profile.targets, known.target);
  if (receiver.folded && receiver.loop == 0 && cases.size() == 1) return {};
  if (profile.classes.size() <= profile_width || profile.targets.size() == 1) return {.by_profile = true};
  const Cause refusal{Obstacle::ManyReceivers, here(), &resolved,
                      static_cast<std::uint32_t>(profile.classes.size()), profile_width};
  for (const ScopeId scope : profile.scopes) {
    trace_.scopes[scope].dissolved = false;
    trace_.scopes[scope].cause = refusal;
  }
  return {.by_profile = true, .refusal = refusal};
}

Value Interpreter::call_cases(llvm::ArrayRef<Case> cases, const Method& resolved, Values arguments,
                              const Dispatch& dispatch, bool guessed) {
  llvm::SmallVector<Value, 8> narrowed(arguments);
  const auto run = [&](const Case& known) {
    narrowed.front() = known.receiver;
    if (!known.target)
      return call_unknown(Doubt::Kind::UnknownReceiver, &resolved, narrowed, resolved.descriptor);
    return call(*known.target, narrowed, dispatch);
  };
  if (cases.size() == 1) return run(cases.front());

  ++tests_;
  const DoubtId doubt = path_.doubt;
  if (guessed) path_.doubt = make_doubt(Doubt::Kind::UnknownReceiver, &resolved);
  path_.fork = arguments.front().taint;
  Path before;
  copy_path(before, path_);
  Outcome outcome;
  for (const Case& known : cases) {
    copy_path(path_, before);
    path_.live = spend(before.cells.size() / 32);
    if (path_.live) merge(outcome, run(known));
  }
  take_path(outcome.path);
  release(before);
  Value result = outcome.value;
  // A real run may see only one of the guesses, and then what they return would not meet.
  if (guessed && path_.live && result.has_fresh_object() && !result.sole_object()) {
    path_.doubt = make_doubt(Doubt::Kind::UnknownReceiver, &resolved);
    for (const Object* object : result.objects())
      obstruct(*object, {Obstacle::UnknownReceiver, here(), &resolved});
    const bool is_returned = depth_ == 1 && (*frame_->function)[frame_->instruction + 1].op == ir::Op::Return;
    if (!is_returned) result = knowledge_->unknown_result(resolved, result.taint | arguments.front().taint);
  }
  path_.doubt = doubt;
  note_merge(result);
  return result;
}

Value Interpreter::call_virtual(const Class& owner, const Method& resolved, Values arguments) {
  Value receiver = arguments.front();
  receiver.may_be_null = false;
  if (resolved.is_final() || resolved.is_private() || resolved.owner->is_final() || owner.is_array())
    return call_cases({{&resolved, receiver}}, resolved, arguments, {}, false);

  // Compiled by itself, the caller checks the class here even if its own caller would know it.
  if (!loop_ || !loop_->repeats) code_bytes_ += resolved.is_abstract() ? class_check_bytes : null_check_bytes;
  use(receiver, Use::Dispatch);
  const bool guessed = receiver.bound();
  llvm::SmallVector<const Method*, 4> targets;
  if (guessed) {
    if (!classfile::is_subtype(*receiver.bound(), owner)) receiver.referents.bound = &owner;
    if (!infer_classes(receiver)) targets = knowledge_->targets(*receiver.bound(), resolved);
  }
  llvm::SmallVector<Case, 4> cases;
  for (const Object* object : receiver.objects()) {
    if (classfile::may_be_instance(*object->type, owner))
      add_case(cases, classfile::select_method(*object->type, resolved), receiver, object);
    else if (object->is_guess)
      add_case(cases, nullptr, receiver, object);
  }
  for (const Method* target : targets) add_case(cases, target, receiver, nullptr);
  if (cases.empty()) return contradict();

  Dispatch dispatch;
  if (!guessed)
    dispatch = consult_profile(resolved, receiver, cases);
  else if (cases.size() > profile_width)
    dispatch.refusal = {Obstacle::UnknownReceiver, here(), &resolved};
  return call_cases(cases, resolved, arguments, dispatch, guessed);
}

}  // namespace jescape::alloc_model::c2
