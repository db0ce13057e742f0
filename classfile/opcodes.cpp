#include "classfile/opcodes.h"

#include <array>

#include "classfile/byte_reader.h"

namespace jescape::classfile {
namespace {

using namespace opcode;

/// Zero for an unknown opcode, and for one whose operands decide.
constexpr std::array<std::uint8_t, 256> fixed_lengths = [] {
  std::array<std::uint8_t, 256> lengths{};
  const auto set = [&](unsigned first, unsigned last, std::uint8_t length) {
    for (unsigned op = first; op <= last; ++op) lengths[op] = length;
  };
  set(nop, jsr_w, 1);
  set(iload, aload, 2);
  set(istore, astore, 2);
  set(ifeq, jsr, 3);
  set(getstatic, invokestatic, 3);
  for (const auto op : {bipush, ldc, ret, newarray}) lengths[op] = 2;
  for (const auto op :
       {sipush, ldc_w, ldc2_w, iinc, new_, anewarray, checkcast, instanceof, ifnull, ifnonnull})
    lengths[op] = 3;
  lengths[multianewarray] = 4;
  for (const auto op : {invokeinterface, invokedynamic, goto_w, jsr_w}) lengths[op] = 5;
  for (const auto op : {tableswitch, lookupswitch, wide}) lengths[op] = 0;
  return lengths;
}();

std::uint64_t wide_length(ByteReader& operands) {
  const std::uint8_t op = operands.u8();
  if (op == iinc) return 6;
  return (op >= iload && op <= aload) || (op >= istore && op <= astore) || op == ret ? 4 : 0;
}

/// Zero if malformed.
std::uint64_t variable_length(Bytes code, std::uint32_t bci) {
  const std::uint8_t op = code[bci];
  ByteReader operands(code, bci + 1);
  if (op == wide) return wide_length(operands);
  if (op != tableswitch && op != lookupswitch) return 0;

  operands.skip(3 - (bci % 4) + 4);  // Padding and the default target.
  std::int64_t table_bytes = 0;
  if (op == tableswitch) {
    const std::int64_t low = operands.s32();
    const std::int64_t high = operands.s32();
    if (high < low) return 0;
    table_bytes = (high - low + 1) * 4;
  } else {
    table_bytes = std::int64_t{operands.s32()} * 8;
  }
  if (operands.failed() || table_bytes < 0) return 0;
  return operands.offset() - bci + static_cast<std::uint64_t>(table_bytes);
}

}  // namespace

std::optional<std::uint32_t> instruction_length(Bytes code, std::uint32_t bci) {
  if (bci >= code.size()) return std::nullopt;
  std::uint64_t length = fixed_lengths[code[bci]];
  if (length == 0) length = variable_length(code, bci);
  if (length == 0 || length > code.size() - bci) return std::nullopt;
  return static_cast<std::uint32_t>(length);
}

}  // namespace jescape::classfile
