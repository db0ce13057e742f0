// The classes and members that some methods depend on, and that are not there.
//
// What meets missing code escapes, and its forecast is `depends`, in both versions alike. So a regression can
// hide in a changed method, in what it calls, and in the callers that hand it their objects.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <set>
#include <string>
#include <vector>

#include "gate/matching/matching.h"

namespace jescape::gate {

struct MissingCode {
  using Names = llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>;

  /// Of the methods that changed in the head, and of their counterparts if there is a base. What they name
  /// themselves comes first.
  MissingCode(const Snapshot& head, llvm::ArrayRef<const MethodRecord*> changed, const Snapshot* base,
              const Matching* matching);

  Names classes;
  /// `Class#member`, of a class that is there whole.
  Names members;
  /// Those of both kinds that the methods name themselves, and that only a JDK could supply.
  Names in_jdk;

 private:
  void add(const Absence& absence, bool is_in_head);
};

}  // namespace jescape::gate
