#include "analysis/classes/tables.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/body/types.h"

namespace jescape::analysis {

using ir::Op;

const Field* table_read_by(classfile::Program& program, const ir::Function& function,
                           const ir::Instruction& load) {
  const ir::Instruction& array = function[function.operands(load)[0]];
  if (array.op != Op::GetStatic || !array.member->descriptor.starts_with("[L")) return nullptr;
  const Field* field = program.resolve_field(*array.member);
  const bool is_table = field && field->is_private() && field->is_final() && is_java_api(*field->owner);
  return is_table && !has_no_subtypes(*program.type_of(field->descriptor)) ? field : nullptr;
}

std::optional<llvm::SmallVector<ir::ValueId, 16>> fillings_through(const ir::Function& function,
                                                                   ir::ValueId access) {
  const bool is_read = function[access].op == Op::GetStatic;
  const ir::ValueId array = is_read ? access : function.operands(access)[0];
  if (!is_read && function[array].op != Op::NewArray) return std::nullopt;
  const bool may_fill =
      function.method->name == "<clinit>" && function.method->owner->name == function[access].member->owner;
  llvm::SmallVector<ir::ValueId, 16> stores;
  for (const auto& [value, user] : function.instructions.entries()) {
    const auto operands = function.operands(user);
    if (value == access || !llvm::is_contained(operands, array)) continue;
    if (user.op == Op::ArrayStore && may_fill && operands.back() != array) {
      stores.push_back(value);
    } else if (user.op != Op::ArrayLoad && user.op != Op::ArrayLength) {
      return std::nullopt;
    }
  }
  return stores;
}

}  // namespace jescape::analysis
