// Adds methods and stacks to a Profile, each once.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "alloc-model/profile/profile.h"

namespace jescape::alloc_model {

class StackTable {
 public:
  explicit StackTable(Profile& profile) : profile_(profile) {}

  /// The class of a lambda is named `Host$$Lambda`, without the numbers that differ from run to run. Its
  /// methods and those of method handles are marked as hidden, which not every profiler does.
  std::uint32_t add(ProfiledMethod method);
  std::uint32_t add(SampledStack stack);

 private:
  Profile& profile_;
  llvm::StringMap<std::uint32_t> methods_;
  llvm::StringMap<std::uint32_t> stacks_;
};

}  // namespace jescape::alloc_model
