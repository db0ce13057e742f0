// The operands of one instruction, which classfile::instruction_length must have accepted.
#pragma once

#include <llvm/Support/Endian.h>

#include "classfile/opcodes.h"

namespace jescape::ir {

class Bytecode {
 public:
  Bytecode(classfile::Bytes code, std::uint32_t bci) : at_(code.data() + bci), bci_(bci) {}

  bool is_wide() const { return *at_ == classfile::opcode::wide; }
  /// Of a wide instruction, the one that it widens.
  std::uint8_t opcode() const { return at_[is_wide() ? 1 : 0]; }
  std::uint8_t u8(std::uint32_t offset) const { return at_[offset]; }
  std::int8_t s8(std::uint32_t offset) const { return static_cast<std::int8_t>(at_[offset]); }
  std::uint16_t u16(std::uint32_t offset) const { return llvm::support::endian::read16be(at_ + offset); }
  std::int16_t s16(std::uint32_t offset) const { return static_cast<std::int16_t>(u16(offset)); }
  std::int32_t s32(std::uint32_t offset) const {
    return static_cast<std::int32_t>(llvm::support::endian::read32be(at_ + offset));
  }

  /// Of a load, store, `iinc` or `ret` that does not have it in its opcode.
  std::uint32_t slot() const { return is_wide() ? u16(2) : u8(1); }

  /// Where a branch, `goto` or `jsr` goes; it may lie outside the code.
  std::int64_t target() const {
    return std::int64_t{bci_} + (opcode() >= classfile::opcode::goto_w ? s32(1) : s16(1));
  }

  std::uint32_t case_count() const {
    return is_table() ? static_cast<std::uint32_t>(std::int64_t{word(2)} - word(1) + 1) : word(1);
  }
  std::int32_t case_key(std::uint32_t index) const {
    return is_table() ? static_cast<std::int32_t>(word(1) + index) : word(2 + 2 * index);
  }
  /// `case_count()` is the default.
  std::int64_t case_target(std::uint32_t index) const {
    return std::int64_t{bci_} + word(index == case_count() ? 0 : 3 + (is_table() ? index : 2 * index));
  }

 private:
  bool is_table() const { return *at_ == classfile::opcode::tableswitch; }
  /// The words of a switch, after its padding.
  std::int32_t word(std::uint32_t index) const { return s32(4 - bci_ % 4 + 4 * index); }

  const std::uint8_t* at_;
  std::uint32_t bci_;
};

}  // namespace jescape::ir
