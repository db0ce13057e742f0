// What `annotate` says on each line. It is short, and `explain` has the rest.
//
// Invariant: source/lexing/mark_grammar.h knows each wording of a comment.
#pragma once

#include <map>
#include <vector>

#include "report/finding_wording.h"
#include "report/lines/wording.h"
#include "report/terminal.h"
#include "source/lexing/marks.h"

namespace jescape::report {

struct LineNote {
  /// Null if the line costs nothing.
  const LineCost* cost = nullptr;
  /// "NoEscape new Point, scalar replaced", the most telling first. Equal ones are counted. On a long line
  /// they leave the object out, and those that still do not fit are summed up as "+2 more".
  std::vector<Span> verdicts;
};

using LineNotes = std::map<std::uint32_t, LineNote>;

/// `lines` are those of the file. With a profile, no other line gets a note.
LineNotes notes_of(const FileFindings& findings, const driver::CheckedSource& source,
                   llvm::ArrayRef<const LineCost*> lines, const LineCosts& costs);

source::LineTexts comments_of(const LineNotes& notes, const LineCosts& costs);

}  // namespace jescape::report
