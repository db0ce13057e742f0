// Collapsed stacks whose classes have no packages, as `--simple` writes them.
#pragma once

#include "alloc-model/profile/profile.h"
#include "classfile/program.h"

namespace jescape::alloc_model {

/// If no frame has a package, gives each name that of the one class that it can stand for. The input goes
/// before the class path, and that before the JDK; a name that several classes there could have is left.
void restore_packages(Profile& profile, classfile::Program& program);

}  // namespace jescape::alloc_model
