// Whether a source file is the one that some classes were compiled from.
//
// A class file has no checksum of its source, so the evidence is in the names: what the bytecode of a line
// calls, creates and reads must be written there. Doubt counts as a mismatch.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>

#include <string>

#include "ir/functions.h"
#include "source/lexing/lexer.h"

namespace jescape::source {

struct SourceMatch {
  /// The first sign that the lines are not those of the classes; empty if there is none.
  std::string mismatch;
  /// Lines to which a compiler or an annotation processor has pinned code that is not written there.
  llvm::DenseSet<std::uint32_t> generated_lines;
};

SourceMatch match_source(const LexedSource& source, Language language,
                         llvm::ArrayRef<const classfile::Class*> classes, ir::Functions& functions);

}  // namespace jescape::source
