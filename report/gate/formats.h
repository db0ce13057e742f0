// The gate's answer in each of its formats.
//
// Invariant: JSON and SARIF list everything. Formats for people shorten long lists, and say by how much.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "gate/comparison.h"
#include "report/terminal.h"
#include "source/sources.h"

namespace jescape::report {

/// With `all`, no list is shortened.
void write_gate_text(Terminal& out, const gate::Comparison& comparison, source::Sources& sources, bool all);
/// One finding with its path.
void write_finding_text(Terminal& out, const gate::Finding& finding, source::Sources& sources);

void write_gate_json(llvm::raw_ostream& out, const gate::Comparison& comparison);

/// Always within GitHub's limit for a comment. The first line is a hidden marker that says `passed` or
/// `failed`. Places are links if there is a `source_url`, under which the repository's files are shown.
void write_gate_markdown(llvm::raw_ostream& out, const gate::Comparison& comparison, source::Sources& sources,
                         llvm::StringRef source_url);

/// Workflow commands, which GitHub shows on the lines of a pull request.
void write_gate_github(llvm::raw_ostream& out, const gate::Comparison& comparison, source::Sources& sources);

/// `head_baseline` is the file that the head was read from, if any. It knows no lines, so it is each
/// finding's place.
void write_gate_sarif(llvm::raw_ostream& out, const gate::Comparison& comparison, source::Sources& sources,
                      llvm::StringRef head_baseline);

}  // namespace jescape::report
