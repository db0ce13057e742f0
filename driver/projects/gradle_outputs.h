// Where Gradle's plugins for Java, Kotlin Multiplatform and Android leave a module's classes.
#pragma once

#include <string>
#include <vector>

#include "driver/projects/path.h"

namespace jescape::driver {

struct GradleOutputs {
  /// Folders that make one version of the module.
  std::vector<std::string> classes;
  /// The folders of `src` that they were compiled from.
  std::vector<std::string> source_sets;
  /// The same classes again, for another target, variant or Java release.
  std::vector<std::string> alternatives;
};

/// Tests and benchmarks are left out.
GradleOutputs gradle_outputs(const Path& build_folder);

}  // namespace jescape::driver
