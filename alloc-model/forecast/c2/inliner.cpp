#include "alloc-model/forecast/c2/inliner.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// DesiredMethodLimit and TypeProfileWidth.
constexpr std::uint32_t inlining_budget = 8000, profile_width = 2;
/// A call is hot if it runs in one of 4 calls of its caller, and all but ignored below one in 118.
constexpr std::uint32_t hot_rarity = 4, ignored_rarity = 118;
/// C2 unrolls up to 3 turns whatever they hold, and after escape analysis more, up to a size. The size is in
/// our estimate of code bytes, and set so that 16 turns of a sum over an array fit, and 32 do not.
constexpr std::uint32_t always_unrolled = 3, unrolled_bytes = 1100, turn_overhead_bytes = 10;
/// The estimate of machine code counts paths that a real run never takes. Where a recording shows nearly all
/// the large callees, one that it does not show has to be this many times over the limit.
constexpr std::uint32_t replay_slack = 3;
/// By that estimate. A smaller method that a recording never shows inlined was kept out by its callers.
constexpr std::uint32_t least_compiled_large = 300;

}  // namespace

void Inliner::enter(const Method& method, ScopeId scope) {
  sizes_.push_back({code_.bytes()});
  if (!units_.empty() && run_.trace.scopes[scope].dissolved)
    ++units_.back().level;
  else
    units_.push_back({&method, scope});
}

void Inliner::leave() {
  callee_bytecode_ = sizes_.back().bytecode;
  sizes_.pop_back();
  if (units_.back().level-- == 0) units_.pop_back();
}

// C2's profile belongs to the instruction, so it sums up all the turns and all the callers that reach it. One
// that overflows takes back what was inlined on its evidence.
Dispatch Inliner::dispatch(const Method& resolved, const Value& receiver,
                           llvm::ArrayRef<const Method*> targets) {
  Seen& seen = seen_[&run_.cursor.frame().current()];
  for (const Object* object : receiver.objects()) add_once(seen.classes, object->type);
  for (const Method* target : targets) add_once(seen.targets, target);
  if (receiver.folded && receiver.loop == ScopeId::Root && targets.size() == 1) return {};
  if (seen.classes.size() <= profile_width || seen.targets.size() == 1) return {.by_profile = true};
  const Cause refusal{Obstacle::ManyReceivers, run_.here(), &resolved,
                      static_cast<std::uint32_t>(seen.classes.size()), profile_width};
  for (const ScopeId scope : seen.scopes) run_.trace.scopes[scope].refuse(refusal);
  return {.by_profile = true, .refusal = refusal};
}

Dispatch Inliner::dispatch_on_guess(const Method& resolved, std::size_t targets) const {
  if (targets <= profile_width) return {};
  return {.refusal = {Obstacle::UnknownReceiver, run_.here(), &resolved}};
}

Dispatch Inliner::dispatch_as_observed(const Method& resolved, std::uint32_t targets) const {
  if (targets <= profile_width) return {};
  return {.refusal = {Obstacle::ManyReceivers, run_.here(), &resolved, targets, profile_width}};
}

/// For the sake of its escape analysis, C2 takes constructors and `iterator()` for hot wherever they are.
bool Inliner::is_cold(const Method& callee) const {
  return run_.rules.hot_by_frequency && run_.path.rarity > hot_rarity && !callee.is_constructor() &&
         !jdk::returns_iterator(callee);
}

Cause Inliner::refusal_to_inline(const Method& callee, const MethodFacts& facts) const {
  const auto refuse = [&](Obstacle obstacle, std::uint32_t amount = 0, std::uint32_t limit = 0) {
    return Cause{obstacle, run_.here(), &callee, amount, limit};
  };
  const C2Rules& rules = run_.rules;
  const Unit& unit = units_.back();
  if (!rules.inlines) return refuse(Obstacle::Disabled);
  if (const std::optional<Cause> refusal = refusal_to_compile()) return *refusal;
  if (facts.dont_inline) return refuse(Obstacle::NotInlinable);
  if (run_.cursor.activations(callee, unit.level + 1) > rules.recursive_inline_depth)
    return refuse(Obstacle::Recursion);
  if (facts.force_inline) return {};
  // Once C2 has compiled one such constructor by itself the class is there, as it mostly is in a long run.
  if (facts.is_access_constructor && !run_.job.is_replay) return refuse(Obstacle::AccessConstructor);

  const std::uint32_t size = callee.bytecode.size();
  if (unit.level > 0 && facts.is_of_throwable && !run_.knowledge.facts(*unit.method->owner).is_throwable)
    return refuse(Obstacle::NotInlinable);
  if (size > rules.hot_inline_size) return refuse(Obstacle::CalleeTooLarge, size, rules.hot_inline_size);
  if (is_cold(callee)) {
    const std::uint32_t limit = run_.path.rarity >= ignored_rarity ? trivial_size : rules.cold_inline_size;
    if (size > limit) return refuse(Obstacle::CalleeRarelyCalled, size, limit);
  }
  if (unit.level > rules.inline_depth)
    return refuse(Obstacle::InliningTooDeep, unit.level + 1, rules.inline_depth + 1);
  // The limit is on the caller's own tree of calls, so a callee that is under way is finished.
  const std::uint32_t in_caller = run_.cursor.frame().method->bytecode.size() + sizes_.back().bytecode;
  if (in_caller + size >= inlining_budget)
    return refuse(Obstacle::InliningBudget, in_caller, inlining_budget);
  return {};
}

/// Nothing but a spent budget keeps C2 from inlining it.
bool Inliner::is_slight(const Method& callee) const {
  return (callee.is_static() || callee.is_constructor()) &&
         callee.bytecode.size() <= run_.rules.cold_inline_size && run_.job.purpose == Purpose::Forecast &&
         measure_(callee) <= run_.rules.compiled_size / 2;
}

/// Its own size is then the likely reason, which holds at every call.
bool Inliner::is_never_inlined(const Method& callee) const {
  return !profile_.was_ever_inlined(callee).value_or(true) &&
         (run_.job.purpose != Purpose::Forecast || measure_(callee) > least_compiled_large);
}

// What a recording shows overrules the rules, which are left to give the reason. It also corrects the count
// of what the caller has inlined, for the calls that follow.
Cause Inliner::refusal_as_recorded(Scope& call, const Cause& by_rules) {
  const std::optional<bool> seen = was_inlined(*call.callee);
  if (!seen && !by_rules && is_never_inlined(*call.callee))
    return {Obstacle::SeenNotInlined, run_.here(), call.callee};
  if (!seen || by_rules.obstacle == Obstacle::Disabled) return by_rules;
  call.was_seen_inlined = *seen;
  if (*seen && by_rules.obstacle == Obstacle::InliningBudget) sizes_.back().bytecode /= 2;
  if (*seen) return {};
  if (by_rules) return by_rules;
  if (run_.knowledge.facts(*call.callee).is_access_constructor)
    return {Obstacle::AccessConstructor, run_.here(), call.callee};
  if (is_slight(*call.callee)) sizes_.back().bytecode = inlining_budget;
  return {Obstacle::SeenNotInlined, run_.here(), call.callee};
}

bool Inliner::decide(ScopeId scope, bool is_new, const MethodFacts& facts, const Dispatch& dispatch,
                     Effort effort) {
  Scope& call = run_.trace.scopes[scope];
  Cause refusal = dispatch.refusal;
  if (is_new && !refusal) refusal = refusal_to_inline(*call.callee, facts);
  if (run_.job.is_replay && (is_new || refusal)) refusal = refusal_as_recorded(call, refusal);
  if (effort == Effort::GiveUp && !refusal) refusal = {Obstacle::TooComplex, run_.here(), call.callee};
  if (refusal && call.dissolved) call.refuse(refusal);
  if (is_new && dispatch.by_profile && !call.was_seen_inlined)
    seen_[&run_.cursor.frame().current()].scopes.push_back(scope);
  if (call.dissolved) {
    if (is_new) sizes_.back().bytecode += call.callee->bytecode.size();
    return true;
  }
  code_.pass_safepoint();
  code_.pass_barrier();
  if (is_new) code_.resize(code_.bytes() + code_bytes::call);
  return false;
}

std::uint32_t Inliner::most_code_bytes() const {
  return run_.rules.compiled_size * (run_.job.is_replay ? replay_slack : 1);
}

// A hot callee is compiled before its caller, and is not inlined if it came out large. C2 compiles only the
// paths that have run, so one of which this caller needs little is inlined whatever its size.
bool Inliner::review(ScopeId scope, const MethodFacts& facts, std::uint32_t code_before, bool takes_object) {
  Scope& call = run_.trace.scopes[scope];
  const std::uint32_t limit = most_code_bytes();
  if (call.dissolved && !facts.force_inline && code_.bytes() - code_before > limit &&
      !profile_.was_ever_inlined(*call.callee).value_or(false)) {
    // Its own size matters if an object crosses the call, or may in a later turn. A measurement asks for no
    // other, so none depends on where a cycle of calls is entered.
    const bool decides_fates =
        run_.job.purpose == Purpose::Forecast && (takes_object || facts.returns_object || run_.cursor.loop);
    if (!decides_fates)
      call.dissolved = false;
    else if (const std::uint32_t size = measure_(*call.callee); size > limit)
      call.refuse({Obstacle::CalleeCompiledLarge, run_.here(), call.callee, size, limit});
  }
  if (call.dissolved)
    sizes_.back().bytecode += callee_bytecode_;
  else
    code_.resize(code_before);
  return call.dissolved;
}

void Inliner::review(const Loop& loop, bool has_ended, std::uint32_t code_before) {
  const std::uint32_t body = code_.bytes() - code_before;
  const std::uint32_t size = (body + turn_overhead_bytes) * loop.turns;
  const bool unrolls =
      has_ended && loop.counter_is_folded && (loop.turns <= always_unrolled || size <= unrolled_bytes);
  if (unrolls && body > 0) code_.resize(code_before + std::max(size, body));
  if (loop.turns == 0) return;
  if (!unrolls) run_.trace.scopes[loop.scope].dissolved = false;
  run_.trace.scopes[loop.scope].is_unrolled_late |= loop.turns > always_unrolled;
  if (!has_ended) code_.pass_trap();
  // Only innermost loops are unrolled before escape analysis.
  if (loop.outer) run_.trace.scopes[loop.outer->scope].dissolved = false;
}

void Inliner::keep_loop() {
  if (run_.cursor.loop) run_.trace.scopes[run_.cursor.loop->scope].dissolved = false;
}

}  // namespace jescape::alloc_model::forecasting
