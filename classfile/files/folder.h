// Files on disk, below one folder.
#pragma once

#include <vector>

#include "classfile/files/container.h"

namespace jescape::classfile {

class Folder final : public Container {
 public:
  using Container::Container;

  /// The files that `wanted` accepts by name, sorted. Follows links, enters each folder once and skips hidden
  /// ones. It is an error to meet more than `max_names` files and folders.
  llvm::Expected<std::vector<File>> list(llvm::function_ref<bool(llvm::StringRef)> wanted,
                                         std::uint64_t max_names, Arena& arena) const;
  /// An empty path stands for the container itself, which may thus be a single file.
  std::string location_of(const File& file) const override;
  llvm::Expected<Bytes> read(const File& file, std::uint64_t limit, Arena& arena) const override;
};

/// What is read of a folder of classes.
bool is_class_or_jar(llvm::StringRef name);

/// The paths of the files directly in a folder that have this ending, in any letter case; sorted.
std::vector<std::string> files_in(const std::string& folder, llvm::StringRef ending);

}  // namespace jescape::classfile
