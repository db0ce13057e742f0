// The class path as users type it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace jescape::classfile {

/// Splits lists at `:`, replaces `@file` with the lists on that file's lines, and `lib/*` with the jars in
/// `lib`, sorted. A `lib/*` that matches nothing stays as it is, for the caller to report as absent.
llvm::Expected<std::vector<std::string>> expand_class_path(llvm::ArrayRef<std::string> lists);

}  // namespace jescape::classfile
