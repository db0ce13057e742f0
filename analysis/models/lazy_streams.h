// The model of streams applies a function at the stage that gets it, but the JVM does so in the terminal
// operation. These make up for what can happen in between.
#pragma once

#include "analysis/solver/solution.h"

namespace jescape::analysis {

bool has_streams(const Graph& graph);

/// For a summary. A caller may write to the elements of a stream that it gets, or to an object that it gets
/// together with the stream, before the functions read them. False if that exposes nothing more.
bool expose_what_streams_read(Solution& solution);

/// Adds the objects in the result of a call that the functions of a stream, which it is given, may make.
void add_made_by_streams(const Solution& solution, ir::ValueId call, llvm::SmallVectorImpl<NodeId>& nodes);

}  // namespace jescape::analysis
