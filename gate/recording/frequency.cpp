#include "gate/recording/frequency.h"

#include <llvm/ADT/DenseMap.h>

#include <cmath>
#include <map>
#include <optional>

namespace jescape::gate {
namespace {

using ir::BlockId;

constexpr double usual_turns = 8;
constexpr unsigned deepest_weighed_loop = 3;
/// A method with more blocks is not searched for each of its costs.
constexpr std::size_t most_blocks = 2'000;

struct Counts {
  unsigned least = 0;
  unsigned most = 0;
};

void join(std::optional<Counts>& known, Counts other) {
  known = known ? Counts{std::min(known->least, other.least), std::max(known->most, other.most)} : other;
}

/// `none` outside all loops.
BlockId innermost_header(const ir::Function& function, BlockId id) {
  const unsigned depth = function.blocks[id].loop_depth;
  for (; depth > 0 && id != BlockId::Entry; id = id - 1)
    if (function.blocks[id].is_loop_header && function.blocks[id].loop_depth == depth) return id;
  return none;
}

/// On the paths through one turn of that loop, or through the method.
double mean_count(const ir::Function& function, BlockId header,
                  const llvm::SmallDenseMap<BlockId, unsigned>& own) {
  IdVector<BlockId, std::optional<Counts>> before(function.blocks.size());
  const BlockId start = header == none ? BlockId::Entry : header;
  before[start] = Counts{};
  std::optional<Counts> whole;
  for (BlockId id = start; id != before.next_id(); ++id) {
    const ir::Block& block = function.blocks[id];
    if (!before[id] || block.ends_in_throw) continue;
    const Counts after{before[id]->least + own.lookup(id), before[id]->most + own.lookup(id)};
    if (header == none && function[block.terminator()].op == ir::Op::Return) join(whole, after);
    for (const BlockId next : block.successors)
      if (next > id || next == header) join(next > id ? before[next] : whole, after);
  }
  return whole && whole->most > 0 ? (whole->least + whole->most) / 2.0 : 0.5;
}

}  // namespace

double turns_at(unsigned loop_depth) {
  return std::pow(usual_turns, std::min(loop_depth, deepest_weighed_loop));
}

double frequency_of(const ir::Function& function, llvm::ArrayRef<BlockId> blocks) {
  double times = 0;
  if (function.blocks.size() == 1 || function.blocks.size() > most_blocks) {
    for (const BlockId block : blocks) times += turns_at(function.blocks[block].loop_depth);
    return times;
  }
  std::map<BlockId, llvm::SmallDenseMap<BlockId, unsigned>> by_loop;
  for (const BlockId block : blocks) ++by_loop[innermost_header(function, block)][block];
  for (const auto& [header, own] : by_loop)
    times +=
        turns_at(header == none ? 0 : function.blocks[header].loop_depth) * mean_count(function, header, own);
  return times;
}

}  // namespace jescape::gate
