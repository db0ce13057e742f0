// What `scan` and `explain` print for people. The lists need fates.
#pragma once

#include "driver/target.h"
#include "report/finding_wording.h"
#include "report/wording.h"
#include "source/sources.h"

namespace jescape::report {

/// The lines of the hot paths; or with none, the sites that deserve a look first.
struct FirstLook {
  const std::optional<driver::LineCosts>& hot;
  llvm::ArrayRef<Finding> avoidable;
  std::size_t top;
};

/// A screen of figures, then the first look.
void write_scan_summary(Terminal& out, const Findings& findings, const FirstLook& look,
                        source::Sources& sources);

/// A `FILE:LINE:` line for each site and lock, in the order given.
void write_scan_list(Terminal& out, const Findings& findings, source::Sources& sources);

/// The cost of each line, then each site with its escape path and its fate, then the locks.
void write_explanations(Terminal& out, const driver::Explained& explained, source::Sources& sources,
                        Frames frames);

}  // namespace jescape::report
