#include "classfile/files/zip/zip_archive.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include "classfile/files/zip/inflate.h"
#include "support/error.h"

namespace jescape::classfile {
namespace {

using llvm::support::endian::read16le, llvm::support::endian::read32le, llvm::support::endian::read64le;

/// A fixed-size record that starts with a signature.
struct Record {
  std::uint32_t signature;
  std::uint64_t size;

  /// The record at that offset, or null if it is not there whole.
  const std::uint8_t* at(Bytes bytes, std::uint64_t offset) const {
    if (offset > bytes.size() || bytes.size() - offset < size) return nullptr;
    return read32le(bytes.data() + offset) == signature ? bytes.data() + offset : nullptr;
  }
};

constexpr Record local_header{0x04034B50, 30}, central_header{0x02014B50, 46}, end_record{0x06054B50, 22},
    zip64_end_record{0x06064B50, 56}, zip64_locator{0x07064B50, 20};
constexpr std::uint64_t max_comment = 0xFFFF;
constexpr std::uint32_t see_zip64 = 0xFFFFFFFF;
constexpr std::uint16_t stored = 0, deflated = 8, encrypted_flag = 1, zip64_extra = 1;

struct Directory {
  Bytes bytes;
  std::uint64_t base = 0;
};

/// The directory that the end record at `end` describes. It lies just before the end records, whatever
/// their offsets say, which gives the length of a prefix.
std::optional<Directory> directory_before(Bytes bytes, std::uint64_t end) {
  std::uint64_t size = read32le(bytes.data() + end + 12);
  std::uint64_t offset = read32le(bytes.data() + end + 16);
  if (const std::uint8_t* locator = zip64_locator.at(bytes, end - zip64_locator.size)) {
    for (const std::uint64_t place :
         {end - zip64_locator.size - zip64_end_record.size, read64le(locator + 8)}) {
      if (const std::uint8_t* record = zip64_end_record.at(bytes, place)) {
        size = read64le(record + 40);
        offset = read64le(record + 48);
        end = place;
        break;
      }
    }
  }
  if (size > end || offset > end - size) return std::nullopt;
  if (size != 0 && !central_header.at(bytes, end - size)) return std::nullopt;
  return Directory{bytes.slice(end - size, size), end - size - offset};
}

std::optional<Directory> find_directory(Bytes bytes) {
  if (bytes.size() < end_record.size) return std::nullopt;
  const std::uint64_t last = bytes.size() - end_record.size;
  for (std::uint64_t back = 0; back <= std::min(last, max_comment); ++back) {
    const std::uint8_t* record = end_record.at(bytes, last - back);
    if (!record) continue;
    const auto directory = directory_before(bytes, last - back);
    if (!directory) continue;
    // Padding may follow an archive. But in a truncated archive, this is the end of one stored inside it.
    const bool ends_the_file = read16le(record + 20) == back;
    if (ends_the_file || directory->base == 0) return directory;
  }
  return std::nullopt;
}

const char* why_not_an_archive(Bytes bytes) {
  const llvm::StringRef start = llvm::toStringRef(bytes.take_front(64 << 10));
  const llvm::StringRef text = start.ltrim("\xEF\xBB\xBF \t\r\n");
  if (start.empty()) return "the file is empty";
  if (start.starts_with("version https://git-lfs"))
    return "this is a Git LFS pointer, not the file; run `git lfs pull`";
  if (text.starts_with_insensitive("<!doctype html") || text.starts_with_insensitive("<html")) {
    return "this is an HTML page, not an archive; a download may have failed";
  }
  if (start.starts_with("\x1F\x8B")) return "this is a gzip file; unpack it first";
  if (start.starts_with("dex\n"))
    return "this is Android DEX code; give the class files that it was made from";
  if (start.starts_with("PK") || start.contains("PK\3\4")) {
    return "the archive is truncated or damaged: its central directory is missing";
  }
  return "not a jar, war, aar, jmod or class file";
}

struct Header {
  llvm::StringRef path;
  std::uint16_t flags = 0, method = 0;
  std::uint32_t crc = 0;
  std::uint64_t packed_size = 0, size = 0, offset = 0;
  /// Of the header itself.
  std::uint64_t length = 0;
};

void read_zip64_fields(Bytes extras, Header& header) {
  while (extras.size() >= 4) {
    Bytes content = extras.drop_front(4).take_front(read16le(extras.data() + 2));
    const bool is_zip64 = read16le(extras.data()) == zip64_extra;
    extras = extras.drop_front(4 + content.size());
    if (!is_zip64) continue;
    for (std::uint64_t* field : {&header.size, &header.packed_size, &header.offset}) {
      if (*field != see_zip64 || content.size() < 8) continue;
      *field = read64le(content.data());
      content = content.drop_front(8);
    }
  }
}

std::optional<Header> header_at(Bytes directory, std::uint64_t offset) {
  const std::uint8_t* record = central_header.at(directory, offset);
  if (!record) return std::nullopt;
  const std::size_t path_length = read16le(record + 28);
  const std::size_t extras_length = read16le(record + 30);
  Header header;
  header.length = central_header.size + path_length + extras_length + read16le(record + 32);
  if (header.length > directory.size() - offset) return std::nullopt;
  header.path = llvm::toStringRef(Bytes(record + central_header.size, path_length));
  header.flags = read16le(record + 8);
  header.method = read16le(record + 10);
  header.crc = read32le(record + 16);
  header.packed_size = read32le(record + 20);
  header.size = read32le(record + 24);
  header.offset = read32le(record + 42);
  read_zip64_fields(Bytes(record + central_header.size + path_length, extras_length), header);
  return header;
}

std::optional<Bytes> packed_data(Bytes archive, const Header& header) {
  const std::uint8_t* record = local_header.at(archive, header.offset);
  if (!record) return std::nullopt;
  const std::uint64_t start =
      header.offset + local_header.size + read16le(record + 26) + read16le(record + 28);
  if (start > archive.size() || header.packed_size > archive.size() - start) return std::nullopt;
  return archive.slice(start, header.packed_size);
}

}  // namespace

llvm::Expected<std::vector<File>> ZipArchive::list() {
  const auto directory = find_directory(bytes_);
  if (!directory) return make_error(why_not_an_archive(bytes_));
  directory_ = directory->bytes;
  base_ = directory->base;

  std::vector<File> files;
  files.reserve(directory_.size() / (2 * central_header.size));
  std::uint64_t unclaimed = bytes_.size();
  for (std::uint64_t offset = 0; offset < directory_.size();) {
    const auto header = header_at(directory_, offset);
    if (!header) return make_error("the archive's central directory is damaged");
    // Entries that share their data can unpack to any multiple of the archive's size.
    if (header->packed_size > unclaimed) return make_error("the archive is damaged: its entries overlap");
    unclaimed -= header->packed_size;
    files.push_back({header->path, offset, header->size, header->crc});
    offset += header->length;
  }
  return files;
}

llvm::Expected<Bytes> ZipArchive::read(const File& file, std::uint64_t limit, Arena& arena) const {
  const Header header = *header_at(directory_, file.handle);
  if (auto error = check_size(header.size, limit)) return error;
  if (header.flags & encrypted_flag) return make_error("the entry is encrypted");
  if (header.method != stored && header.method != deflated) {
    return make_error("compression method " + llvm::Twine(header.method) + " is not one that the JVM reads");
  }
  const auto packed = packed_data(bytes_.drop_front(base_), header);
  if (!packed) return make_error("damaged: its data is not where the central directory says");
  if (header.method == stored && packed->size() != header.size)
    return make_error("damaged: it is not of its stated size");
  llvm::Expected<Bytes> content = header.method == stored ? *packed : inflate(*packed, header.size, arena);
  if (content && crc_of(*content) != header.crc)
    return make_error("damaged: its CRC checksum does not match");
  return content;
}

}  // namespace jescape::classfile
