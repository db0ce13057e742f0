// The classes and members that some methods depend on, and that are not there.
//
// What meets missing code escapes, and its forecast is `depends`, in both versions alike. So a regression can
// hide in a changed method, in what it calls, and in the callers that hand it their objects.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <set>
#include <string>
#include <vector>

#include "gate/snapshot.h"

namespace jescape::gate {

struct MissingCode {
  using Names = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

  /// Adds what the methods name themselves first. A baseline knows nothing of this.
  void add(const Snapshot& snapshot, llvm::ArrayRef<const MethodRecord*> methods);

  Names classes;
  /// `Class#member`, of a class that is there whole.
  Names members;
  /// Those of both kinds that the methods name themselves, and that only a JDK could supply.
  Names in_jdk;
};

}  // namespace jescape::gate
