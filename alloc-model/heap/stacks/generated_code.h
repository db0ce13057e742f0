// The code in a profile that the JVM and the JDK made as they ran, which no class path could supply.
#pragma once

#include "alloc-model/profile/profile.h"
#include "classfile/program.h"

namespace jescape::alloc_model {

bool is_lambda_class(llvm::StringRef name);
/// A lambda's class is named after the class that makes it.
llvm::StringRef without_lambda_mark(llvm::StringRef name);
bool is_generated(const ProfiledMethod& method);

/// Whether the program has each class that the profile shows running or being made, but for generated ones.
bool is_all_in_sight(const Profile& profile, classfile::Program& program);

}  // namespace jescape::alloc_model
