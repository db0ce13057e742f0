// Hash maps whose keys are structs with named fields.
#pragma once

#include <llvm/ADT/DenseMap.h>

namespace jescape {

/// `Key` is an aggregate with `==` and `hash()`, whose first field is a `const void*`.
template <typename Key>
struct KeyInfo {
  using Pointer = llvm::DenseMapInfo<const void*>;

  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  static Key getEmptyKey() { return {Pointer::getEmptyKey()}; }
  static Key getTombstoneKey() { return {Pointer::getTombstoneKey()}; }
  static unsigned getHashValue(const Key& key) { return key.hash(); }
  static bool isEqual(const Key& left, const Key& right) { return left == right; }
  // NOLINTEND(readability-identifier-naming)
};

template <typename Key, typename Value, unsigned Inline = 4>
using KeyedMap = llvm::SmallDenseMap<Key, Value, Inline, KeyInfo<Key>>;

}  // namespace jescape
