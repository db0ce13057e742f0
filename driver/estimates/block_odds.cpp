#include "driver/estimates/block_odds.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

#include "classfile/opcodes.h"

namespace jescape::driver {
namespace {

namespace opcode = classfile::opcode;
using ir::Op;

/// Against the other side of the test.
constexpr double weight_of_null = 0.05, weight_of_equal = 0.5;

/// Whether `from` ends in that test and jumps to `to`, or in its opposite and falls through to it.
bool leads_to(const ir::Function& function, const ir::Block& from, ir::BlockId to, std::uint8_t test,
              std::uint8_t opposite) {
  const ir::Instruction& last = function[from.terminator()];
  return last.op == Op::If && ((last.opcode == test && from.successors[0] == to) ||
                               (last.opcode == opposite && from.successors[1] == to));
}

double weight_of(const ir::Function& function, const ir::Block& from, ir::BlockId to) {
  if (function.blocks[to].ends_in_throw) return 0;
  const auto is_null = [&](ir::BlockId before) {
    return leads_to(function, function.blocks[before], to, opcode::ifnull, opcode::ifnonnull);
  };
  const auto is_test = [&](ir::BlockId before) {
    return function[function.blocks[before].terminator()].op == Op::If;
  };
  // In `cached == null || cached.isStale()` the second test is as rare as the first. The end of an
  // `if (listener != null)` is not rare at all.
  const llvm::ArrayRef<ir::BlockId> ways_in = function.blocks[to].predecessors;
  if (llvm::any_of(ways_in, is_null) && llvm::all_of(ways_in, is_test)) return weight_of_null;
  const bool is_equal = leads_to(function, from, to, opcode::if_acmpeq, opcode::if_acmpne) ||
                        leads_to(function, from, to, opcode::if_icmpeq, opcode::if_icmpne);
  return is_equal ? weight_of_equal : 1;
}

/// Blocks are in reverse postorder, so one pass does. What leaves a loop takes nothing from the turn.
std::vector<double> block_chances(const ir::Function& function) {
  std::vector<double> chances(function.blocks.size());
  chances.front() = 1;
  for (const auto [index, block] : llvm::enumerate(function.blocks)) {
    const double chance = chances[index] = std::min(chances[index], 1.0);
    llvm::SmallVector<double> weights;
    double staying = 0;
    for (const ir::BlockId successor : block.successors) {
      weights.push_back(weight_of(function, block, successor));
      if (function.blocks[successor].loop_depth >= block.loop_depth) staying += weights.back();
    }
    const double all = std::reduce(weights.begin(), weights.end());
    for (const auto [successor, weight] : llvm::zip_equal(block.successors, weights)) {
      if (index_of(successor) <= index || weight == 0) continue;
      const bool leaves = function.blocks[successor].loop_depth < block.loop_depth;
      chances[index_of(successor)] += chance * (!leaves                ? weight / staying
                                                : block.is_loop_header ? 1
                                                                       : weight / all);
    }
  }
  return chances;
}

}  // namespace

BlockOdds::Odds BlockOdds::at(classfile::Place place) {
  using Entry = std::pair<std::uint32_t, Odds>;
  const llvm::ArrayRef<Entry> entries = *known_.get_or_make(place.method->id, [&] {
    llvm::SmallVector<Entry, 32> found;
    if (const ir::Function* function = functions_.of(*place.method)) {
      const std::vector<double> chances = block_chances(*function);
      for (const ir::Instruction& at : function->instructions) {
        if (at.may_allocate())
          found.push_back({at.bci, {chances[index_of(at.block)], function->blocks[at.block].loop_depth}});
      }
    }
    llvm::stable_sort(found, llvm::less_first());
    return arena_.make<llvm::ArrayRef<Entry>>(arena_.copy(found));
  });
  const auto* entry = std::ranges::lower_bound(entries, place.bci, {}, &Entry::first);
  return entry != entries.end() && entry->first == place.bci ? entry->second : Odds();
}

}  // namespace jescape::driver
