#include <array>

#include "alloc-model/forecast/forecast.h"

namespace jescape::alloc_model {

llvm::StringRef name_of(Allocates allocates) {
  constexpr std::array names{"no", "depends", "yes"};
  return names[static_cast<std::size_t>(allocates)];
}

llvm::StringRef name_of(Fate fate) {
  constexpr std::array names{"not-reached", "scalar-replaced", "could-be-on-stack", "heap"};
  return names[static_cast<std::size_t>(fate)];
}

llvm::StringRef name_of(Certainty certainty) {
  constexpr std::array names{"known", "likely", "estimated", "guarded"};
  return names[static_cast<std::size_t>(certainty)];
}

llvm::StringRef name_of(Obstacle obstacle) {
  constexpr std::array names{"none",
                             "escapes",
                             "callee-too-large",
                             "callee-rarely-called",
                             "callee-compiled-large",
                             "seen-not-inlined",
                             "access-constructor",
                             "inlining-too-deep",
                             "inlining-budget",
                             "recursion",
                             "many-receivers",
                             "unknown-receiver",
                             "not-inlinable",
                             "used-by-handler",
                             "variable-length",
                             "array-too-long",
                             "variable-index",
                             "bulk-access",
                             "raw-access",
                             "identity-hash",
                             "merged",
                             "loop-carried",
                             "held-by-heap-object",
                             "nested-too-deep",
                             "string-contents",
                             "variable-species",
                             "special-class",
                             "method-too-large",
                             "disabled",
                             "too-complex"};
  static_assert(names.size() == static_cast<std::size_t>(Obstacle::TooComplex) + 1);
  return names[static_cast<std::size_t>(obstacle)];
}

llvm::StringRef name_of(Doubt::Kind kind) {
  constexpr std::array names{"none",         "unknown-receiver", "long-lived-state",
                             "unknown-code", "too-complex",      "caught-exception"};
  return names[static_cast<std::size_t>(kind)];
}

llvm::StringRef name_of(Growth::Kind kind) {
  constexpr std::array names{"length", "turns", "recursion"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace jescape::alloc_model
