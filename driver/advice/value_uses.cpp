#include "driver/advice/value_uses.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::driver {

using ir::Instruction;
using ir::Op;

const Instruction* ValueUses::action_at(std::uint32_t bci) const {
  const Instruction* found = llvm::find_if(function_.instructions, [&](const Instruction& each) {
    return each.bci == bci && each.may_allocate();
  });
  return found == function_.instructions.end() ? nullptr : found;
}

const Instruction& ValueUses::operand(const Instruction& user, std::size_t index) const {
  const Instruction* value = &function_[function_.operands(user)[index]];
  while (value->op == Op::CheckCast) value = &function_[function_.operands(*value).front()];
  return *value;
}

const Instruction* ValueUses::user_of(const Instruction& value,
                                      llvm::function_ref<bool(const Instruction&)> test) const {
  for (const Instruction& user : function_.instructions) {
    for (std::size_t index = 0; index < user.operand_count; ++index) {
      if (&operand(user, index) == &value && test(user)) return &user;
    }
  }
  return nullptr;
}

const Instruction* ValueUses::constructor_of(const Instruction& made) const {
  if (made.op != Op::New) return nullptr;
  return user_of(made, [&](const Instruction& user) {
    return calls(user, "", {"<init>"}) && &operand(user, 0) == &made;
  });
}

bool calls(const Instruction& instruction, llvm::StringRef owner,
           std::initializer_list<llvm::StringRef> names) {
  return instruction.op == Op::Invoke && (owner.empty() || instruction.member->owner == owner) &&
         llvm::is_contained(names, instruction.member->name);
}

bool reads_field(const Instruction& instruction) {
  return instruction.op == Op::GetField || instruction.op == Op::GetStatic;
}

std::optional<llvm::StringRef> constant_text(const Instruction& instruction) {
  if (instruction.op != Op::Constant || instruction.constant->kind != classfile::Constant::Kind::String)
    return std::nullopt;
  return instruction.constant->text;
}

}  // namespace jescape::driver
