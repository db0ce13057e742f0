// `--jvm`, and `jvm` in jescape.toml.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace jescape::driver {

/// Replaces pasted text by the flags that it means, so that the files it names, relative to `folder`, are
/// read once and its warnings are added once. Blank text becomes empty.
llvm::Error settle_jvm_flags(std::string& text, llvm::StringRef folder, std::vector<std::string>& warnings);

}  // namespace jescape::driver
