// Source on a terminal, with the bytes in its margin.
#pragma once

#include "report/annotate/notes.h"

namespace jescape::report {

/// The lines that have notes, with `context` lines around each. Under one that stands out are its diagnosis
/// and its advice.
void write_listing(Terminal& out, const source::SourceFile& file, const LineNotes& notes,
                   const LineCosts& costs, unsigned context);

}  // namespace jescape::report
