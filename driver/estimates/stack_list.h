// Writes the forecast's allocations down as a profile's stacks.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "alloc-model/heap/site_bytes.h"

namespace jescape::driver {

class StackList {
 public:
  explicit StackList(std::size_t expected) { stacks_.all.reserve(expected); }

  /// `callers` are above the allocation's own stack, the innermost first.
  void add(const alloc_model::Allocation& allocation, double bytes, llvm::ArrayRef<classfile::Place> callers);
  alloc_model::Stacks take() && { return std::move(stacks_); }

 private:
  std::uint32_t number(classfile::Place place);

  alloc_model::Stacks stacks_;
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, std::uint32_t> numbers_;
};

}  // namespace jescape::driver
