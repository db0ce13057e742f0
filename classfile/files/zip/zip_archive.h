// Zip archives (PKWARE's APPNOTE), read in place through their central directory.
//
// We read the directory ourselves because minizip fails on a zip64 archive behind a launch script,
// and because stored entries and names can then be views into the mapped file.
#pragma once

#include <vector>

#include "classfile/files/container.h"

namespace jescape::classfile {

class ZipArchive final : public Container {
 public:
  ZipArchive(std::string name, Bytes bytes) : Container(std::move(name)), bytes_(bytes) {}

  /// Reads the directory, which must come before any `read`. If these bytes are no archive, the error
  /// says what they look like.
  llvm::Expected<std::vector<File>> list();
  llvm::Expected<Bytes> read(const File& file, std::uint64_t limit, Arena& arena) const override;

 private:
  Bytes bytes_;
  Bytes directory_;
  /// The length of a prefix that the archive's offsets do not count.
  std::uint64_t base_ = 0;
};

}  // namespace jescape::classfile
