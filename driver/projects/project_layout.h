// Where Maven and Gradle leave a project's main classes and keep its sources.
//
// Invariant: no build tool is run, and tests' classes are never listed. A module that the build names is
// listed, built or not, or else is among the faults. Paths start with the root as it was given.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace jescape::driver {

struct Module {
  std::string folder;
  /// The folders that hold classes.
  std::vector<std::string> classes;
  /// Where they were looked for, for messages.
  std::string output;
  /// Folders of which every file is compiled.
  std::vector<std::string> sources;
  /// Folders that the build may filter or pass over.
  std::vector<std::string> unsure_sources;
  /// Their files outlive their classes, so they tell nothing about the build.
  std::vector<std::string> generated_sources;
  /// A profile or a condition decides whether it is built.
  bool is_optional = false;
  /// Its build is a program, which may leave out some of `sources` unseen.
  bool is_scripted = false;

  std::vector<std::string> written_sources() const;
  bool is_unbuilt() const;
  /// "core: this module has sources, and no classes in...".
  std::string unbuilt_text() const;
};

struct ProjectLayout {
  /// Sorted by folder.
  std::vector<Module> modules;
  /// What `mvn dependency:copy-dependencies` left, as entries for `--classpath`.
  std::vector<std::string> classpath;
  /// Modules that cannot be found, and why.
  std::vector<std::string> faults;
  /// Folders with other versions of the modules' classes, for another platform, variant or release.
  std::vector<std::string> alternatives;
  /// `mvn compile`.
  std::string build_command;

  /// The faults, and a line for each module that should be built and is not.
  std::vector<std::string> gaps() const;
};

/// Whether `path` is a folder with a pom.xml, or with Gradle's build or settings file.
bool is_project_root(llvm::StringRef path);

/// All modules of that project. One with no classes at all is an error that says how to build it.
llvm::Expected<ProjectLayout> find_project_layout(llvm::StringRef root);

}  // namespace jescape::driver
