#include "classfile/files/container.h"

#include "classfile/limits.h"
#include "support/error.h"

namespace jescape::classfile {

std::string Container::location_of(const File& file) const { return name_ + ": " + file.path.str(); }

llvm::Error Container::check_size(std::uint64_t size, std::uint64_t limit) {
  if (size <= limit) return llvm::Error::success();
  return make_error("too large: " + llvm::Twine(size) + " bytes unpacked, and the limit is " +
                    llvm::Twine(limit / limits::mebibyte) + " MiB");
}

}  // namespace jescape::classfile
