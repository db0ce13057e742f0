#include "classfile/files/zip/inflate.h"

#include <llvm/Support/ErrorHandling.h>
#define ZLIB_CONST
#include <zlib.h>

#include <limits>

#include "support/error.h"

namespace jescape::classfile {
namespace {

/// No deflate stream unpacks to more than this multiple of its length.
constexpr std::uint64_t max_ratio = 1032;

struct Inflater {
  Inflater() {
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) llvm::report_bad_alloc_error("out of memory");
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream); }

  z_stream stream{};
};

}  // namespace

llvm::Expected<Bytes> inflate(Bytes packed, std::uint64_t size, Arena& arena) {
  if (size / max_ratio > packed.size()) return make_error("damaged: too little data for its stated size");
  thread_local Inflater inflater;
  z_stream& stream = inflater.stream;
  inflateReset(&stream);
  // One spare byte shows a stream that is longer than stated.
  auto* bytes = static_cast<std::uint8_t*>(arena.allocate(size + 1));
  stream.next_in = packed.data();
  stream.avail_in = std::min<std::size_t>(packed.size(), std::numeric_limits<uInt>::max());
  stream.next_out = bytes;
  stream.avail_out = size + 1;
  const int status = ::inflate(&stream, Z_FINISH);
  if (status == Z_MEM_ERROR) llvm::report_bad_alloc_error("out of memory");
  if (status == Z_STREAM_END && stream.total_out == size) return Bytes(bytes, size);
  return make_error(llvm::Twine("damaged compressed data: ") +
                    (stream.msg ? stream.msg : "it is not of its stated size"));
}

std::uint32_t crc_of(Bytes bytes) { return crc32_z(0, bytes.data(), bytes.size()); }

}  // namespace jescape::classfile
