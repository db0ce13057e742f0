#include "analysis/body/repetition.h"

#include <llvm/ADT/SetVector.h>

namespace jescape::analysis {

bool may_run_twice(const ir::Function& function, ir::BlockId start) {
  llvm::SmallSetVector<ir::BlockId, 16> before;
  const auto add_predecessors = [&](ir::BlockId block) {
    before.insert(function.blocks[block].predecessors.begin(), function.blocks[block].predecessors.end());
  };
  add_predecessors(start);
  for (std::size_t next = 0; next < before.size() && !before.contains(start); ++next)
    add_predecessors(before[next]);
  return before.contains(start);
}

}  // namespace jescape::analysis
