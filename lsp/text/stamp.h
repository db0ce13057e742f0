// What tells that a file has changed, without reading it.
#pragma once

#include <llvm/Support/FileSystem.h>

#include <string>

namespace jescape::lsp {

/// All zero for a file that is not there.
struct Stamp {
  std::uint64_t size = 0;
  llvm::sys::TimePoint<> time = {};

  bool operator==(const Stamp&) const = default;
};

inline Stamp stamp_of(const llvm::sys::fs::basic_file_status& status) {
  return {status.getSize(), status.getLastModificationTime()};
}

inline Stamp stamp_of(const std::string& path) {
  llvm::sys::fs::file_status status;
  return llvm::sys::fs::status(path, status) ? Stamp() : stamp_of(status);
}

}  // namespace jescape::lsp
