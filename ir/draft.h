// A function while it is being built. The stages of ir/functions.cpp each fill in their part.
//
// Invariant: a thread reuses one Draft for all its methods, so building allocates nothing but the result.
#pragma once

#include <llvm/ADT/Twine.h>

#include <string>
#include <vector>

#include "classfile/program.h"
#include "ir/functions.h"
#include "support/arena.h"

namespace jescape::ir {

/// The type of a field descriptor, or Void for `V`.
inline Type type_of(llvm::StringRef descriptor) {
  switch (descriptor.front()) {
    case 'V': return Type::Void;
    case 'J': return Type::Long;
    case 'F': return Type::Float;
    case 'D': return Type::Double;
    case 'L':
    case '[': return Type::Reference;
    default: return Type::Int;
  }
}

inline unsigned slot_count(Type type) { return type == Type::Long || type == Type::Double ? 2 : 1; }

/// A run of elements in one of the Draft's pools.
struct Span {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <typename T>
  llvm::ArrayRef<T> in(const std::vector<T>& pool) const {
    return {pool.data() + first, count};
  }
};

struct DraftBlock {
  /// Its bytecode. Empty for the blocks that are inserted: before the entry, and before a handler.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Where its last instruction starts.
  std::uint32_t last = 0;
  Span successors = {};
  Span handlers = {};
  Span predecessors = {};
  /// The operand stack when it ends.
  Span stack = {};
  std::uint16_t loop_depth = 0;
  bool is_handler = false;
  bool is_loop_header = false;
  bool ends_in_throw = false;
  bool never_returns = false;
};

/// A load or store of a local that other blocks take part in. Those of one local form a list.
struct Access {
  BlockId block = {};
  /// The placeholder of a load, or the last value that the block stores.
  ValueId value = {};
  std::uint32_t next = none;
  bool is_store = false;
};

/// A slot as one type: giving each type its own local keeps phis typed where a subroutine mixes them.
struct Local {
  std::uint32_t latest_access = none;
  ValueId parameter = none;
};

struct Draft {
  const classfile::Method* method = nullptr;
  classfile::Program* program = nullptr;
  Arena* arena = nullptr;

  /// The reachable blocks in reverse postorder, and the pools of their Spans.
  IdVector<BlockId, DraftBlock> blocks;
  std::vector<BlockId> edges;
  std::vector<Handler> handlers;
  std::vector<ValueId> stacks;
  /// The offsets of unreachable allocations.
  std::vector<std::uint32_t> unreachable;

  /// In no order but that within a block. `replacement[value]` is itself unless another stands for it.
  IdVector<ValueId, Instruction> values;
  IdVector<ValueId, ValueId> replacement;
  std::vector<ValueId> operands;
  std::vector<ValueId> phis;
  std::vector<Instruction> unreachable_allocations;
  std::uint32_t parameter_count = 0;

  std::vector<Local> locals;
  std::vector<Access> accesses;

  /// Where to list the stores of references, if they are wanted.
  std::vector<LocalStore>* local_stores = nullptr;

  std::string error;
  std::uint64_t steps = 0;

  void reset(const classfile::Method& next, classfile::Program& next_program, Arena& next_arena);

  /// Keeps the first cause. Always false.
  bool fail(std::uint32_t bci, const llvm::Twine& cause);
  bool failed() const { return !error.empty(); }
  bool is_too_intricate() const { return steps > step_limit; }
  /// Counts work that can outgrow the bytecode. False, with an error, once there has been too much.
  bool spend(std::uint64_t work) {
    steps += work;
    return !is_too_intricate() || fail(0, "the control flow is too intricate to analyse");
  }

  ValueId add(Op op, Type type, BlockId block, std::uint32_t bci) {
    const ValueId value = values.next_id();
    Instruction& instruction = values.emplace_back();
    instruction.op = op;
    instruction.type = type;
    instruction.bci = static_cast<std::uint16_t>(bci);
    instruction.first_operand = static_cast<std::uint32_t>(operands.size());
    instruction.block = block;
    replacement.push_back(value);
    return value;
  }

  /// With room for an operand from each predecessor.
  ValueId add_phi(Type type, BlockId block);

  ValueId resolve(ValueId value) {
    while (replacement[value] != value) value = replacement[value] = replacement[replacement[value]];
    return value;
  }

  llvm::ArrayRef<BlockId> predecessors(BlockId block) const { return blocks[block].predecessors.in(edges); }
  llvm::ArrayRef<BlockId> successors(BlockId block) const { return blocks[block].successors.in(edges); }

  /// Above what the largest method that a compiler emits takes, and a fraction of a second.
  static constexpr std::uint64_t step_limit = 100'000'000;
};

/// The stages, in order. Those that can fail say so, and leave the cause in `error`.
bool find_blocks(Draft& draft);
bool find_loops(Draft& draft);
void find_throwing_blocks(Draft& draft);
bool translate_bytecode(Draft& draft);
bool resolve_locals(Draft& draft);
/// Instead of all the above, for a method of a lambda's class.
bool write_lambda_body(Draft& draft);
/// Likewise, for a method that is too intricate; see Function::is_outline.
bool write_outline(Draft& draft);
/// Drops the phis and constants that are not needed, and copies the rest to the arena. Null on failure.
Function* finish(Draft& draft);

}  // namespace jescape::ir
