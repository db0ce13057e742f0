#include "gate/recording/frequency.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include <cmath>
#include <map>
#include <optional>

#include "classfile/opcodes.h"

namespace jescape::gate {
namespace {

using ir::BlockId;

constexpr double usual_turns = 8;
constexpr unsigned deepest_weighed_loop = 3;
/// A method with more blocks is not searched for each of its costs.
constexpr std::size_t most_blocks = 2'000;

constexpr Range perhaps = {0, 1};

void join(std::optional<Range>& known, Range other) { known = other.hull(known.value_or(other)); }

/// `none` outside all loops.
BlockId innermost_header(const ir::Function& function, BlockId id) {
  const unsigned depth = function.blocks[id].loop_depth;
  for (; depth > 0 && id != BlockId::Entry; id = id - 1)
    if (function.blocks[id].is_loop_header && function.blocks[id].loop_depth == depth) return id;
  return none;
}

/// As in `if (found == null) found = new ArrayList<>();`, where `found` was null before the loop.
bool runs_in_one_turn(const ir::Function& function, BlockId id) {
  const ir::Block& block = function.blocks[id];
  if (block.loop_depth == 0 || block.predecessors.size() != 1) return false;
  const ir::Block& before = function.blocks[block.predecessors.front()];
  const ir::Instruction& test = function[before.terminator()];
  const bool asks_for_null = test.opcode == classfile::opcode::ifnull;
  if (test.op != ir::Op::If || (!asks_for_null && test.opcode != classfile::opcode::ifnonnull) ||
      before.successors[asks_for_null ? 0 : 1] != id)
    return false;
  const ir::Instruction& tested = function[function.operands(test).front()];
  return tested.op == ir::Op::Phi && function.blocks[tested.block].is_loop_header &&
         function[function.operands(tested).front()].op == ir::Op::Null;
}

/// On the paths through one turn of that loop, or through the method. A `break` ends a turn too.
Range count_in(const ir::Function& function, BlockId header,
               const llvm::SmallDenseMap<BlockId, unsigned>& own) {
  IdVector<BlockId, std::optional<Range>> before(function.blocks.size());
  const BlockId start = header == none ? BlockId::Entry : header;
  const unsigned depth = header == none ? 0 : function.blocks[header].loop_depth;
  before[start] = Range{};
  std::optional<Range> whole;
  for (BlockId id = start; id != before.next_id(); ++id) {
    if (!before[id]) continue;
    const ir::Block& block = function.blocks[id];
    const Range after = *before[id] + Range::of(own.lookup(id));
    if (function[block.terminator()].op == ir::Op::Return) join(whole, after);
    for (const BlockId next : block.successors) {
      const bool leaves = function.blocks[next].loop_depth < depth;
      if (function.blocks[next].ends_in_throw || (leaves && id == header)) continue;
      if (leaves || next == header) {
        join(whole, after);
      } else if (next > id) {
        join(before[next], after);
      }
    }
  }
  return whole && whole->most > 0 ? *whole : perhaps;
}

}  // namespace

Range turns_at(unsigned loop_depth) {
  return Range::of(std::pow(usual_turns, std::min(loop_depth, deepest_weighed_loop)));
}

Range frequency_of(const ir::Function& function, llvm::ArrayRef<BlockId> blocks) {
  Range times;
  if (function.blocks.size() > most_blocks) {
    for (const BlockId block : blocks) times = times + turns_at(function.blocks[block].loop_depth) * perhaps;
    return times;
  }
  std::map<BlockId, llvm::SmallDenseMap<BlockId, unsigned>> by_loop;
  for (const BlockId block : blocks) {
    if (runs_in_one_turn(function, block)) {
      times = times + perhaps;
    } else {
      ++by_loop[innermost_header(function, block)][block];
    }
  }
  for (const auto& [header, own] : by_loop)
    times = times + turns_at(header == none ? 0 : function.blocks[header].loop_depth) *
                        count_in(function, header, own);
  return times;
}

Bypasses bypasses_of(const ir::Function& function, llvm::ArrayRef<BlockId> blocks) {
  if (function.blocks.size() > most_blocks) return {};
  llvm::SmallSetVector<BlockId, 16> leading(blocks.begin(), blocks.end());
  for (std::size_t next = 0; next < leading.size(); ++next) {
    const llvm::ArrayRef<BlockId> predecessors = function.blocks[leading[next]].predecessors;
    leading.insert(predecessors.begin(), predecessors.end());
  }
  Bypasses found;
  llvm::SmallDenseSet<BlockId> ends;
  const auto leads_there = [&](BlockId id) { return leading.contains(id); };
  llvm::SmallSetVector<BlockId, 16> before;
  before.insert(BlockId::Entry);
  for (std::size_t next = 0; next < before.size(); ++next) {
    const llvm::ArrayRef<BlockId> sides = function.blocks[before[next]].successors;
    if (llvm::is_contained(blocks, before[next]) || llvm::none_of(sides, leads_there)) continue;
    for (const BlockId side : sides) {
      if (leads_there(side)) before.insert(side);
      if (leads_there(side) || function.blocks[side].ends_in_throw) continue;
      ++found.tests;
      found.ends += ends.insert(side).second;
    }
  }
  return found;
}

}  // namespace jescape::gate
