// The JVM's arithmetic and comparisons on ranges. A sum is assumed not to overflow unless it must.
#pragma once

#include <optional>

#include "alloc-model/forecast/run/value.h"
#include "ir/function.h"

namespace jescape::alloc_model::forecasting {

inline Range range_of(ir::Type type) { return type == ir::Type::Int ? any_int : any_long; }
/// For the descriptor of a primitive type.
Range range_of(char descriptor);

/// The result of an Arithmetic instruction. One with a single operand ignores `right`.
Range evaluate(std::uint8_t opcode, ir::Type result, Range left, Range right);
/// The sum of two ints.
Range plus(Range left, Range right);
/// How many characters a number takes in decimal.
Range decimal_length(Range number);

/// In the order of the JVM's opcodes.
enum class Relation : std::uint8_t { Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual };

inline Relation negated(Relation relation) {
  return static_cast<Relation>(static_cast<unsigned>(relation) ^ 1);
}
/// The same relation, with its sides exchanged.
Relation mirrored(Relation relation);
/// The part of `left` that can stand in that relation to `right`; it may be empty.
Range restrict(Range left, Relation relation, Range right);
/// How often a counter passes its test against a limit, if it ever fails it.
std::optional<std::int64_t> passes(std::int64_t counter, std::int64_t step, Relation relation,
                                   std::int64_t limit);

}  // namespace jescape::alloc_model::forecasting
