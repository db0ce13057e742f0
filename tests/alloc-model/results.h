// For tests that expect a value or an error.
#pragma once

#include <llvm/Support/Error.h>

#include <stdexcept>
#include <string>

namespace jescape::alloc_model {

template <typename Value>
Value must(llvm::Expected<Value> result) {
  if (!result) throw std::runtime_error(llvm::toString(result.takeError()));
  return std::move(*result);
}

template <typename Value>
std::string error_of(llvm::Expected<Value> result) {
  return result ? "no error" : llvm::toString(result.takeError());
}

}  // namespace jescape::alloc_model
