// Two recordings side by side, as of a program before and after a fix.
//
// Invariant: lines move from build to build, so only methods are compared, each with the lambdas in it.
#pragma once

#include <vector>

#include "driver/costs/amount.h"
#include "driver/heap.h"

namespace jescape::driver {

/// Bytes in each of the two runs; for one operation, where their number is known.
struct Change {
  Amount before;
  Amount after;

  double bytes() const { return after.bytes() - before.bytes(); }
  /// How far sampling alone may move `bytes()`, with 95% confidence.
  double margin() const;
};

struct MethodChange {
  /// It has no line.
  alloc_model::CodeLine method;
  /// As for a LineCost.
  Change own;
  Change total;
};

struct ComparedRun {
  alloc_model::HeapAnswer answer;
  /// How much work it did, in any unit; 0 if unknown.
  double operations = 0;
};

struct RunComparison {
  ComparedRun before;
  ComparedRun after;
  /// By the size of the change in their own bytes.
  std::vector<MethodChange> methods;
  /// Sentences on what makes the runs unlike.
  std::vector<std::string> warnings;

  bool is_per_operation() const { return before.operations > 0; }
};

/// Both runs are measured, and both or neither have `operations`.
RunComparison compare_runs(ComparedRun before, ComparedRun after);

}  // namespace jescape::driver
