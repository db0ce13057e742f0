// Where a container keeps its classes: plain and multi-release jars, jmods, wars, Spring Boot jars and aars.
#pragma once

#include <vector>

#include "classfile/files/container.h"

namespace jescape::classfile {

struct Layout {
  struct ClassFile {
    const File* file = nullptr;
    /// What its path spells.
    llvm::StringRef name;
    std::uint16_t release = 0;
    /// It is there to start the application, and is not part of it.
    bool is_launcher = false;
  };
  struct Nested {
    const File* file = nullptr;
    /// It holds the container's own classes, not a library's.
    bool is_own = false;
  };

  std::vector<ClassFile> classes;
  std::vector<Nested> archives;
};

struct LayoutRules {
  bool is_jmod = false;
  /// The newest release to take from `META-INF/versions`; 0 unless the jar is multi-release.
  unsigned release = 0;
};

Layout layout_of(llvm::ArrayRef<File> files, LayoutRules rules);

}  // namespace jescape::classfile
