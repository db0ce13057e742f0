// Edits that take bytes off the heap.
//
// Invariant: each is an edit of the input, and tests/cli/advice/ makes it and measures the JVM before and
// after.
#pragma once

#include <optional>
#include <string>

#include "driver/costs/amount.h"

namespace jescape::driver {

/// After each, what `Advice::subject` is.
enum class Idiom : std::uint8_t {
  EagerLog,         ///< The logger's method.
  Format,           ///< The method that formats.
  ConstantPattern,  ///< The class that is built from it.
  Split,
  Growth,    ///< The class that grows; `place` is where it is made.
  BoxedKey,  ///< The box.
  BoxedVariable,
  EnumValues,  ///< The enum.
  Varargs,     ///< The callee.
  LambdaOfThis,
  LambdaForMiss,  ///< The method that takes it.
  Stream,
  Iterator,
  DefensiveCopy,  ///< The field.
  CharArray,
  StackTrace,  ///< The exception.
  // What keeps C2 from removing an object that is proven not to escape.
  ScratchArray,
  LargeCallee,  ///< The callee.
  Merged,
  LoopCarried,
};

struct Advice {
  Idiom idiom = Idiom::EagerLog;
  std::string subject = {};
  classfile::Place place = {};
  /// Of what C2 leaves on the heap. See `is_upper_bound`.
  Amount saving = {};
};

/// The last buffer is still needed, and an object that gets past one call may meet another obstacle.
inline bool is_upper_bound(const Advice& advice) {
  return advice.idiom == Idiom::Growth || advice.idiom == Idiom::LargeCallee;
}

inline bool is_in_input(const classfile::Method* method) {
  return method && method->owner->origin == classfile::Origin::Input;
}

/// What would take an object that does not escape off the heap, if that is an edit of the input. `type` and
/// the `place` of its `new` may be left out, at the cost of the advice that depends on them.
std::optional<Advice> advice_for(const alloc_model::Cause& cause, const classfile::Class* type = nullptr,
                                 classfile::Place place = {});

}  // namespace jescape::driver
