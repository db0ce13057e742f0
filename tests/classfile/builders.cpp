#include "tests/classfile/builders.h"

#include <zlib.h>

#include <algorithm>
#include <stdexcept>

#include "tests/harness/workspace.h"

namespace jescape::classfile::testing {
namespace {

std::string u16(std::uint64_t value) { return big_endian(value, 2); }

class PoolWriter {
 public:
  std::string utf8(const std::string& text) { return add('\1' + u16(text.size()) + text); }
  std::string type(const std::string& name) { return name.empty() ? u16(0) : add('\7' + utf8(name)); }
  std::string finish() const { return u16(count_ + 1) + entries_; }

 private:
  std::string add(const std::string& entry) {
    entries_ += entry;
    return u16(++count_);
  }

  std::string entries_;
  unsigned count_ = 0;
};

std::string zlib_stream(const std::string& data) {
  uLongf size = compressBound(data.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(data).data(), data.size());
  return packed.substr(0, size);
}

std::string raw_deflate(const std::string& data) {
  const std::string stream = zlib_stream(data);
  return stream.substr(2, stream.size() - 6);
}

std::string end_records(std::size_t count, std::size_t offset, std::size_t size, const ZipOptions& options) {
  const auto le = little_endian;
  std::string records;
  if (options.zip64) {
    records = "PK\6\6" + le(44, 8) + le(45, 2) + le(45, 2) + le(0, 8) + le(count, 8) + le(count, 8) +
              le(size, 8) + le(offset, 8) + "PK\6\7" + le(0, 4) + le(offset + size, 8) + le(1, 4);
    count = offset = size = UINT32_MAX;
  }
  return records + "PK\5\6" + le(0, 4) + le(count, 2) + le(count, 2) + le(size, 4) + le(offset, 4) +
         le(options.comment.size(), 2) + options.comment;
}

template <typename T>
T or_throw(llvm::Expected<T> value) {
  if (!value) throw std::runtime_error(llvm::toString(value.takeError()));
  return std::move(*value);
}

}  // namespace

std::string little_endian(std::uint64_t value, unsigned bytes) {
  std::string text;
  for (; bytes > 0; --bytes, value >>= 8) text += static_cast<char>(value);
  return text;
}

std::string big_endian(std::uint64_t value, unsigned bytes) {
  const std::string text = little_endian(value, bytes);
  return {text.rbegin(), text.rend()};
}

Bytes bytes_of(const std::string& text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string class_file(const ClassSpec& spec) {
  PoolWriter pool;
  std::string body = u16(spec.flags);
  body += pool.type(spec.name);
  body += pool.type(spec.super) + u16(spec.interfaces.size());
  for (const std::string& name : spec.interfaces) body += pool.type(name);
  body += u16(0) + u16(spec.methods.size());
  const std::string code = u16(0) + u16(1) + big_endian(1, 4) + "\xB1" + u16(0) + u16(0);
  for (const std::string& name : spec.methods) {
    body += u16(access::public_) + pool.utf8(name);
    body += pool.utf8("()V") + u16(1);
    body += pool.utf8("Code") + big_endian(code.size(), 4) + code;
  }
  return "\xCA\xFE\xBA\xBE" + u16(0) + u16(spec.major_version) + pool.finish() + body + u16(0);
}

Files class_files(const std::vector<ClassSpec>& specs, const std::string& under) {
  Files files;
  for (const ClassSpec& spec : specs) files.emplace_back(under + spec.name + ".class", class_file(spec));
  return files;
}

Files operator+(Files left, const Files& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

Files manifest(const std::string& headers) {
  return {{"META-INF/MANIFEST.MF", "Manifest-Version: 1.0\r\n" + headers + "\r\n\r\n"}};
}

std::string zip(const Files& files, const ZipOptions& options) {
  const auto le = little_endian;
  const auto field = [&](std::uint64_t value) { return le(options.zip64 ? UINT32_MAX : value, 4); };
  std::string body = options.prefix, directory;
  for (const auto& [name, data] : files) {
    const std::string packed = options.deflated ? raw_deflate(data) : data;
    const std::uint64_t size = options.stated_size != 0 ? options.stated_size : data.size();
    const std::string extra =
        options.zip64 ? le(1, 2) + le(24, 2) + le(size, 8) + le(packed.size(), 8) + le(body.size(), 8) : "";
    const std::string common = le(20, 2) + le(0, 2) + le(options.deflated ? 8 : 0, 2) + le(0, 4) +
                               le(crc32(0, bytes_of(data).data(), data.size()), 4) + field(packed.size()) +
                               field(size) + le(name.size(), 2) + le(extra.size(), 2);
    for (const std::string& part : {"PK\1\2" + le(20, 2), common, le(0, 10), field(body.size()), name, extra})
      directory += part;
    for (const std::string& part : {"PK\3\4" + common, name, extra, packed}) body += part;
  }
  return body + directory + end_records(files.size(), body.size(), directory.size(), options);
}

std::string jdk_image(const Files& files, const std::string& compression) {
  const auto le = little_endian;
  std::string strings(1, '\0'), locations(1, '\0'), table, contents;
  const auto string = [&](const std::string& text) {
    strings += text + '\0';
    return strings.size() - text.size() - 1;
  };
  for (const auto& [path, data] : files) {
    const auto [parent, file] = llvm::StringRef(path).rsplit('/');
    const std::string packed = zlib_stream(data);
    const std::string stored = compression.empty()
                                   ? data
                                   : le(0xCAFEFAFA, 4) + le(packed.size(), 8) + le(data.size(), 8) +
                                         le(string(compression), 4) + le(0, 5).append(packed);
    table += le(locations.size(), 4);
    unsigned kind = 0;
    for (const std::size_t value :
         {string("java.base"), string(parent.str()), string(file.split('.').first.str()), string("class"),
          contents.size(), compression.empty() ? 0 : stored.size(), data.size()}) {
      locations += big_endian(++kind << 3 | 3, 1) + big_endian(value, 4);
    }
    locations += '\0';
    contents += stored;
  }
  return le(0xCAFEDADA, 4) + le(1 << 16, 8) + le(files.size(), 4) + le(files.size(), 4) +
         le(locations.size(), 4) + le(strings.size(), 4) + std::string(table.size(), '\0') + table +
         locations + strings + contents;
}

std::unique_ptr<Program> open_program(ProgramOptions options) {
  if (options.jdk_home.empty()) options.jdk_home = harness::jdk_home();
  return or_throw(Program::open(options));
}

std::vector<std::string> loaded_input_names(Program& program) {
  std::vector<std::string> names;
  for (const Class* type : or_throw(program.load_inputs(program.input_names())))
    names.push_back(type->name.str());
  return names;
}

std::string error_of(const ProgramOptions& options) {
  try {
    loaded_input_names(*open_program(options));
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

}  // namespace jescape::classfile::testing
