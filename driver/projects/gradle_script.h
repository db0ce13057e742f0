// The strings in a Gradle script. A script is a program and is not run, so this is all that it tells.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSet.h>

#include <string>
#include <vector>

#include "driver/projects/path.h"

namespace jescape::driver {

struct GradleScript {
  struct Text {
    std::string value;
    /// The names before it in its statement, joined by spaces: `include`, `main java srcDirs`.
    std::string statement;
    /// Those before each block around it.
    std::string blocks;
  };

  /// Adds a script in Groovy or Kotlin, without its comments.
  void read(const Path& file);
  /// Whether a name or a string holds one of the parts, in any letter case.
  bool mentions(llvm::ArrayRef<llvm::StringRef> parts) const;

  std::vector<Text> texts;
  llvm::StringSet<> names;
};

}  // namespace jescape::driver
