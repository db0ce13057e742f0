// Removes trivial phis and unused values, numbers what is left block by block, and copies it to the arena.
#include "ir/draft.h"

namespace jescape::ir {
namespace {

bool is_only_for_its_users(Op op) {
  return op == Op::Phi || op == Op::Undefined || op == Op::Null || op == Op::Number;
}

bool opens_block(Op op) { return op == Op::Parameter || op == Op::Phi || op == Op::Undefined; }

class Finisher {
 public:
  Function* run(Draft& draft) {
    draft_ = &draft;
    if (!remove_trivial_phis() || !mark_needed()) return nullptr;
    const MutableIdArrayRef<BlockId, Block> blocks = copy_blocks();
    Function& function = *draft.arena->make<Function>();
    number_values(blocks);
    copy_values(function, index_of(blocks.back().end));
    function.method = draft.method;
    function.parameter_count = draft.parameter_count;
    function.blocks = llvm::ArrayRef<Block>(blocks);
    if (!draft.unreachable_allocations.empty())
      function.unreachable_allocations = draft.arena->copy(draft.unreachable_allocations);
    if (draft.local_stores) renumber(*draft.local_stores);
    return &function;
  }

 private:
  /// In `new_id_`, until the values are numbered.
  static constexpr ValueId needed{};

  struct Buckets {
    std::uint32_t opening = 0;
    std::uint32_t rest = 0;
  };

  llvm::MutableArrayRef<ValueId> operands(const Instruction& instruction) const {
    return {draft_->operands.data() + instruction.first_operand, instruction.operand_count};
  }

  /// The one value other than itself that a phi can have, or `none`.
  ValueId sole_input(ValueId phi) const {
    ValueId sole = none;
    for (const ValueId operand : operands(draft_->values[phi])) {
      const ValueId input = draft_->resolve(operand);
      if (input == phi || input == sole) continue;
      if (sole != none) return none;
      sole = input;
    }
    return sole;
  }

  bool remove_trivial_phis() {
    std::vector<ValueId>& phis = draft_->phis;
    for (std::size_t before = 0; before != phis.size();) {
      before = phis.size();
      if (!draft_->spend(2 * before)) return false;
      std::erase_if(phis, [&](ValueId phi) {
        const ValueId input = sole_input(phi);
        if (input != none) draft_->replacement[phi] = input;
        return input != none;
      });
    }
    return true;
  }

  void need_operands(const Instruction& user) {
    operand_count_ += user.operand_count;
    for (ValueId& operand : operands(user)) {
      operand = draft_->resolve(operand);
      const Op op = draft_->values[operand].op;
      if (op == Op::Undefined && user.op != Op::Phi)
        draft_->fail(user.bci, "a local is used before it is set");
      if (std::exchange(new_id_[operand], needed) == none && op == Op::Phi) pending_.push_back(operand);
    }
  }

  bool mark_needed() {
    new_id_.assign(draft_->values.size(), none);
    operand_count_ = 0;
    for (const ValueId value : draft_->values.ids()) {
      if (is_only_for_its_users(draft_->values[value].op)) continue;
      new_id_[value] = needed;
      need_operands(draft_->values[value]);
    }
    while (!pending_.empty()) need_operands(draft_->values[pending_.pop_back_val()]);
    return !draft_->failed();
  }

  llvm::MutableArrayRef<Block> copy_blocks() const {
    const auto blocks = draft_->arena->make_array<Block>(draft_->blocks.size());
    llvm::ArrayRef<BlockId> edges;
    llvm::ArrayRef<Handler> handlers;
    if (!draft_->edges.empty()) edges = draft_->arena->copy(draft_->edges);
    if (!draft_->handlers.empty()) handlers = draft_->arena->copy(draft_->handlers);
    for (auto [block, from] : llvm::zip(blocks, draft_->blocks)) {
      block.predecessors = edges.slice(from.predecessors.first, from.predecessors.count);
      block.successors = edges.slice(from.successors.first, from.successors.count);
      block.handlers = handlers.slice(from.handlers.first, from.handlers.count);
      block.loop_depth = from.loop_depth;
      block.is_loop_header = from.is_loop_header;
      block.ends_in_throw = from.ends_in_throw;
      block.never_returns = from.never_returns;
    }
    return blocks;
  }

  /// A counting sort, in which each block has two buckets: for its parameters and phis, and for the rest.
  void number_values(MutableIdArrayRef<BlockId, Block> blocks) {
    const auto bucket = [&](ValueId value) -> std::uint32_t& {
      const Instruction& instruction = draft_->values[value];
      return opens_block(instruction.op) ? buckets_[instruction.block].opening
                                         : buckets_[instruction.block].rest;
    };
    buckets_.assign(blocks.size(), {});
    for (const ValueId value : new_id_.ids())
      if (new_id_[value] != none) ++bucket(value);
    std::uint32_t total = 0;
    for (const BlockId id : blocks.ids()) {
      blocks[id].begin = ValueId{total};
      total += std::exchange(buckets_[id].opening, total);
      total += std::exchange(buckets_[id].rest, total);
      blocks[id].end = ValueId{total};
    }
    for (const ValueId value : new_id_.ids())
      if (new_id_[value] != none) new_id_[value] = ValueId{bucket(value)++};
  }

  void copy_values(Function& function, std::size_t count) const {
    const MutableIdArrayRef<ValueId, Instruction> instructions =
        draft_->arena->make_array<Instruction>(count);
    const auto pool = draft_->arena->make_array<ValueId>(operand_count_);
    std::uint32_t used = 0;
    for (const ValueId value : new_id_.ids()) {
      if (new_id_[value] == none) continue;
      const Instruction& from = draft_->values[value];
      instructions[new_id_[value]] = from;
      instructions[new_id_[value]].first_operand = used;
      for (const ValueId operand : operands(from)) pool[used++] = new_id_[operand];
    }
    function.instructions = llvm::ArrayRef<Instruction>(instructions);
    function.operand_pool = pool;
  }

  void renumber(std::vector<LocalStore>& stores) const {
    for (LocalStore& store : stores) store.value = new_id_[draft_->resolve(store.value)];
    std::erase_if(stores, [](const LocalStore& store) { return store.value == none; });
  }

  Draft* draft_ = nullptr;
  /// `none` for a value that is dropped.
  IdVector<ValueId, ValueId> new_id_;
  IdVector<BlockId, Buckets> buckets_;
  llvm::SmallVector<ValueId> pending_;
  std::size_t operand_count_ = 0;
};

}  // namespace

Function* finish(Draft& draft) {
  thread_local Finisher finisher;
  return finisher.run(draft);
}

}  // namespace jescape::ir
