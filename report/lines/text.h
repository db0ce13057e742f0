// The costs of lines, for people.
#pragma once

#include "report/lines/wording.h"
#include "report/terminal.h"
#include "source/sources.h"

namespace jescape::report {

/// A row for each of the first `top` lines to fix (0: all), with its source, its diagnosis, callers and
/// advice.
void write_lines_to_fix(Terminal& out, const LineCosts& costs, source::Sources& sources, std::size_t top);

/// That, under a heading, for the estimate of the hot paths.
void write_hot_lines(Terminal& out, const LineCosts& costs, source::Sources& sources, std::size_t top);

/// All that is known of one line.
void write_line_cost(Terminal& out, const LineCost& line, const LineCosts& costs, source::Sources& sources);

}  // namespace jescape::report
