// Finds what a Java source says and its classes lack: a declaration, a call, a `new`, a store to a field.
#pragma once

#include <string>

#include "source/matching/compiled.h"

namespace jescape::source {

/// The first such thing; empty if there is none. Code that a compiler may drop is passed over.
/// `with_modifiers` also compares `final` and `private`, which some tools rewrite.
std::string uncompiled_java(llvm::ArrayRef<Token> code, const SourceIndex& index,
                            const CompiledNames& compiled, bool with_modifiers);

}  // namespace jescape::source
