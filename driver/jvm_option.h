// `--jvm`, and `jvm` in jescape.toml.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace jescape::cli {

/// Replaces pasted text by the flags that it means, so that the files it names, relative to `folder`, are
/// read once and its warnings are printed once. Blank text becomes empty.
llvm::Error settle_jvm_flags(std::string& text, llvm::StringRef folder);

}  // namespace jescape::cli
