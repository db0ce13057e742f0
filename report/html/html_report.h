// The HTML report: one page that needs no other file and no network.
//
// Invariant: all that comes from the input is in blocks of Base64, which cannot end their element, and the
// page's scripts make it into text nodes only. web/types.d.ts describes the blocks.
#pragma once

#include <string>
#include <vector>

#include "report/html/content.h"

namespace jescape::report {

struct HtmlReport {
  std::string page;
  /// For each file; none for one on which there is nothing to show.
  std::vector<driver::SourceProblem> problems;
};

HtmlReport render_html(const PageContent& content, ir::Functions& functions);

}  // namespace jescape::report
