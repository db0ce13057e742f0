#include "alloc-model/forecast/run/budget.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::alloc_model::forecasting {
namespace {

constexpr std::uint32_t method_allowance = 4'000, method_limit = 20'000;
/// For each static field, and for all of them.
constexpr std::uint32_t field_allowance = 12'000, initializer_limit = 100'000;
/// A long method gets through its own code, whatever its callees cost.
constexpr std::uint32_t limit_per_byte = 40;
/// Up to here every call is entered, which is all that most methods need.
constexpr std::uint32_t short_run = 250;
/// The steps after which arguments are not worth following, once the bytes vary, and once only detail is
/// left.
constexpr std::uint32_t inexact_allowance = 1'000, settled_allowance = 500;

constexpr std::size_t deepest_call = 64, most_nested_activations = 4;
/// The nearest calls decide the fates of the root's own objects, so a spent run still enters them.
constexpr std::size_t shallow_call = 3, shallow_call_with_object = 6;
constexpr unsigned most_turns = 24, most_initializer_turns = 1024;

/// Entering it costs no more than passing over it.
bool is_accessor(const Method& method, const MethodFacts& facts) {
  return method.bytecode.size() <= 12 && facts.blocks.empty();
}

bool is_informative(const Value& value) {
  return value.is_reference() ? value.object_count > 0 : value.range.width() < 256;
}

}  // namespace

void Budget::start() {
  steps_ = 0;
  allowance_ = job_.is_initializer() ? field_allowance : method_allowance;
  limit_ = (job_.is_initializer() ? initializer_limit : method_limit) +
           limit_per_byte * job_.root->bytecode.size();
  keeps_object_ = bytes_vary_ = false;
  gave_up_at_.reset();
}

void Budget::note_initialized_field() {
  allowance_ =
      std::min(steps_ + field_allowance, is_jdk(*job_.root->owner) ? field_allowance : initializer_limit / 2);
}

bool Budget::is_spent() const {
  return is_tired() || (is_inexact() && steps_ > (is_settled() ? settled_allowance : inexact_allowance));
}

bool Budget::is_exhausted() const { return steps_ > (job_.is_initializer() ? allowance_ : 2 * allowance_); }

// Inlining decides only the fates of the objects that cross the call. If none does, the callee's own
// forecast, which all its callers share, loses no more than the values of the arguments. The longer the run,
// the less those are worth.
Effort Budget::effort_for(const Method& callee, const MethodFacts& facts, Values arguments,
                          const Trace& trace) const {
  const std::size_t depth = cursor_.depth();
  if (facts.too_complex || depth >= deepest_call || is_exhausted()) return Effort::GiveUp;
  if (job_.is_initializer() || steps_ < short_run || is_accessor(callee, facts)) return Effort::Enter;
  if (is_inexact() && steps_ > (is_settled() ? allowance_ / 2 : allowance_) && depth >= shallow_call)
    return Effort::GiveUp;
  const bool spent = is_spent();
  const bool carries_object = llvm::any_of(arguments, [&](const Value& argument) {
    return llvm::any_of(argument.objects(), [&](const Object* object) {
      return object->is_fresh() && !(spent && trace.nodes[object->node].seems_kept);
    });
  });
  if (!carries_object && !facts.returns_object)
    return spent || job_.mode == Mode::Inlined || llvm::none_of(arguments, is_informative) ? Effort::PassOver
                                                                                           : Effort::Enter;
  return spent && depth >= (carries_object ? shallow_call_with_object : shallow_call) ? Effort::GiveUp
                                                                                      : Effort::Enter;
}

// A callee that gets nothing but unknown values does what its own forecast says, which is shared.
bool Budget::should_explore(const Method& callee, Values arguments) const {
  if (job_.mode == Mode::Inlined || is_spent() || is_settled()) return false;
  const std::size_t activations = cursor_.activations(callee, cursor_.depth());
  // Recursion is followed down a structure of known objects, and through an initialiser's helpers.
  const bool makes_headway =
      callee.is_static() ? job_.is_initializer() : arguments.front().sole_object() != nullptr;
  if (activations >= most_nested_activations || (activations > 0 && !makes_headway)) return false;
  return job_.is_initializer() || llvm::any_of(arguments, is_informative);
}

bool Budget::allows_turn(const Loop& loop) const {
  const unsigned most = job_.is_initializer() ? most_initializer_turns : most_turns;
  if (is_tired() || loop.turns >= most) return false;
  if (!loop.turns_left) return loop.exits == 0;
  return loop.turns_left->high + loop.turns <= (loop.exits == 0 ? most : most_turns);
}

}  // namespace jescape::alloc_model::forecasting
