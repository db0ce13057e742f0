// An escape path on a terminal.
#pragma once

#include "report/terminal.h"
#include "report/wording.h"
#include "source/sources.h"

namespace jescape::report {

/// A line for each step, with its source where `sources` has it, and then the hint.
void write_path(Terminal& out, const Explanation& explanation, source::Sources& sources, unsigned indent = 2);

}  // namespace jescape::report
