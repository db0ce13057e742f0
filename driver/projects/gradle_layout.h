// The modules of a Gradle project. Its settings are a program, so a module is told by its script, its sources
// or its output, and is optional unless the settings seem to include it on every run.
#pragma once

#include "driver/projects/path.h"
#include "driver/projects/project_layout.h"

namespace jescape::driver {

bool is_gradle_root(const Path& folder);

ProjectLayout gradle_layout(const Path& root);

}  // namespace jescape::driver
