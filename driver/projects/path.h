// A path that is joined and parted as text, and stays as support/system/paths.h has it: UTF-8, with `/`.
// MinGW's std::filesystem::path would read its bytes as letters of another encoding.
#pragma once

#include <llvm/Support/Path.h>

#include <string>

#include "support/system/paths.h"

namespace jescape::driver {

class Path {
 public:
  Path() = default;
  Path(std::string text) : text_(std::move(text)) {}
  Path(const char* text) : text_(text) {}

  const std::string& string() const { return text_; }
  std::string filename() const { return llvm::sys::path::filename(text_).str(); }
  Path parent_path() const { return llvm::sys::path::parent_path(text_).str(); }

  /// An absolute `written` stands for itself.
  friend Path operator/(const Path& folder, const Path& written) {
    return path_from(folder.text_, written.text_);
  }
  auto operator<=>(const Path&) const = default;

 private:
  std::string text_;
};

}  // namespace jescape::driver
