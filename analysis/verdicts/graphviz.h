// A solved connection graph as a picture.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "analysis/solver/solution.h"

namespace jescape::analysis {

/// Solid edges are stores, and dashed ones lead to what a field held already.
void write_graphviz(const Solution& solution, llvm::raw_ostream& out);

}  // namespace jescape::analysis
