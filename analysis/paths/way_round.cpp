#include "analysis/paths/way_round.h"

#include <llvm/ADT/SetVector.h>

#include "analysis/environment.h"
#include "classfile/opcodes.h"

namespace jescape::analysis {
namespace {

using ir::BlockId;

constexpr unsigned max_rounds = 8;
constexpr std::size_t max_guards = 32;

/// The callee is known, and throws whatever it is given.
bool always_throws(Environment& environment, const ir::Instruction& call) {
  if (call.op != ir::Op::Invoke) return false;
  const Method* method = environment.program.resolve_method(*call.member);
  if (!method || method->owner->origin == classfile::Origin::Jdk || method->is_constructor() ||
      method->bytecode.empty() || method->bytecode.back() != classfile::opcode::athrow)
    return false;
  const ir::Function* code = environment.functions.of(*method);
  return code && code->blocks.front().never_returns;
}

class WaySearch {
 public:
  WaySearch(const Solution& solution, NodeId node, BlockId start)
      : solution_(solution),
        function_(*solution.body().function),
        node_(node),
        start_(start),
        marks_(function_.blocks.size()) {}

  std::optional<Branch> run(llvm::ArrayRef<BlockId> exits) {
    for (const BlockId exit : exits) marks_[exit].is_doomed = true;
    reach_from_start();
    spread_back(&Marks::leads_out, [](const Marks& marks, const ir::Block&) { return marks.is_doomed; });
    for (unsigned round = 0; round < max_rounds; ++round) {
      spread_back(&Marks::is_free, [&](const Marks& marks, const ir::Block& block) {
        return !marks.is_doomed && !marks.throws && function_[block.terminator()].op == ir::Op::Return;
      });
      if (!marks_[start_].is_free) return std::nullopt;
      if (!doom_settled_branches()) return deciding_branches();
    }
    return std::nullopt;
  }

 private:
  struct Marks {
    bool is_reached = false;
    /// It is an exit, or a run that gets here may have no choice but to go on to one.
    bool is_doomed = false;
    /// A call in it never returns.
    bool throws = false;
    /// Some path from here meets an exit.
    bool leads_out = false;
    /// Some path of jumps from here returns, and meets no doomed block.
    bool is_free = false;
  };

  void reach_from_start() {
    const auto reach = [&](BlockId id) {
      if (!function_.blocks[id].never_returns && !std::exchange(marks_[id].is_reached, true))
        reached_.push_back(id);
    };
    reach(start_);
    for (std::size_t next = 0; next < reached_.size();) {
      const BlockId id = reached_[next++];
      if (marks_[id].is_doomed) continue;
      const ir::Block& block = function_.blocks[id];
      marks_[id].throws =
          llvm::any_of(function_.instructions_of(block), [&](const ir::Instruction& instruction) {
            return always_throws(solution_.environment, instruction);
          });
      if (!marks_[id].throws) llvm::for_each(block.successors, reach);
      for (const ir::Handler& handler : block.handlers) reach(handler.block);
    }
  }

  /// An exception may lead out, but nobody can count on one to stay free.
  void spread_back(bool Marks::* mark, llvm::function_ref<bool(const Marks&, const ir::Block&)> is_seed) {
    llvm::SmallVector<BlockId, 32> pending;
    for (const BlockId id : reached_) {
      marks_[id].*mark = is_seed(marks_[id], function_.blocks[id]);
      if (marks_[id].*mark) pending.push_back(id);
    }
    while (!pending.empty()) {
      const BlockId id = pending.pop_back_val();
      for (const BlockId previous : function_.blocks[id].predecessors) {
        Marks& marks = marks_[previous];
        if (!marks.is_reached || marks.is_doomed || marks.*mark) continue;
        if (mark == &Marks::is_free && (marks.throws || is_handler(id))) continue;
        marks.*mark = true;
        pending.push_back(previous);
      }
    }
  }

  bool is_handler(BlockId id) const { return function_.caught_in(id) != none; }
  bool is_lost(BlockId id) const { return marks_[id].leads_out && !marks_[id].is_free; }

  /// What keeps a run in this free block from the lost ones next to it; nothing if there are none.
  std::optional<Condition> choice_in(const ir::Block& block) const {
    llvm::SmallVector<ir::ValueId, 8> values;
    const bool may_jump_out = llvm::any_of(block.successors, [&](BlockId id) { return is_lost(id); });
    if (may_jump_out) llvm::append_range(values, function_.operands(block.terminator()));
    if (llvm::any_of(block.handlers, [&](const ir::Handler& handler) { return is_lost(handler.block); })) {
      for (ir::ValueId value = block.begin; value < block.end; ++value) {
        const ir::Instruction& instruction = function_[value];
        const bool may_divide =
            instruction.opcode >= classfile::opcode::idiv && instruction.opcode <= classfile::opcode::lrem;
        if (instruction.op == ir::Op::Invoke || instruction.op == ir::Op::ArrayLoad ||
            instruction.op == ir::Op::ArrayStore || instruction.op == ir::Op::CheckCast || may_divide)
          values.push_back(value);
      }
    }
    if (values.empty() && !may_jump_out) return std::nullopt;
    return condition_on(solution_, values, node_);
  }

  /// True if there were any.
  bool doom_settled_branches() {
    bool found = false;
    for (const BlockId id : reached_) {
      const auto choice = marks_[id].is_free ? choice_in(function_.blocks[id]) : std::nullopt;
      if (choice && !choice->is_open()) found = marks_[id].is_doomed = true;
    }
    return found;
  }

  std::optional<Branch> deciding_branches() const {
    Branch branch;
    llvm::SmallSetVector<BlockId, 16> way;
    way.insert(start_);
    for (std::size_t next = 0; next < way.size(); ++next) {
      const ir::Block& block = function_.blocks[way[next]];
      for (const BlockId successor : block.successors) {
        if (marks_[successor].is_free) way.insert(successor);
      }
      const auto choice = choice_in(block);
      if (choice && !branch.add({{function_.method, function_[block.terminator()].bci}, *choice}))
        return std::nullopt;
    }
    return branch;
  }

  const Solution& solution_;
  const ir::Function& function_;
  const NodeId node_;
  const BlockId start_;
  IdVector<BlockId, Marks, 64> marks_;
  llvm::SmallVector<BlockId, 32> reached_;
};

}  // namespace

std::optional<Branch> find_way_round(const Solution& solution, NodeId node, llvm::ArrayRef<BlockId> exits,
                                     BlockId start) {
  if (llvm::is_contained(exits, start)) return std::nullopt;
  return WaySearch(solution, node, start).run(exits);
}

std::uint64_t inputs_of_guards(const Solution& solution, NodeId node, BlockId block) {
  const ir::Function& function = *solution.body().function;
  llvm::SmallSetVector<BlockId, 16> before;
  before.insert(block);
  // Jumps back are left out, or the sides of a branch inside a loop would both lead here.
  for (std::size_t next = 0; next < before.size(); ++next) {
    const BlockId id = before[next];
    for (const BlockId previous : function.blocks[id].predecessors) {
      if (previous < id) before.insert(previous);
    }
  }
  const auto goes_elsewhere = [&](BlockId id) {
    return !before.contains(id) && !function.blocks[id].never_returns;
  };
  std::uint64_t inputs = 0;
  std::size_t guards = 0;
  for (const BlockId id : before.getArrayRef().drop_front()) {
    if (llvm::none_of(function.blocks[id].successors, goes_elsewhere)) continue;
    if (++guards > max_guards) return ~std::uint64_t{0};
    inputs |= condition_on(solution, function.operands(function.blocks[id].terminator()), node).inputs;
  }
  return inputs;
}

}  // namespace jescape::analysis
