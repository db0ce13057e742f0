// An error with many causes.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

#include "support/error.h"

namespace jescape {

/// The summary, then a line for each of the first causes, then the advice if there is any.
inline llvm::Error make_error(const llvm::Twine& summary, llvm::ArrayRef<std::string> causes,
                              const llvm::Twine& advice = "") {
  constexpr std::size_t most = 10;
  std::string text = summary.str();
  for (const std::string& cause : causes.take_front(most)) text += "\n" + cause;
  if (causes.size() > most) text += "\nand " + std::to_string(causes.size() - most) + " more";
  return make_error(advice.isTriviallyEmpty() ? text : text + "\n" + advice.str());
}

}  // namespace jescape
