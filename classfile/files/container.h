// Something that holds files: an archive, a folder or a JDK's image.
//
// Invariant: bytes that it hands out live as long as it and the arena do. Reading is safe from any thread.
#pragma once

#include <llvm/Support/Error.h>

#include <optional>
#include <string>

#include "classfile/class.h"
#include "support/arena.h"

namespace jescape::classfile {

struct File {
  /// Within the container, with slashes.
  llvm::StringRef path;
  /// Where the container finds it.
  std::uint64_t handle = 0;
  /// Unpacked; 0 where that is not known before it is read.
  std::uint64_t size = 0;
  std::optional<std::uint32_t> crc;
};

class Container {
 public:
  explicit Container(std::string name) : name_(std::move(name)) {}
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;
  virtual ~Container() = default;

  const std::string& name() const { return name_; }
  /// For messages: `app.jar: com/acme/Main.class`.
  virtual std::string location_of(const File& file) const;
  /// An error gives the cause alone, without the location.
  virtual llvm::Expected<Bytes> read(const File& file, std::uint64_t limit, Arena& arena) const = 0;

 protected:
  static llvm::Error check_size(std::uint64_t size, std::uint64_t limit);

 private:
  std::string name_;
};

}  // namespace jescape::classfile
