// Whether a source file was edited after its classes were compiled.
//
// Invariant: an edit is claimed only on evidence, so doubt counts as no edit. What is written must be in the
// classes, which holds even if a tool has added to them. The reverse is asked only of a source that is newer.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

#include "ir/functions.h"
#include "source/lexing/lexer.h"

namespace jescape::source {

/// The first sign of an edit; empty if there is none.
std::string find_edit(const LexedSource& source, Language language,
                      llvm::ArrayRef<const classfile::Class*> classes, ir::Functions& functions,
                      bool is_newer);

/// The simple name of the first type at the top of the file that becomes a class; empty if there is none.
std::string first_declared_class(const LexedSource& source, Language language);

}  // namespace jescape::source
