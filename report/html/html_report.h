// The HTML report: one page that needs no other file and no network.
//
// Invariant: all that comes from the input is in blocks of Base64, which cannot end their element, and the
// page's scripts make it into text nodes only. web/types.d.ts describes the blocks.
#pragma once

#include <string>
#include <vector>

#include "alloc-model/heap/estimate.h"
#include "report/finding_wording.h"

namespace jescape::report {

struct HtmlReport {
  std::string page;
  /// For each file.
  std::vector<driver::SourceProblem> problems;
};

/// `files` are the findings by file, with fates.
HtmlReport render_html(const Findings& findings, llvm::ArrayRef<FileFindings> files,
                       const alloc_model::HeapAnswer& heap, ir::Functions& functions);

}  // namespace jescape::report
