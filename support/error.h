// Errors about input. Their text stands alone: it names the file, the entry and the cause.
#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

namespace jescape {

inline llvm::Error make_error(const llvm::Twine& message) {
  return llvm::createStringError(llvm::inconvertibleErrorCode(), message);
}

/// The same error, as "WHERE: message".
inline llvm::Error in_context(const llvm::Twine& where, llvm::Error error) {
  return make_error(where + ": " + llvm::toString(std::move(error)));
}

}  // namespace jescape
