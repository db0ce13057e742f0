// Where the values of a method come from and go to, with casts looked through.
#pragma once

#include "ir/function.h"

namespace jescape::driver {

class ValueUses {
 public:
  using Instruction = ir::Instruction;

  explicit ValueUses(const ir::Function& function) : function_(function) {}

  /// The call or allocation at that offset; else null.
  const Instruction* action_at(std::uint32_t bci) const;
  const Instruction& operand(const Instruction& user, std::size_t index) const;
  const Instruction& last_operand(const Instruction& user) const {
    return operand(user, user.operand_count - 1);
  }
  /// The first instruction that takes `value` and passes the test; else null.
  const Instruction* user_of(const Instruction& value,
                             llvm::function_ref<bool(const Instruction&)> test) const;
  /// The call of the constructor, for a `new`; else null.
  const Instruction* constructor_of(const Instruction& made) const;

 private:
  const ir::Function& function_;
};

/// Whether it calls a method of one of these names, of that class unless `owner` is empty.
bool calls(const ir::Instruction& instruction, llvm::StringRef owner,
           std::initializer_list<llvm::StringRef> names);
bool reads_field(const ir::Instruction& instruction);
std::optional<llvm::StringRef> constant_text(const ir::Instruction& instruction);

}  // namespace jescape::driver
