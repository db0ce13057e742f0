// Text as Markdown.
//
// Invariant: text from the input stands only in code spans and fenced blocks, where Markdown makes no link,
// mention or HTML of it. What is very long is cut short.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace jescape::report {

std::string code_span(llvm::StringRef raw);
std::string code_block(llvm::StringRef language, llvm::StringRef raw);

/// Our words stay words, and the names in backticks become code. A name with a backtick of its own mixes them
/// up, so whatever is more than plain words becomes code too.
std::string sentence(llvm::StringRef text);

}  // namespace jescape::report
