// An escape path on a terminal.
#pragma once

#include "report/terminal.h"
#include "report/wording.h"
#include "source/sources.h"

namespace jescape::report {

/// That line of the class's source, cut to a width; empty if it is not at hand.
std::string source_excerpt(const classfile::Class& type, std::uint32_t line, source::Sources& sources,
                           std::size_t max_width = 100);

/// A line for each step, with its source where `sources` has it, and then the hint.
void write_path(Terminal& out, const Explanation& explanation, source::Sources& sources, unsigned indent = 2);

void write_remarks(Terminal& out, llvm::StringRef indent, llvm::ArrayRef<Remark> remarks);

}  // namespace jescape::report
