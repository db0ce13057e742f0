// A forecast's allocations in the shape of a profile's stacks.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "alloc-model/heap/site_bytes.h"

namespace jescape::driver {

class ForecastStacks {
 public:
  /// Adds what the allocation is estimated to cost in that many calls of its method, under those callers.
  void add(const alloc_model::Allocation& allocation, double calls = 1,
           llvm::ArrayRef<classfile::Place> callers = {});

  const alloc_model::Stacks& stacks() const { return stacks_; }

 private:
  std::uint32_t number(classfile::Place place);

  alloc_model::Stacks stacks_;
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, std::uint32_t> numbers_;
};

}  // namespace jescape::driver
