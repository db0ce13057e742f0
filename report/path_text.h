// An escape path on a terminal.
#pragma once

#include "source/sources.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace jescape::report {

/// A line for each step, with its source where `sources` has it, and then the hint.
void write_path(Terminal& out, const Explanation& explanation, Sources& sources, unsigned indent = 2);

}  // namespace jescape::report
