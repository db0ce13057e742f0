// What `scan` and `explain` print for people. All of these need fates.
#pragma once

#include "driver/target.h"
#include "report/finding_wording.h"
#include "report/wording.h"
#include "source/sources.h"

namespace jescape::report {

/// A screen of figures, then the `top` lines of the hot paths; or with none, the sites that deserve a
/// look first.
void write_scan_summary(Terminal& out, const Findings& findings, const std::optional<driver::LineCosts>& hot,
                        source::Sources& sources, std::size_t top);

/// A `FILE:LINE:` line for each site and lock, in the order given.
void write_scan_list(Terminal& out, const Findings& findings, source::Sources& sources);

/// The cost of each line, then each site with its escape path and its fate, then the locks.
void write_explanations(Terminal& out, const driver::Explained& explained, source::Sources& sources,
                        Frames frames);

}  // namespace jescape::report
