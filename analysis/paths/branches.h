// Partial escape: whether a method can return without letting an object out, and by which branch.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "analysis/paths/way_round.h"

namespace jescape::analysis {

/// Paths that end in a throw do not count. Where it cannot tell, it finds no branch.
class Branches {
 public:
  /// `outlives` says whether a store into a node lets the value out; `returns_escape`, whether a return does.
  Branches(const Solution& solution, llvm::function_ref<bool(NodeId)> outlives, bool returns_escape);

  /// Null if `node`, which exists from the block `start` on, may get out on every path.
  const Branch* avoiding(NodeId node, ir::BlockId start);

 private:
  struct Exit {
    NodeId node;
    OpId op;
    /// The one fresh node that it is stored in, or `none`.
    NodeId holder;
  };

  std::optional<Branch> find(NodeId node, ir::BlockId start, unsigned holders_followed);
  std::optional<Branch> branch_in_callee(const Exit& exit) const;
  std::optional<Branch> branch_of_holder(const Exit& exit, unsigned holders_followed);
  void add_blocks(const Exit& exit, llvm::SmallVectorImpl<ir::BlockId>& blocks) const;

  const Solution& solution_;
  const ir::Function* function_;
  /// Sorted by node.
  llvm::SmallVector<Exit, 16> exits_;
};

}  // namespace jescape::analysis
