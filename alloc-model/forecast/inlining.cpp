// Whether C2 inlines a call (opto/bytecodeInfo.cpp), and what happens to the objects that cross it.
#include "alloc-model/forecast/interpreter.h"

namespace jescape::alloc_model::c2 {
namespace {

/// DesiredMethodLimit and MaxTrivialSize.
constexpr std::uint32_t inlining_budget = 8000, trivial_size = 6;
/// A call is hot if it runs in one of 4 calls of its caller, and all but ignored below one in 118.
constexpr std::uint32_t hot_rarity = 4, ignored_rarity = 118;
constexpr std::size_t deepest_call = 64, most_nested_activations = 4;
constexpr std::uint32_t call_bytes = 40;
/// Steps, bytes of bytecode and frames, for `effort_for`.
constexpr std::uint32_t short_run = 250, small_callee = 12, shallow_call = 3, deep_call = 6;

bool is_informative(const Value& value) {
  if (!value.is_reference()) return value.range.width() < 256;
  return value.object_count > 0;
}

}  // namespace

Cause Interpreter::refusal_to_inline(const Method& target, const MethodFacts& facts) const {
  const auto refuse = [&](Obstacle obstacle, std::uint32_t amount = 0, std::uint32_t limit = 0) {
    return Cause{obstacle, here(), &target, amount, limit};
  };
  if (!rules().inlines) return refuse(Obstacle::Disabled);
  if (const std::optional<Cause> refusal = refusal_to_compile()) return *refusal;
  if (facts.dont_inline) return refuse(Obstacle::NotInlinable);
  std::uint32_t activations = 0;
  for (std::size_t level = 0; level <= frame_->inline_level; ++level)
    activations += frames_[depth_ - 1 - level].method == &target;
  if (activations > rules().recursive_inline_depth) return refuse(Obstacle::Recursion);
  if (facts.force_inline) return {};

  const std::uint32_t size = target.bytecode.size();
  if (frame_->inline_level > 0 && knowledge_->facts(*target.owner).is_throwable &&
      !knowledge_->facts(*frame_->unit->method->owner).is_throwable)
    return refuse(Obstacle::NotInlinable);
  if (size > rules().hot_inline_size) return refuse(Obstacle::CalleeTooLarge, size, rules().hot_inline_size);
  if (rules().hot_by_frequency && path_.rarity > hot_rarity && !target.is_constructor() &&
      !target.descriptor.ends_with(")Ljava/util/Iterator;")) {
    const std::uint32_t limit = path_.rarity >= ignored_rarity ? trivial_size : rules().cold_inline_size;
    if (size > limit) return refuse(Obstacle::CalleeRarelyCalled, size, limit);
  }
  if (frame_->inline_level > rules().inline_depth)
    return refuse(Obstacle::InliningTooDeep, frame_->inline_level + 1, rules().inline_depth + 1);
  if (frame_->unit->inlined_bytes + size >= inlining_budget)
    return refuse(Obstacle::InliningBudget, frame_->unit->inlined_bytes, inlining_budget);
  return {};
}

// Inlining decides only the fates of the objects that cross the call. If none does, the callee's own
// forecast, which all its callers share, loses no more than the values of the arguments. The longer the run,
// the less those are worth.
Interpreter::Effort Interpreter::effort_for(const Method& target, const MethodFacts& facts,
                                            Values arguments) const {
  if (facts.too_complex || depth_ >= deepest_call || steps_ > (initialized_ ? budget_ : 2 * budget_))
    return Effort::GiveUp;
  if (initialized_ || steps_ < short_run || (target.bytecode.size() <= small_callee && facts.blocks.empty()))
    return Effort::Enter;
  const bool is_inexact = mode_ == Mode::Calls && bytes_vary_;
  if (is_inexact && steps_ > (is_settled() ? budget_ / 2 : budget_) && depth_ >= shallow_call)
    return Effort::GiveUp;
  const bool is_spent = is_tired() || (is_inexact && steps_ > (is_settled() ? 2 : 4) * short_run);
  const bool carries_object = llvm::any_of(arguments, [&](const Value& argument) {
    return llvm::any_of(argument.objects(), [&](const Object* object) {
      return object->is_fresh() && !(is_spent && trace_.nodes[object->node].seems_kept);
    });
  });
  if (!carries_object && !knowledge_->unknown_result(target, 0).is_reference())
    return is_spent || mode_ == Mode::Inlined || llvm::none_of(arguments, is_informative) ? Effort::PassOver
                                                                                          : Effort::Enter;
  return is_spent && depth_ >= (carries_object ? deep_call : shallow_call) ? Effort::GiveUp : Effort::Enter;
}

/// A callee that gets nothing but unknown values does what its own forecast says, which is shared.
bool Interpreter::should_explore(const Method& target, Values arguments) const {
  if (mode_ == Mode::Inlined || is_tired() || is_settled() ||
      (bytes_vary_ && !initialized_ && steps_ > 4 * short_run))
    return false;
  std::size_t activations = 0;
  for (std::size_t depth = 0; depth < depth_; ++depth) activations += frames_[depth].method == &target;
  if (activations >= most_nested_activations || (activations > 0 && target.is_static() && !initialized_))
    return false;
  if (activations > 0 && !target.is_static() && !arguments.front().sole_object()) return false;
  return initialized_ || llvm::any_of(arguments, is_informative);
}

void Interpreter::cross(Values values, ScopeId scope) {
  for (const Value& value : values)
    for (const Object* object : value.objects())
      if (object->is_fresh() && !initialized_)
        record({.kind = Event::Kind::Cross, .scope = scope, .node = object->node});
}

Value Interpreter::pass_over(const Method& target, Values arguments, ScopeId scope) {
  record({.kind = Event::Kind::Call, .scope = scope});
  forget(arguments, target.is_constructor());
  const Taint taint = taint_of(arguments);
  return knowledge_->unknown_result(target, taint != 0 ? taint : from_state);
}

Value Interpreter::enter(const Method& target, const MethodFacts& facts, Values arguments, ScopeId scope) {
  const std::uint32_t code_before = code_bytes_;
  Value result;
  if (trace_.scopes[scope].dissolved) {
    result = run_method(target, facts, arguments, scope);
  } else {
    llvm::SmallVector<Value, 8> passed(arguments);
    for (Value& argument : passed) argument.folded = false;
    result = run_method(target, facts, passed, scope);
  }
  // A hot callee is compiled before its caller, and is not inlined if it came out large.
  Scope& entered = trace_.scopes[scope];
  if (entered.dissolved && !facts.force_inline && code_bytes_ - code_before > rules().compiled_size) {
    entered.dissolved = false;
    entered.cause = {Obstacle::CalleeCompiledLarge, here(), &target, code_bytes_ - code_before,
                     rules().compiled_size};
  }
  if (!entered.dissolved) {
    code_bytes_ = code_before;
    result.folded = false;
  }
  if (!path_.live) return {};
  cross(result, scope);
  note_merge(result);
  if (depth_ == 1)
    for (const Object* object : result.objects())
      if (object->is_fresh()) record({.kind = Event::Kind::Result, .scope = scope, .node = object->node});
  return result;
}

Value Interpreter::call(const Method& target, Values arguments, const Dispatch& dispatch) {
  const MethodFacts& facts = knowledge_->facts(target);
  if (facts.intrinsic != Intrinsic::None)
    if (const std::optional<Value> result = run_intrinsic(target, facts.intrinsic, arguments)) return *result;
  if (!facts.function || facts.function->parameter_count != arguments.size()) {
    // The JDK's natives that give no object make none.
    if (target.is_native() && facts.is_jdk && !knowledge_->unknown_result(target, 0).is_reference())
      return keep_arguments(target, arguments, Obstacle::NotInlinable);
    return call_unknown(Doubt::Kind::UnknownCode, &target, arguments, target.descriptor);
  }
  if (facts.function->blocks.front().ends_in_throw && (catchers_ == 0 || facts.is_jdk)) return abandon();

  const auto [scope, is_new] = find_scope(&target);
  if (gave_up_at_) return abandon();
  const Effort effort = effort_for(target, facts, arguments);
  Cause refusal = dispatch.refusal;
  if (is_new && refusal.obstacle == Obstacle::None) refusal = refusal_to_inline(target, facts);
  if (effort == Effort::GiveUp && refusal.obstacle == Obstacle::None)
    refusal = {Obstacle::TooComplex, here(), &target};
  if (refusal.obstacle != Obstacle::None && trace_.scopes[scope].dissolved) {
    trace_.scopes[scope].dissolved = false;
    trace_.scopes[scope].cause = refusal;
  }
  const bool is_inlined = trace_.scopes[scope].dissolved;
  if (is_new && is_inlined) frame_->unit->inlined_bytes += target.bytecode.size();
  if (is_new && dispatch.by_profile)
    profiles_[&(*frame_->function)[frame_->instruction]].scopes.push_back(scope);
  if (!is_inlined) {
    ++safepoints_;
    ++barriers_;
    if (is_new) code_bytes_ += call_bytes;
  }

  const DoubtId doubt = path_.doubt;
  if (trace_.scopes[scope].cause.obstacle == Obstacle::TooComplex)
    path_.doubt = make_doubt(Doubt::Kind::TooComplex, &target);
  cross(arguments, scope);
  path_.doubt = doubt;
  if (target.is_synchronized())
    lock(target.is_static() ? Value::of(knowledge_->facts(*target.owner).mirror) : arguments.front(), scope);
  if (effort == Effort::Enter && (is_inlined || should_explore(target, arguments)))
    return enter(target, facts, arguments, scope);
  return pass_over(target, arguments, scope);
}

}  // namespace jescape::alloc_model::c2
