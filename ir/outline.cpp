// What stands in for a method whose control flow is too intricate: its allocations, in one block.
#include "classfile/opcodes.h"
#include "ir/draft.h"

namespace jescape::ir {

bool write_outline(Draft& draft) {
  namespace op = classfile::opcode;
  const classfile::Bytes code = draft.method->bytecode;
  for (std::uint32_t bci = 0; bci < code.size();) {
    const auto length = classfile::instruction_length(code, bci);
    if (!length) return draft.fail(bci, "the instruction is malformed");
    if ((code[bci] >= op::invokedynamic && code[bci] <= op::anewarray) || code[bci] == op::multianewarray)
      draft.unreachable.push_back(bci);
    bci += *length;
  }
  // With no blocks, that declares the parameters and decodes the allocations.
  if (!translate_bytecode(draft)) return false;
  draft.blocks.emplace_back();
  const ValueId unknown_length = draft.add(Op::Number, Type::Int, BlockId::Entry, 0);
  draft.values[unknown_length].number = -1;
  for (Instruction allocation : std::exchange(draft.unreachable_allocations, {})) {
    const ValueId value = draft.add(allocation.op, allocation.type, BlockId::Entry, allocation.bci);
    allocation.first_operand = draft.operands.size();
    allocation.operand_count = allocation.op == Op::NewArray ? 1 : 0;
    draft.operands.insert(draft.operands.end(), allocation.operand_count, unknown_length);
    draft.values[value] = allocation;
  }
  draft.add(Op::Return, Type::Void, BlockId::Entry, code.size() - 1);
  return true;
}

}  // namespace jescape::ir
