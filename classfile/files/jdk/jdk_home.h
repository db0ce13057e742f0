// Finding a JDK and its classes, with no JVM started.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace jescape::classfile {

struct JdkFiles {
  std::string home;
  /// JAVA_VERSION from the `release` file; empty without one.
  std::string version;
  /// `lib/modules`, or else `rt.jar` and its siblings in the order in which the JVM searches them.
  std::vector<std::string> paths;
};

/// An empty `home` means JAVA_HOME, then the `java` on PATH.
llvm::Expected<JdkFiles> find_jdk(const std::string& home);

}  // namespace jescape::classfile
