// What a jar's manifest says about where classes are.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace jescape::classfile {

struct Manifest {
  bool multi_release = false;
  /// The local files among the URLs of `Class-Path`, decoded. Relative ones start from the jar's folder.
  std::vector<std::string> class_path;
};

Manifest parse_manifest(llvm::StringRef text);

}  // namespace jescape::classfile
