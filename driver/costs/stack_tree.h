// The sampled stacks as one tree, from the outermost frames down to the types that were allocated.
//
// Invariant: a node's amount is the sum of its children's, unless it is a type, which has none.
#pragma once

#include <string>
#include <vector>

#include "driver/costs/amount.h"

namespace jescape::driver {

struct StackNode {
  /// Null for the root and for a type. The input has a node for each line, and other code one for each
  /// method. LineCosts::find takes it.
  const alloc_model::CodeLine* frame = nullptr;
  /// For a type: its heaviest stack there, which has the type's name and the cause. Else null.
  const alloc_model::SiteBytes* objects = nullptr;
  Amount amount;
  /// Indexes into the tree, the costliest first.
  std::vector<std::uint32_t> children;
};

/// The root comes first, and a parent before its children. It points into `stacks`.
std::vector<StackNode> stack_tree(const alloc_model::Stacks& stacks);

}  // namespace jescape::driver
