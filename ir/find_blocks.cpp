// Cuts bytecode into blocks, links them, and puts the reachable ones in reverse postorder.
#include <algorithm>
#include <array>

#include "classfile/constant_pool.h"
#include "ir/bytecode.h"
#include "ir/draft.h"

namespace jescape::ir {
namespace {

namespace op = classfile::opcode;

enum class Flow : std::uint8_t { Next, Store, Allocate, Branch, Goto, Jsr, Ret, Switch, Exit };

constexpr std::array<Flow, 256> flows = [] {
  std::array<Flow, 256> table{};
  const auto set = [&](unsigned first, unsigned last, Flow flow) {
    for (unsigned opcode = first; opcode <= last; ++opcode) table[opcode] = flow;
  };
  set(op::istore, op::astore_3, Flow::Store);
  set(op::invokedynamic, op::anewarray, Flow::Allocate);
  set(op::ifeq, op::if_acmpne, Flow::Branch);
  set(op::ifnull, op::ifnonnull, Flow::Branch);
  set(op::tableswitch, op::lookupswitch, Flow::Switch);
  set(op::ireturn, op::return_, Flow::Exit);
  table[op::iinc] = Flow::Store;
  table[op::multianewarray] = Flow::Allocate;
  table[op::goto_] = table[op::goto_w] = Flow::Goto;
  table[op::jsr] = table[op::jsr_w] = Flow::Jsr;
  table[op::ret] = Flow::Ret;
  table[op::athrow] = Flow::Exit;
  return table;
}();

struct TryRange {
  std::uint32_t begin, end, handler, type;
};

class BlockFinder {
 public:
  bool run(Draft& draft) {
    draft_ = &draft;
    code_ = draft.method->bytecode;
    if (code_.size() > UINT16_MAX) return draft.fail(0, "the code is longer than 65535 bytes");
    if (!read_ranges() || !mark_leaders() || !cut()) return false;
    link_jumps();
    if (!link_handlers() || !link_subroutines()) return false;
    separate_entries();
    return order() && link_predecessors();
  }

 private:
  static constexpr std::uint8_t starts_instruction = 1, starts_block = 2, in_try = 4, allocates = 8;

  Flow flow_of(const DraftBlock& block) const {
    return block.begin == block.end ? Flow::Next : flows[Bytecode(code_, block.last).opcode()];
  }

  bool read_ranges() {
    marks_.assign(code_.size() + 1, 0);
    ranges_.clear();
    const classfile::Bytes table = draft_->method->exception_table;
    for (std::uint32_t offset = 0; offset + 8 <= table.size(); offset += 8) {
      const Bytecode entry(table, offset);
      const TryRange range{entry.u16(0), entry.u16(2), entry.u16(4), entry.u16(6)};
      if (range.begin >= range.end || range.end > code_.size() || range.handler >= code_.size())
        return draft_->fail(range.begin, "an exception handler lies outside the code");
      if (!draft_->spend((range.end - range.begin) / 8)) return false;
      for (std::uint32_t bci = range.begin; bci < range.end; ++bci) marks_[bci] |= in_try;
      for (const std::uint32_t bci : {range.begin, range.end, range.handler}) marks_[bci] |= starts_block;
      ranges_.push_back(range);
    }
    return true;
  }

  template <typename Visit>
  void for_each_target(const Bytecode& instruction, Visit visit) const {
    const Flow flow = flows[instruction.opcode()];
    if (flow == Flow::Branch || flow == Flow::Goto || flow == Flow::Jsr) visit(instruction.target());
    if (flow != Flow::Switch) return;
    for (std::uint32_t index = 0; index <= instruction.case_count(); ++index)
      visit(instruction.case_target(index));
  }

  bool mark_leaders() {
    has_subroutines_ = false;
    marks_[0] |= starts_block;
    for (std::uint32_t bci = 0; bci < code_.size();) {
      const std::optional<std::uint32_t> length = classfile::instruction_length(code_, bci);
      if (!length) return draft_->fail(bci, "an instruction is unknown or cut short");
      marks_[bci] |= starts_instruction;
      const Bytecode instruction(code_, bci);
      const Flow flow = flows[instruction.opcode()];
      if (flow == Flow::Allocate) {
        marks_[bci] |= allocates;
      } else if (flow > Flow::Allocate || (flow == Flow::Store && (marks_[bci] & in_try))) {
        marks_[bci + *length] |= starts_block;
        has_subroutines_ |= flow == Flow::Ret;
        for_each_target(instruction, [&](std::int64_t target) {
          if (target < 0 || target >= std::ssize(code_))
            draft_->fail(bci, "a jump leaves the code");
          else
            marks_[target] |= starts_block;
        });
      }
      bci += *length;
    }
    return !draft_->failed();
  }

  bool cut() {
    blocks_.clear();
    block_at_.resize(code_.size() + 1);
    for (std::uint32_t bci = 0; bci < code_.size(); ++bci) {
      if (marks_[bci] & starts_block) {
        if (!(marks_[bci] & starts_instruction))
          return draft_->fail(bci, "a jump or a handler points into an instruction");
        if (bci > 0) blocks_.back().end = bci;
        block_at_[bci] = blocks_.next_id();
        blocks_.push_back({.begin = bci});
      }
      if (marks_[bci] & starts_instruction) blocks_.back().last = bci;
    }
    const auto size = static_cast<std::uint32_t>(code_.size());
    blocks_.back().end = size;
    // Reaching this block is an error; dead code may run into it.
    past_end_ = block_at_[size] = blocks_.next_id();
    blocks_.push_back({.begin = size, .end = size});
    return true;
  }

  void link_jumps() {
    edges_.clear();
    for (BlockId id = {}; id < past_end_; ++id) {
      DraftBlock& block = blocks_[id];
      block.successors.first = edges_.size();
      for_each_target(Bytecode(code_, block.last),
                      [&](std::int64_t bci) { edges_.push_back(block_at_[bci]); });
      if (flow_of(block) <= Flow::Branch) edges_.push_back(id + 1);
      block.successors.count = edges_.size() - block.successors.first;
    }
  }

  bool link_handlers() {
    handlers_.clear();
    if (ranges_.empty()) return true;
    for (const TryRange& range : ranges_) {
      if (!draft_->spend(8 * (block_at_[range.end] - block_at_[range.begin]))) return false;
      for (BlockId id = block_at_[range.begin]; id < block_at_[range.end]; ++id) ++blocks_[id].handlers.count;
    }
    std::uint32_t total = 0;
    for (DraftBlock& block : blocks_) total += std::exchange(block.handlers, {total, 0}).count;
    handlers_.resize(total);
    for (const TryRange& range : ranges_) {
      Handler handler{nullptr, block_at_[range.handler]};
      if (range.type != 0) {
        const std::optional<llvm::StringRef> name = draft_->method->owner->pool->class_name(range.type);
        if (!name) return draft_->fail(range.handler, "a handler's type is not a class");
        handler.caught = &draft_->program->find(*name);
      }
      blocks_[handler.block].is_handler = true;
      for (BlockId id = block_at_[range.begin]; id < block_at_[range.end]; ++id) {
        Span& span = blocks_[id].handlers;
        if (span.count == 0 || span.in(handlers_).back().caught)
          handlers_[span.first + span.count++] = handler;
      }
    }
    return true;
  }

  /// The slot in which the subroutine at `entry` keeps its return address, if it stores it at once.
  std::uint32_t return_slot(BlockId entry) const {
    const Bytecode first(code_, blocks_[entry].begin);
    if (first.opcode() == op::astore) return first.slot();
    return first.opcode() >= op::astore_0 && first.opcode() <= op::astore_3
               ? std::uint32_t(first.opcode() - op::astore_0)
               : none;
  }

  /// Pairs each `ret` that the `jsr` ending `caller` can come to with the block after that `jsr`.
  bool find_returns(BlockId caller, std::vector<std::pair<BlockId, BlockId>>& returns) {
    const BlockId entry = blocks_[caller].successors.in(edges_).front();
    const std::uint32_t slot = return_slot(entry);
    const auto visit = [&](BlockId id) {
      if (std::exchange(number_[id], caller) != caller) path_.push_back({id, 0});
    };
    path_.clear();
    visit(entry);
    while (!path_.empty()) {
      const BlockId id = path_.back().first;
      path_.pop_back();
      const DraftBlock& block = blocks_[id];
      if (!draft_->spend(4 + block.successors.count + block.handlers.count)) return false;
      const Flow flow = flow_of(block);
      if (flow == Flow::Ret && (slot == none || slot == Bytecode(code_, block.last).slot()))
        returns.emplace_back(id, caller + 1);
      if (flow == Flow::Jsr) visit(id + 1);
      for (const BlockId next : block.successors.in(edges_))
        if (flow != Flow::Jsr || slot == none || return_slot(next) != slot) visit(next);
      for (const Handler& handler : block.handlers.in(handlers_)) visit(handler.block);
    }
    return true;
  }

  bool link_subroutines() {
    if (!has_subroutines_) return true;
    std::vector<std::pair<BlockId, BlockId>> returns;
    number_.assign(blocks_.size(), none);
    for (BlockId id = {}; id < past_end_; ++id)
      if (flow_of(blocks_[id]) == Flow::Jsr && !find_returns(id, returns)) return false;
    if (!draft_->spend(32 * returns.size())) return false;
    std::ranges::sort(returns);
    for (const auto& [from, to] : returns) {
      Span& span = blocks_[from].successors;
      if (span.count++ == 0) span.first = edges_.size();
      edges_.push_back(to);
    }
    return true;
  }

  BlockId insert_before(BlockId target) {
    const std::uint32_t bci = blocks_[target].begin;
    blocks_.push_back({.begin = bci,
                       .end = bci,
                       .last = bci,
                       .successors = {static_cast<std::uint32_t>(edges_.size()), 1}});
    edges_.push_back(target);
    return blocks_.last_id();
  }

  /// Gives blocks of their own to the parameters and to each caught exception, where jumps come in too.
  void separate_entries() {
    entry_ = block_at_[0];
    if (blocks_[entry_].is_handler || blocks_[entry_].handlers.count > 0 ||
        llvm::is_contained(edges_, entry_))
      entry_ = insert_before(entry_);
    if (handlers_.empty()) return;
    number_.assign(blocks_.size(), none);
    // NOLINTNEXTLINE(modernize-loop-convert): inserting a block adds an edge.
    for (std::size_t index = 0, count = edges_.size(); index < count; ++index) {
      const BlockId target = edges_[index];
      if (!std::exchange(blocks_[target].is_handler, false)) continue;
      number_[target] = insert_before(target);
      blocks_.back().is_handler = true;
    }
    for (const DraftBlock& block : blocks_) {
      for (Handler& handler :
           llvm::MutableArrayRef(handlers_).slice(block.handlers.first, block.handlers.count))
        if (number_[handler.block] != none) handler.block = number_[handler.block];
    }
  }

  /// The search takes handlers first and later code before earlier, so the order stays close to the source's.
  BlockId child(const DraftBlock& block, std::uint32_t index) const {
    if (index < block.handlers.count)
      return block.handlers.in(handlers_)[block.handlers.count - 1 - index].block;
    index -= block.handlers.count;
    const llvm::ArrayRef<BlockId> next = block.successors.in(edges_);
    return next.front() > next.back() ? next[index] : next[next.size() - 1 - index];
  }

  void search() {
    number_.assign(blocks_.size(), none);
    postorder_.clear();
    path_.assign(1, {entry_, 0});
    number_[entry_] = entry_;
    while (!path_.empty()) {
      auto& [id, visited] = path_.back();
      const DraftBlock& block = blocks_[id];
      if (visited == block.handlers.count + block.successors.count) {
        postorder_.push_back(id);
        path_.pop_back();
      } else if (const BlockId next = child(block, visited++); number_[next] == none) {
        number_[next] = next;
        path_.push_back({next, 0});
      }
    }
    for (std::size_t index = 0; index < postorder_.size(); ++index)
      number_[postorder_[index]] = BlockId(postorder_.size() - 1 - index);
  }

  bool order() {
    search();
    if (number_[past_end_] != none)
      return draft_->fail(code_.size(), "execution runs off the end of the code");
    for (const BlockId id : llvm::reverse(postorder_)) {
      const DraftBlock& old = blocks_[id];
      if (flow_of(old) == Flow::Ret && old.successors.count == 0)
        return draft_->fail(old.last, "a `ret` belongs to no subroutine");
      DraftBlock& block = draft_->blocks.emplace_back(old);
      block.successors.first = draft_->edges.size();
      block.handlers.first = draft_->handlers.size();
      for (const BlockId next : old.successors.in(edges_)) draft_->edges.push_back(number_[next]);
      for (const Handler& handler : old.handlers.in(handlers_))
        draft_->handlers.push_back({handler.caught, number_[handler.block]});
    }
    for (BlockId id = {}; id < past_end_; ++id) {
      if (number_[id] != none) continue;
      for (std::uint32_t bci = blocks_[id].begin; bci < blocks_[id].end; ++bci)
        if (marks_[bci] & allocates) draft_->unreachable.push_back(bci);
    }
    return true;
  }

  template <typename Visit>
  void for_each_distinct_edge(Visit visit) {
    number_.assign(draft_->blocks.size(), none);
    for (const BlockId from : draft_->blocks.ids()) {
      const auto once = [&](BlockId to) {
        if (std::exchange(number_[to], from) != from) visit(from, draft_->blocks[to].predecessors);
      };
      for (const BlockId to : draft_->successors(from)) once(to);
      for (const Handler& handler : draft_->blocks[from].handlers.in(draft_->handlers)) once(handler.block);
    }
  }

  bool link_predecessors() {
    if (draft_->blocks.size() == 1) return true;
    for_each_distinct_edge([](BlockId, Span& predecessors) { ++predecessors.count; });
    auto total = static_cast<std::uint32_t>(draft_->edges.size());
    for (DraftBlock& block : draft_->blocks) {
      if (block.predecessors.count > UINT16_MAX) return draft_->fail(block.begin, "too many paths meet");
      total += std::exchange(block.predecessors, {total, 0}).count;
    }
    draft_->edges.resize(total);
    for_each_distinct_edge(
        [&](BlockId from, Span& span) { draft_->edges[span.first + span.count++] = from; });
    return true;
  }

  Draft* draft_ = nullptr;
  classfile::Bytes code_;
  std::vector<TryRange> ranges_;
  std::vector<std::uint8_t> marks_;
  std::vector<BlockId> block_at_;
  /// In the order of the bytecode, with their own pools.
  IdVector<BlockId, DraftBlock> blocks_;
  std::vector<BlockId> edges_;
  std::vector<Handler> handlers_;
  /// Another block for each, whose meaning each step sets.
  IdVector<BlockId, BlockId> number_;
  std::vector<std::pair<BlockId, std::uint32_t>> path_;
  std::vector<BlockId> postorder_;
  BlockId entry_ = {};
  BlockId past_end_ = {};
  bool has_subroutines_ = false;
};

}  // namespace

bool find_blocks(Draft& draft) {
  thread_local BlockFinder finder;
  return finder.run(draft);
}

}  // namespace jescape::ir
