// The comments that `annotate` puts into a source file, and takes out again.
//
// Invariants: a mark is ` /* jescape: ... */` on one line, so no line moves; its text cannot end the comment
// or start an escape; and removing the marks gives back the very bytes that they were added to.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <map>
#include <string>

#include "source/lexing/lexer.h"

namespace jescape::source {

/// By line. Each text fits source/lexing/mark_grammar.h, or it would never be taken out again.
using LineTexts = std::map<std::uint32_t, std::string>;

/// A quick test that spares lexing most files.
bool may_have_marks(llvm::StringRef text);

/// Reads the text as it was read before it had marks, whose `*/` can make a wrong reading well-formed.
LexedSource lex_marked(llvm::StringRef text, Language language);

/// `source` is `text` lexed, with no problem. Old marks are replaced.
std::string with_marks(llvm::StringRef text, const LexedSource& source, const LineTexts& marks);

}  // namespace jescape::source
