#include "ir/draft.h"

namespace jescape::ir {

void Draft::reset(const classfile::Method& next, classfile::Program& next_program, Arena& next_arena) {
  method = &next;
  program = &next_program;
  arena = &next_arena;
  blocks.clear();
  edges.clear();
  handlers.clear();
  stacks.clear();
  unreachable.clear();
  values.clear();
  replacement.clear();
  operands.clear();
  phis.clear();
  unreachable_allocations.clear();
  parameter_count = 0;
  locals.clear();
  accesses.clear();
  local_stores = nullptr;
  error.clear();
  steps = 0;
}

bool Draft::fail(std::uint32_t bci, const llvm::Twine& cause) {
  if (error.empty()) error = ("at offset " + llvm::Twine(bci) + ", " + cause).str();
  return false;
}

ValueId Draft::add_phi(Type type, BlockId block) {
  const std::uint32_t count = blocks[block].predecessors.count;
  const ValueId phi = add(Op::Phi, type, block, blocks[block].begin);
  values[phi].operand_count = static_cast<std::uint16_t>(count);
  operands.resize(operands.size() + count, phi);
  phis.push_back(phi);
  // Weighted so that the limit on steps bounds memory too.
  steps += 32 + 4 * count;
  return phi;
}

}  // namespace jescape::ir
