// The one kind of pattern: `*` stands for any characters, and nothing else is special, so that `byte[]` and
// descriptors stand for themselves.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace jescape {

bool glob_matches(llvm::StringRef pattern, llvm::StringRef text);

}  // namespace jescape
