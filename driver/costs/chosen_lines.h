// The lines that a view of the source shows, and those that it makes stand out.
#pragma once

#include "driver/costs/line_costs.h"
#include "driver/file_findings.h"

namespace jescape::driver {

struct ChosenLines {
  /// Those of the selected methods, in the order of LineCosts::all. Of an estimate, only those that are
  /// likely to leave something on the heap.
  std::vector<const LineCost*> ranked;
  /// For each file, by line.
  std::vector<std::vector<const LineCost*>> by_file;
};

/// Whether a call is likely to leave something of an estimated line on the heap.
bool is_likely(const LineCost& line);

ChosenLines choose_lines(const LineCosts& costs, const Selected& selected,
                         llvm::ArrayRef<FileFindings> files);

/// It costs a noticeable share of the profile; or, where nothing was measured, there is advice for it.
bool stands_out(const LineCost& line, const LineCosts& costs);

}  // namespace jescape::driver
