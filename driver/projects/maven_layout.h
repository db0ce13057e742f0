// The modules of a Maven project, from its POMs.
#pragma once

#include <filesystem>

#include "driver/projects/project_layout.h"

namespace jescape::driver {

bool is_maven_root(const std::filesystem::path& folder);

/// Only the modules that a POM names, so that abandoned ones and nested checkouts stay out.
ProjectLayout maven_layout(const std::filesystem::path& root);

}  // namespace jescape::driver
