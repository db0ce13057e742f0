// Runs solvers on all threads, each stopping for the summaries that it needs.
//
// Why the result does not depend on timing: a solver waits for one summary at a time, and what it
// asks for next depends only on the answers so far. So the solvers that wait for each other in a ring
// are the same on every run, whichever started first. They join one Cycle, in an order that their
// names fix, and from then on take turns like a single solver, until all their summaries are final.
// In a large cycle a turn is a round of members, solved at once over summaries that change only after it.
#pragma once

#include "analysis/solver/solver.h"

namespace jescape::analysis {

/// The verdicts of a method, which must have a function, or what becomes of the objects that are followed
/// along a stack. With neither there is nothing to solve.
struct Question {
  const Method* method = nullptr;
  const Body* stack = nullptr;
  Scrutiny scrutiny = Scrutiny::Summaries;
};

/// Solves `question_at(index)` for each index below `count`, and hands the solution to `use`, on any thread.
void solve_all(Environment& environment, SummaryTable& summaries, std::size_t count,
               llvm::function_ref<Question(std::size_t)> question_at,
               llvm::function_ref<void(std::size_t, const Solution&)> use);

}  // namespace jescape::analysis
