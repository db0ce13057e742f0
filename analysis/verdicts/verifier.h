// Checks the invariants of graphs, summaries and paths, for the tests. Each answers with the first that is
// broken.
#pragma once

#include <llvm/Support/Error.h>

#include "analysis/solver/solution.h"

namespace jescape::analysis {

/// Applies each flow once more, and expects no change.
llvm::Error verify_graph(const Solution& solution);
llvm::Error verify_summary(const Body& summary);
llvm::Error verify_site(const Site& site);

}  // namespace jescape::analysis
