#include "alloc-model/forecast/run/budget.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::alloc_model::forecasting {

namespace {

/// The steps of one method, its callees included, for which it is thorough, and after which it is sparing.
constexpr std::uint32_t thorough_steps = 250, method_allowance = 2'000;
/// It is sparing sooner once the bytes vary, and sooner still once only detail is left.
constexpr std::uint32_t inexact_allowance = 500, settled_allowance = 150;
/// A callee enters no more calls once it has taken its allowance this many times over.
constexpr std::uint32_t most_overdraft = 3;
/// The nearest calls decide the fates of a method's own objects, so a sparing one still enters them.
constexpr std::uint32_t sparing_depth = 1, sparing_depth_with_object = 5;
/// For each static field, and for all of them.
constexpr std::uint32_t field_allowance = 12'000, initializer_allowance = 50'000;

/// For a whole run: where it enters no more calls, and where it gives up.
constexpr std::uint32_t entering_limit = 8'000, method_limit = 20'000, initializer_limit = 100'000;
/// A long method gets through its own code, whatever its callees cost.
constexpr std::uint32_t limit_per_byte = 40;
/// A replay has few roots, and each costs the user's largest figures. So all its counts are this much larger.
constexpr std::uint32_t replay_scale = 16;
constexpr std::size_t deepest_call = 64, most_nested_activations = 4;
constexpr unsigned most_turns = 24, most_initializer_turns = 1024;

/// Entering it costs no more than passing over it.
bool is_accessor(const Method& method, const MethodFacts& facts) {
  return method.bytecode.size() <= 12 && facts.blocks.empty();
}

bool is_informative(const Value& value) {
  return value.is_reference() ? value.object_count > 0 : value.range.width() < 256;
}

bool carries_object(Values arguments, const Trace& trace, bool counts_kept) {
  return llvm::any_of(arguments, [&](const Value& argument) {
    return llvm::any_of(argument.objects(), [&](const Object* object) {
      return object->is_fresh() && (counts_kept || !trace.nodes[object->node].seems_kept);
    });
  });
}

}  // namespace

void Budget::start() {
  steps_ = 0;
  scale_ = job_.is_replay ? replay_scale : 1;
  allowance_ = job_.is_initializer() ? field_allowance : scale_ * method_allowance;
  limit_ = (job_.is_initializer() ? initializer_limit : scale_ * method_limit) +
           limit_per_byte * job_.root->bytecode.size();
  account_ = {};
  gave_up_at_.reset();
}

// An initialiser is run for its values, which one skipped helper would lose, so all of it is one account.
void Budget::open_account() {
  if (job_.is_initializer()) return;
  const Care given = care();
  callers_.push_back(account_);
  account_ = {steps_, given, given == Care::Sparing ? account_.sparing_callers + 1 : 0, account_.keeps_object,
              account_.bytes_vary};
}

void Budget::close_account() {
  if (job_.is_initializer()) return;
  const Account callee = std::exchange(account_, callers_.back());
  callers_.pop_back();
  account_.keeps_object |= callee.keeps_object;
  account_.bytes_vary |= callee.bytes_vary;
}

void Budget::note_initialized_field() {
  allowance_ =
      std::min(steps_ + field_allowance, is_jdk(*job_.root->owner) ? field_allowance : initializer_allowance);
}

std::uint32_t Budget::allowance() const {
  return is_settled() ? settled_allowance : is_inexact() ? inexact_allowance : allowance_;
}

Budget::Care Budget::care() const {
  if (own_steps() > allowance()) return Care::Sparing;
  return std::max(account_.care, own_steps() < scale_ * thorough_steps ? Care::Thorough : Care::Usual);
}

// Inlining decides only the fates of the objects that cross the call. If none does, the callee's own
// forecast, which all its callers share, loses no more than the values of the arguments.
Effort Budget::effort_for(const Method& callee, const MethodFacts& facts, Values arguments,
                          const Trace& trace, bool is_in_doubt) const {
  if (facts.too_complex || cursor_.depth() >= deepest_call) return Effort::GiveUp;
  if (job_.is_initializer()) {
    // What it gives there is joined with what long-lived state may hold, and so is unknown anyway.
    const bool tells_nothing =
        is_in_doubt && !is_accessor(callee, facts) && !carries_object(arguments, trace, true);
    return tells_nothing ? Effort::PassOver : is_tired() ? Effort::GiveUp : Effort::Enter;
  }
  if (steps_ > scale_ * entering_limit) return Effort::GiveUp;
  const Care now = care();
  if (now == Care::Thorough || is_accessor(callee, facts)) return Effort::Enter;
  if (own_steps() > most_overdraft * allowance() && !callers_.empty()) return Effort::GiveUp;
  const bool is_sparing = now == Care::Sparing;
  const bool takes_object = carries_object(arguments, trace, !is_sparing);
  if (!is_sparing && cursor_.expected != Expectation::Nothing) return Effort::Enter;
  if (!takes_object && !facts.returns_object)
    return is_sparing || llvm::none_of(arguments, is_informative) ? Effort::PassOver : Effort::Enter;
  const bool is_too_deep =
      account_.sparing_callers >= (takes_object ? sparing_depth_with_object : sparing_depth);
  return is_too_deep ? Effort::GiveUp : Effort::Enter;
}

// A callee that gets nothing but unknown values does what its own forecast says, which is shared.
bool Budget::should_explore(const Method& callee, Values arguments) const {
  if (job_.purpose == Purpose::Measure || care() == Care::Sparing || is_settled()) return false;
  // In a replay it has been compiled by itself, or makes nothing that was sampled.
  if (job_.is_replay) return false;
  const std::size_t activations = cursor_.activations(callee, cursor_.depth());
  // Recursion is followed down a structure of known objects, and through an initialiser's helpers.
  const bool makes_headway =
      callee.is_static() ? job_.is_initializer() : arguments.front().sole_object() != nullptr;
  if (activations >= most_nested_activations || (activations > 0 && !makes_headway)) return false;
  // That forecast leaves out the throws, which the caller may expect.
  return job_.is_initializer() || cursor_.expected != Expectation::Nothing ||
         llvm::any_of(arguments, is_informative);
}

bool Budget::allows_turn(const Loop& loop) const {
  const unsigned most = job_.is_initializer() ? most_initializer_turns : most_turns;
  if (is_tired() || loop.turns >= most) return false;
  if (!loop.turns_left) return loop.exits == 0;
  return loop.turns_left->high + loop.turns <= (loop.exits == 0 ? most : most_turns);
}

}  // namespace jescape::alloc_model::forecasting
