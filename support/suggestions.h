// The nearest names to one that matched nothing.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace jescape {

/// Up to five, nearest first. Letter case is ignored, and so is the package of a name if `word` has none.
std::vector<std::string> nearest_names(llvm::StringRef word, llvm::ArrayRef<std::string> names);

/// "; did you mean `scan`?" if a name is a slip of the fingers away, else empty.
std::string did_you_mean(llvm::StringRef word, llvm::ArrayRef<std::string> names);

}  // namespace jescape
