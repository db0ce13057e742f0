// Which blocks are in loops, and which only lead to a throw.
#include "classfile/opcodes.h"
#include "ir/draft.h"

namespace jescape::ir {
namespace {

/// Walks edges backwards, to each block once.
class BackwardWalk {
 public:
  void start(const Draft& draft) {
    if (seen_.size() < draft.blocks.size()) seen_.resize(draft.blocks.size());
    pending_.clear();
    ++walk_;
  }
  void add(BlockId block) {
    if (std::exchange(seen_[block], walk_) != walk_) pending_.push_back(block);
  }
  BlockId next() {
    if (pending_.empty()) return none;
    const BlockId block = pending_.back();
    pending_.pop_back();
    return block;
  }

 private:
  IdVector<BlockId, std::uint64_t> seen_;
  std::vector<BlockId> pending_;
  std::uint64_t walk_ = 0;
};

thread_local BackwardWalk thread_walk;

bool throws(const Draft& draft, const DraftBlock& block) {
  return block.begin != block.end && draft.method->bytecode[block.last] == classfile::opcode::athrow;
}

/// A handler is reached from an `athrow`, or if `any_block_throws` from all that it covers.
void mark_all_but_returning(Draft& draft, bool DraftBlock::* mark, bool any_block_throws) {
  BackwardWalk& walk = thread_walk;
  walk.start(draft);
  for (const BlockId id : draft.blocks.ids()) {
    DraftBlock& block = draft.blocks[id];
    block.*mark = true;
    // A loop may run for ever, as a server's does.
    if (block.is_loop_header || (block.successors.count == 0 && !throws(draft, block))) walk.add(id);
  }
  for (BlockId id = walk.next(); id != none; id = walk.next()) {
    draft.blocks[id].*mark = false;
    for (const BlockId previous : draft.predecessors(id))
      if (!draft.blocks[id].is_handler || any_block_throws || throws(draft, draft.blocks[previous]))
        walk.add(previous);
  }
}

}  // namespace

// A loop is a header with all that reaches one of its back edges through later blocks. That holds for an
// irreducible loop too, whose header is the entry that comes first.
bool find_loops(Draft& draft) {
  BackwardWalk& walk = thread_walk;
  for (const BlockId header : llvm::drop_begin(draft.blocks.ids())) {
    if (draft.blocks[header].is_handler || draft.predecessors(header).back() < header) continue;
    draft.blocks[header].is_loop_header = true;
    walk.start(draft);
    walk.add(header);
    for (BlockId id = walk.next(); id != none; id = walk.next()) {
      ++draft.blocks[id].loop_depth;
      if (!draft.spend(draft.predecessors(id).size())) return false;
      for (const BlockId previous : draft.predecessors(id))
        if (previous >= header) walk.add(previous);
    }
  }
  return true;
}

void find_throwing_blocks(Draft& draft) {
  if (llvm::none_of(draft.blocks, [&](const DraftBlock& block) { return throws(draft, block); })) return;
  mark_all_but_returning(draft, &DraftBlock::ends_in_throw, /*any_block_throws=*/false);
  mark_all_but_returning(draft, &DraftBlock::never_returns, /*any_block_throws=*/true);
}

}  // namespace jescape::ir
