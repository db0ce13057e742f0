// Deflate streams (RFC 1951), through zlib.
#pragma once

#include <llvm/Support/Error.h>

#include "classfile/class.h"
#include "support/arena.h"

namespace jescape::classfile {

/// Unpacks a raw stream that must give exactly `size` bytes, which is below 4 GiB.
llvm::Expected<Bytes> inflate(Bytes packed, std::uint64_t size, Arena& arena);

std::uint32_t crc_of(Bytes bytes);

}  // namespace jescape::classfile
