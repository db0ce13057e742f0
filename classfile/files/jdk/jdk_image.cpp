#include "classfile/files/jdk/jdk_image.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

#include "classfile/files/zip/inflate.h"
#include "classfile/loading/byte_reader.h"
#include "support/error.h"

namespace jescape::classfile {
namespace {

using llvm::support::endian::read32le;

constexpr std::uint32_t image_magic = 0xCAFEDADA, compressed_magic = 0xCAFEFAFA;
constexpr std::size_t header_size = 28, compressed_header_size = 29, zlib_header_size = 2;
constexpr std::uint32_t known_major_version = 1;
/// Far longer than any name in a JDK.
constexpr std::size_t max_string = 1024;

enum Attribute : std::uint8_t {
  Module = 1,
  Parent,
  Base,
  Extension,
  Offset,
  Compressed,
  Uncompressed,
  Count
};
using Location = std::array<std::uint64_t, Count>;

/// Each attribute is a byte of kind and length, then a big-endian value. Those up to `last` are decoded:
/// they come in order.
Location decode_location(Bytes locations, std::size_t at, Attribute last = Uncompressed) {
  Location location{};
  for (unsigned left = last; left > 0 && at < locations.size(); --left) {
    const unsigned kind = locations[at] >> 3;
    const std::size_t end = at + 2 + (locations[at] & 7);
    if (kind == 0 || kind > last || end > locations.size()) break;
    std::uint64_t value = 0;
    while (++at < end) value = value << 8 | locations[at];
    location[kind] = value;
  }
  return location;
}

}  // namespace

bool JdkImage::has_magic(Bytes bytes) { return bytes.size() >= 4 && read32le(bytes.data()) == image_magic; }

llvm::StringRef JdkImage::string_at(std::uint64_t offset) const {
  const llvm::StringRef rest = strings_.substr(offset, max_string);
  return rest.take_front(rest.find('\0'));
}

llvm::Expected<llvm::StringMap<JdkImage::Locations>> JdkImage::list_packages() {
  if (!has_magic(bytes_) || bytes_.size() < header_size)
    return make_error("not a JDK image for a little-endian machine");
  const auto header = [&](unsigned slot) -> std::uint64_t { return read32le(bytes_.data() + 4 * slot); };
  if (header(1) >> 16 != known_major_version) {
    return make_error("version " + llvm::Twine(header(1) >> 16) + " of the JDK's image format is not known");
  }
  ByteReader reader(bytes_, header_size + 4 * header(4));
  const Bytes table = reader.take(4 * header(4));
  locations_ = reader.take(header(5));
  strings_ = llvm::toStringRef(reader.take(header(6)));
  contents_ = reader.take(reader.remaining());
  if (reader.failed()) return make_error("the JDK image is truncated: it ends inside its index");

  // Strings are shared, so their offsets stand for them. In the order of locations, neighbours share a
  // package.
  llvm::BitVector is_location(locations_.size());
  for (std::size_t at = 0; at < table.size(); at += 4) {
    if (const std::uint32_t offset = read32le(table.data() + at); offset < locations_.size())
      is_location.set(offset);
  }
  llvm::StringMap<Locations> packages;
  Locations* package = nullptr;
  Location previous{};
  for (const std::uint32_t offset : is_location.set_bits()) {
    const Location location = decode_location(locations_, offset, Extension);
    if (!package || location[Parent] != previous[Parent] || location[Extension] != previous[Extension] ||
        location[Module] != previous[Module]) {
      const llvm::StringRef module = string_at(location[Module]);
      const bool is_class =
          string_at(location[Extension]) == "class" && module != "modules" && module != "packages";
      package = is_class ? &packages[string_at(location[Parent])] : nullptr;
      previous = location;
    }
    if (package) package->push_back(offset);
  }
  return packages;
}

File JdkImage::class_at(std::uint32_t location, Arena& arena) const {
  const Location decoded = decode_location(locations_, location);
  llvm::SmallString<128> path = string_at(decoded[Parent]);
  path.append({path.empty() ? "" : "/", string_at(decoded[Base]), ".class"});
  return {arena.save(path), location, decoded[Uncompressed], std::nullopt};
}

llvm::Expected<Bytes> JdkImage::decompress(Bytes packed, std::uint64_t size, Arena& arena) const {
  if (packed.size() < compressed_header_size + zlib_header_size ||
      read32le(packed.data()) != compressed_magic) {
    return make_error("damaged: it has no header of a compressed file");
  }
  const llvm::StringRef method = string_at(read32le(packed.data() + 20));
  if (method != "zip") {
    return make_error("the image is compressed with `" + method +
                      "`, which is not supported; use a full JDK, or " +
                      "link the image again with zip compression or none");
  }
  return inflate(packed.drop_front(compressed_header_size + zlib_header_size), size, arena);
}

llvm::Expected<Bytes> JdkImage::read(const File& file, std::uint64_t limit, Arena& arena) const {
  const Location location = decode_location(locations_, file.handle);
  const bool is_compressed = location[Compressed] != 0;
  if (auto error = check_size(location[Uncompressed], limit)) return error;
  ByteReader reader(contents_, location[Offset]);
  const Bytes content = reader.take(location[is_compressed ? Compressed : Uncompressed]);
  if (reader.failed()) return make_error("the JDK image is truncated: this class lies past its end");
  return is_compressed ? decompress(content, location[Uncompressed], arena) : content;
}

}  // namespace jescape::classfile
