// All that the HTML report shows.
#pragma once

#include "alloc-model/heap/estimate.h"
#include "driver/costs/chosen_lines.h"
#include "report/finding_wording.h"

namespace jescape::report {

struct PageContent {
  const Findings& findings;
  /// The findings by file, with fates.
  llvm::ArrayRef<FileFindings> files;
  const alloc_model::HeapAnswer& heap;
  const driver::LineCosts& costs;
  const driver::ChosenLines& lines;
  const driver::Selection& selection;
  bool has_sources = false;
};

}  // namespace jescape::report
