// What `annotate` says on each line, and its listing for a terminal.
#pragma once

#include <map>
#include <vector>

#include "report/finding_wording.h"
#include "report/terminal.h"
#include "source/lexing/marks.h"

namespace jescape::report {

/// By line: "NoEscape new Point (24 B), scalar replaced". Equal notes on a line are counted, not repeated.
using LineNotes = std::map<std::uint32_t, std::vector<Span>>;

LineNotes notes_of(const FileFindings& findings, const driver::CheckedSource& source);
source::LineTexts joined(const LineNotes& notes);

/// The lines that have notes, with `context` lines around each.
void write_listing(Terminal& out, const source::SourceFile& file, const LineNotes& notes, unsigned context);

}  // namespace jescape::report
