// A big-endian cursor over bytes.
//
// Invariant: it never reads out of bounds. A read past the end gives zero and leaves the reader
// failed for good, so callers read a whole structure and check `failed()` once.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Endian.h>

#include <cstddef>
#include <cstdint>

namespace jescape::classfile {

class ByteReader {
 public:
  explicit ByteReader(llvm::ArrayRef<std::uint8_t> bytes, std::size_t offset = 0) : bytes_(bytes) {
    skip(offset);
  }

  std::uint8_t u8() { return read<std::uint8_t>(); }
  std::uint16_t u16() { return read<std::uint16_t>(); }
  std::uint32_t u32() { return read<std::uint32_t>(); }
  std::uint64_t u64() { return read<std::uint64_t>(); }
  std::int8_t s8() { return read<std::int8_t>(); }
  std::int16_t s16() { return read<std::int16_t>(); }
  std::int32_t s32() { return read<std::int32_t>(); }

  /// The next `count` bytes; empty if there are fewer.
  llvm::ArrayRef<std::uint8_t> take(std::size_t count) {
    const std::size_t start = offset_;
    return skip(count) ? bytes_.slice(start, count) : llvm::ArrayRef<std::uint8_t>();
  }

  bool skip(std::size_t count) {
    if (count > remaining()) {
      fail();
      return false;
    }
    offset_ += count;
    return true;
  }

  void fail() {
    failed_ = true;
    offset_ = bytes_.size();
  }

  bool failed() const { return failed_; }
  std::size_t offset() const { return offset_; }
  std::size_t remaining() const { return bytes_.size() - offset_; }
  /// The bytes from an earlier `offset()` up to here.
  llvm::ArrayRef<std::uint8_t> since(std::size_t start) const { return bytes_.slice(start, offset_ - start); }

 private:
  template <class T>
  T read() {
    const std::size_t start = offset_;
    return skip(sizeof(T)) ? llvm::support::endian::read<T, llvm::endianness::big>(bytes_.data() + start)
                           : T{};
  }

  llvm::ArrayRef<std::uint8_t> bytes_;
  std::size_t offset_ = 0;
  bool failed_ = false;
};

}  // namespace jescape::classfile
