#include "alloc-model/forecast/run/ranges.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "classfile/opcodes.h"

namespace jescape::alloc_model::forecasting {
namespace {

namespace op = classfile::opcode;
using ir::Type;
using Wide = __int128;

std::int64_t wrap(Wide value, Range limits) {
  return limits == any_int ? static_cast<std::int32_t>(value) : static_cast<std::int64_t>(value);
}

Range fit(std::initializer_list<Wide> corners, Range limits) {
  const auto [low, high] = std::minmax(corners);
  if (low == high) return Range::of(wrap(low, limits));
  if (low < limits.low || high > limits.high) return limits;
  return {static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)};
}

Range saturate(Wide low, Wide high, Range limits) {
  if (low > limits.high || high < limits.low) return fit({low, high}, limits);
  return fit({std::max<Wide>(low, limits.low), std::min<Wide>(high, limits.high)}, limits);
}

Range quotient(Range a, Range b, Range limits) {
  if (b.contains(Range::of(0))) return a.low >= 0 && b.low >= 0 ? Range{0, a.high} : limits;
  return fit({Wide{a.low} / b.low, Wide{a.low} / b.high, Wide{a.high} / b.low, Wide{a.high} / b.high},
             limits);
}

Range remainder(Range a, Range b, Range limits) {
  if (a.is_exact() && b.is_exact() && b.low != 0) return fit({Wide{a.low} % b.low}, limits);
  const Wide most = std::max<Wide>({-Wide{b.low}, b.high, 1}) - 1;
  return fit({std::clamp<Wide>(a.low, -most, 0), std::clamp<Wide>(a.high, 0, most)}, limits);
}

Range shift(unsigned opcode, Range a, Range b, Range limits) {
  const int bits = limits == any_int ? 32 : 64;
  if (!b.is_exact()) return opcode >= op::ishr && a.low >= 0 ? Range{0, a.high} : limits;
  const int count = static_cast<int>(b.low & (bits - 1));
  if (opcode < op::ishr) return fit({a.low * (Wide{1} << count), a.high * (Wide{1} << count)}, limits);
  if (opcode < op::iushr || a.low >= 0 || count == 0) return {a.low >> count, a.high >> count};
  const Wide modulus = Wide{1} << bits;
  if (a.high >= 0) return fit({0, (modulus - 1) >> count}, limits);
  return fit({(modulus + a.low) >> count, (modulus + a.high) >> count}, limits);
}

Range bitwise(unsigned opcode, Range a, Range b, Range limits) {
  const bool is_and = opcode < op::ior, is_or = !is_and && opcode < op::ixor;
  if (a.is_exact() && b.is_exact())
    return Range::of(is_and ? a.low & b.low : is_or ? a.low | b.low : a.low ^ b.low);
  if (is_and) {
    if (a.low < 0 && b.low < 0) return limits;
    return {0, std::min(a.low >= 0 ? a.high : limits.high, b.low >= 0 ? b.high : limits.high)};
  }
  if (a == Range::of(0) || b == Range::of(0)) return a == Range::of(0) ? b : a;
  if (a.low < 0 || b.low < 0) return limits;
  const auto ones =
      static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(a.high | b.high) + 1) - 1);
  return {is_or ? std::max(a.low, b.low) : 0, ones};
}

template <typename Narrow>
Range narrow(Range a) {
  const Range limits{std::numeric_limits<Narrow>::min(), std::numeric_limits<Narrow>::max()};
  if (a.is_exact()) return Range::of(static_cast<Narrow>(a.low));
  return limits.contains(a) ? a : limits;
}

double to_real(std::int64_t bits, Type type) {
  if (type == Type::Float) return std::bit_cast<float>(static_cast<std::int32_t>(bits));
  return type == Type::Double ? std::bit_cast<double>(bits) : static_cast<double>(bits);
}

Range from_real(double real, Type type) {
  if (type == Type::Double) return Range::of(std::bit_cast<std::int64_t>(real));
  if (!(std::abs(real) <= INT32_MAX)) return range_of(type);
  return Range::of(type == Type::Float ? std::bit_cast<std::int32_t>(static_cast<float>(real))
                                       : static_cast<std::int64_t>(real));
}

/// Only constants are followed, which is enough for the load factor of a hash table.
Range floating(unsigned opcode, Type result, Range a, Range b) {
  if (opcode >= op::i2l && opcode <= op::d2f) {
    const auto from = static_cast<Type>((opcode - op::i2l) / 3 + 1);
    return a.is_exact() ? from_real(to_real(a.low, from), result) : range_of(result);
  }
  const bool compares = opcode >= op::fcmpl;
  const Range unknown = compares ? Range{-1, 1} : any_long;
  if (!a.is_exact() || !b.is_exact()) return unknown;
  const Type type = !compares ? result : opcode >= op::dcmpl ? Type::Double : Type::Float;
  const double left = to_real(a.low, type), right = to_real(b.low, type);
  if (compares) return std::isunordered(left, right) ? unknown : Range::of((left > right) - (left < right));
  if (opcode >= op::irem || right == 0) return unknown;
  const std::array results{left + right, left - right, left * right, left / right};
  return from_real(results[(opcode - op::iadd) / 4], result);
}

}  // namespace

Range range_of(char descriptor) {
  switch (descriptor) {
    case 'Z': return {0, 1};
    case 'B': return {INT8_MIN, INT8_MAX};
    case 'C': return {0, UINT16_MAX};
    case 'S': return {INT16_MIN, INT16_MAX};
    case 'I': return any_int;
    default: return any_long;
  }
}

Range evaluate(std::uint8_t opcode, Type result, Range left, Range right) {
  const Range limits = range_of(result);
  const Wide low = left.low, high = left.high;
  switch (opcode) {
    case op::iadd... op::ladd: return saturate(low + right.low, high + right.high, limits);
    case op::isub... op::lsub: return saturate(low - right.high, high - right.low, limits);
    case op::imul... op::lmul:
      return fit({low * right.low, low * right.high, high * right.low, high * right.high}, limits);
    case op::idiv... op::ldiv: return quotient(left, right, limits);
    case op::irem... op::lrem: return remainder(left, right, limits);
    case op::ineg... op::lneg: return saturate(-high, -low, limits);
    case op::ishl... op::lushr: return shift(opcode, left, right, limits);
    case op::iand... op::lxor: return bitwise(opcode, left, right, limits);
    case op::i2l: return left;
    case op::l2i: return narrow<std::int32_t>(left);
    case op::i2b: return narrow<std::int8_t>(left);
    case op::i2c: return narrow<std::uint16_t>(left);
    case op::i2s: return narrow<std::int16_t>(left);
    case op::lcmp: return {(low > right.high) - (low < right.high), (high > right.low) - (high < right.low)};
    default: return floating(opcode, result, left, right);
  }
}

Range plus(Range left, Range right) { return evaluate(op::iadd, Type::Int, left, right); }

Range decimal_length(Range number) {
  const auto length = [](std::int64_t value) {
    return Range::of(static_cast<std::int64_t>(fmt::format_int(value).size()));
  };
  return length(number.low)
      .hull(length(number.high))
      .hull(length(std::clamp<std::int64_t>(0, number.low, number.high)));
}

Relation mirrored(Relation relation) {
  using enum Relation;
  constexpr std::array opposites{Equal, NotEqual, Greater, LessOrEqual, Less, GreaterOrEqual};
  return opposites[static_cast<std::size_t>(relation)];
}

Range restrict(Range left, Relation relation, Range right) {
  constexpr Range empty{1, 0};
  switch (relation) {
    case Relation::Equal: return left.within(right);
    case Relation::NotEqual:
      if (!right.is_exact()) return left;
      if (left == right) return empty;
      return {left.low + (left.low == right.low), left.high - (left.high == right.low)};
    case Relation::Less: return left.low >= right.high ? empty : left.within({INT64_MIN, right.high - 1});
    case Relation::LessOrEqual: return left.within({INT64_MIN, right.high});
    case Relation::Greater: return left.high <= right.low ? empty : left.within({right.low + 1, INT64_MAX});
    default: return left.within({right.low, INT64_MAX});
  }
}

std::optional<std::int64_t> passes(std::int64_t counter, std::int64_t step, Relation relation,
                                   std::int64_t limit) {
  if (step == 0 || !any_int.contains(Range::of(counter).hull(Range::of(limit)))) return std::nullopt;
  if (step < 0) relation = mirrored(relation);
  const std::int64_t distance = step < 0 ? counter - limit : limit - counter, stride = std::abs(step);
  switch (relation) {
    case Relation::Less: return distance <= 0 ? 0 : (distance + stride - 1) / stride;
    case Relation::LessOrEqual: return distance < 0 ? 0 : distance / stride + 1;
    case Relation::NotEqual: return distance >= 0 && stride == 1 ? std::optional(distance) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace jescape::alloc_model::forecasting
