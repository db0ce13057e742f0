// Finds the value behind each load of a local, with phis where values meet.
//
// It takes one local at a time and visits only the blocks where that is live, so the work is the sum of
// the live ranges, and no block ever holds a table of all locals.
#include <algorithm>

#include "ir/draft.h"

namespace jescape::ir {
namespace {

class LocalResolver {
 public:
  bool run(Draft& draft) {
    draft_ = &draft;
    if (states_.size() < draft.blocks.size()) states_.resize(draft.blocks.size());
    return llvm::all_of(draft.locals, [&](const Local& local) { return resolve(local); });
  }

 private:
  /// A block, for the local at hand. Each half counts only if its stamp is the current one.
  struct State {
    std::uint64_t live_stamp = 0;
    std::uint64_t stored_stamp = 0;
    ValueId at_start = none;
    ValueId stored = none;
  };

  bool resolve(const Local& local) {
    ++stamp_;
    loads_.clear();
    bool is_stored = false;
    for (std::uint32_t index = local.latest_access; index != none; index = draft_->accesses[index].next) {
      const Access& access = draft_->accesses[index];
      if (access.is_store) {
        is_stored = true;
        states_[access.block].stored_stamp = stamp_;
        states_[access.block].stored = access.value;
      } else {
        loads_.push_back(&access);
      }
    }
    if (loads_.empty()) return true;
    const std::optional<ValueId> sole =
        is_stored || local.parameter == none ? find_live_range(local) : local.parameter;
    if (draft_->failed() || (!sole && !place_phis())) return false;
    for (const Access* load : loads_)
      draft_->replacement[load->value] = sole ? *sole : states_[load->block].at_start;
    return true;
  }

  /// An exception leaves a block before the block's store.
  bool passes_store(BlockId from, BlockId to) const {
    return states_[from].stored_stamp == stamp_ && !draft_->blocks[to].is_handler;
  }

  ValueId value_on_edge(BlockId from, BlockId to) const {
    return passes_store(from, to) ? states_[from].stored : states_[from].at_start;
  }

  Type type() const { return draft_->values[loads_.front()->value].type; }

  /// Lists the blocks at whose start the local is live. Gives its value if only one reaches them.
  std::optional<ValueId> find_live_range(const Local& local) {
    ValueId sole = none;
    bool several = false;
    const auto reach = [&](ValueId value) {
      several |= sole != none && sole != value;
      sole = value;
    };
    const auto add = [&](BlockId block) {
      if (std::exchange(states_[block].live_stamp, stamp_) != stamp_) live_.push_back(block);
    };
    live_.clear();
    for (const Access* load : loads_) add(load->block);
    for (std::size_t index = 0; index < live_.size(); ++index) {  // NOLINT(modernize-loop-convert): it grows.
      const BlockId block = live_[index];
      if (block == BlockId::Entry) {
        states_[block].at_start =
            local.parameter != none ? local.parameter : draft_->add(Op::Undefined, type(), block, 0);
        reach(states_[block].at_start);
      }
      if (!draft_->spend(draft_->predecessors(block).size())) break;
      for (const BlockId previous : draft_->predecessors(block)) {
        if (passes_store(previous, block))
          reach(states_[previous].stored);
        else
          add(previous);
      }
    }
    return several ? std::nullopt : std::optional(sole);
  }

  /// What all predecessors give, if they are all earlier and agree.
  ValueId common_value(BlockId block) const {
    const llvm::ArrayRef<BlockId> previous = draft_->predecessors(block);
    if (previous.back() >= block) return none;
    const ValueId value = value_on_edge(previous.front(), block);
    const auto agrees = [&](BlockId other) { return value_on_edge(other, block) == value; };
    return llvm::all_of(previous.drop_front(), agrees) ? value : none;
  }

  bool place_phis() {
    std::ranges::sort(live_);
    const std::size_t first_phi = draft_->phis.size();
    for (const BlockId block : live_) {
      if (block == BlockId::Entry) continue;
      const ValueId common = common_value(block);
      states_[block].at_start = common != none ? common : draft_->add_phi(type(), block);
    }
    for (const ValueId value : llvm::ArrayRef(draft_->phis).drop_front(first_phi)) {
      const Instruction& phi = draft_->values[value];
      std::uint32_t operand = phi.first_operand;
      for (const BlockId previous : draft_->predecessors(phi.block))
        draft_->operands[operand++] = value_on_edge(previous, phi.block);
    }
    return draft_->spend(live_.size());
  }

  Draft* draft_ = nullptr;
  std::uint64_t stamp_ = 0;
  IdVector<BlockId, State> states_;
  std::vector<const Access*> loads_;
  std::vector<BlockId> live_;
};

}  // namespace

bool resolve_locals(Draft& draft) {
  thread_local LocalResolver resolver;
  return resolver.run(draft);
}

}  // namespace jescape::ir
