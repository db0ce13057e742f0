// What `jescape compare` prints.
#pragma once

#include "driver/costs/run_comparison.h"
#include "report/terminal.h"

namespace jescape::report {

/// The totals, then the `top` methods that changed most (0: all).
void write_comparison_text(Terminal& out, const driver::RunComparison& comparison, std::size_t top);
void write_comparison_json(llvm::raw_ostream& out, const driver::RunComparison& comparison);

}  // namespace jescape::report
