// `lib/modules`, the "jimage" in which JDK 9 and later keep their classes. The format is that of
// `jdk.internal.jimage`: a header, a hash table, locations, strings, and then the files.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <vector>

#include "classfile/files/container.h"

namespace jescape::classfile {

class JdkImage final : public Container {
 public:
  /// Where the classes of one package are described.
  using Locations = std::vector<std::uint32_t>;

  JdkImage(std::string name, Bytes bytes) : Container(std::move(name)), bytes_(bytes) {}

  static bool has_magic(Bytes bytes);

  /// Reads the index, which must come before all else, and groups the classes by package.
  llvm::Expected<llvm::StringMap<Locations>> list_packages();
  /// The class at a location that `list_packages` gave. Its path is `java/lang/Object.class`, without the
  /// module.
  File class_at(std::uint32_t location, Arena& arena) const;
  llvm::Expected<Bytes> read(const File& file, std::uint64_t limit, Arena& arena) const override;

 private:
  llvm::StringRef string_at(std::uint64_t offset) const;
  llvm::Expected<Bytes> decompress(Bytes packed, std::uint64_t size, Arena& arena) const;

  Bytes bytes_;
  Bytes locations_;
  llvm::StringRef strings_;
  Bytes contents_;
};

}  // namespace jescape::classfile
