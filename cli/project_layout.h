// Where Maven and Gradle leave a project's main classes and keep its sources.
//
// Invariant: no build tool is run, and tests' classes are never listed. Paths start with the root as
// it was given, and are sorted.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace jescape::cli {

struct ProjectLayout {
  std::vector<std::string> classes;
  std::vector<std::string> sources;
  /// What `mvn dependency:copy-dependencies` left, as entries for `--classpath`.
  std::vector<std::string> classpath;
};

/// Whether `path` is a folder with a pom.xml, or with Gradle's build or settings file.
bool is_project_root(llvm::StringRef path);

/// All modules of that project. One with no classes at all is an error that says how to build it.
llvm::Expected<ProjectLayout> find_project_layout(llvm::StringRef root);

}  // namespace jescape::cli
