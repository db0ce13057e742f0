// The modules of a Maven project, from its POMs.
#pragma once

#include "driver/projects/path.h"
#include "driver/projects/project_layout.h"

namespace jescape::driver {

bool is_maven_root(const Path& folder);

/// Only the modules that a POM names, so that abandoned ones and nested checkouts stay out.
ProjectLayout maven_layout(const Path& root);

}  // namespace jescape::driver
