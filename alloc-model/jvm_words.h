// Text to words, in the two syntaxes that JVM options come in.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace jescape::alloc_model {

using Words = std::vector<std::string>;

/// A command or a script of a Unix shell or of Windows, or a line of `ps`: quotes group, comments go, and a
/// backslash escapes, unless it is part of a Windows path. A quote that nothing closes is a letter.
Words split_pasted(llvm::StringRef text);

/// An `@file`, exactly as the `java` launcher reads it.
Words split_argument_file(llvm::StringRef text);

}  // namespace jescape::alloc_model
