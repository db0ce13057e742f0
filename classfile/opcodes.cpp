#include "classfile/opcodes.h"

#include "classfile/loading/byte_reader.h"

namespace jescape::classfile {
namespace {

using namespace opcode;

std::uint64_t wide_length(ByteReader& operands) {
  const std::uint8_t op = operands.u8();
  if (op == iinc) return 6;
  return (op >= iload && op <= aload) || (op >= istore && op <= astore) || op == ret ? 4 : 0;
}

}  // namespace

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

}  // namespace jescape::classfile
