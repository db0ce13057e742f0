#include "classfile/loading/class_parser.h"

#include <array>

#include "classfile/descriptor.h"
#include "classfile/loading/byte_reader.h"
#include "classfile/names.h"
#include "support/error.h"

namespace jescape::classfile {
namespace {

constexpr std::array<std::uint8_t, 4> class_magic = {0xCA, 0xFE, 0xBA, 0xBE};
constexpr std::size_t pool_count_offset = 8;
constexpr std::size_t min_member_bytes = 8;
constexpr std::size_t max_code_bytes = 65535;
constexpr unsigned oldest_major_version = 45;

llvm::Error truncated(const llvm::Twine& part) {
  return make_error("truncated class file: it ends inside its " + part);
}
llvm::Error malformed(const llvm::Twine& cause) { return make_error("malformed class file: " + cause); }

/// The number of offsets that `read_header` needs room for.
std::size_t pool_size(Bytes file) {
  // Each index takes three bytes or more, so a larger count is refused before the room runs out.
  return std::min<std::size_t>(ByteReader(file, pool_count_offset).u16(), file.size() / 3 + 1);
}

llvm::Error index_pool(Bytes file, ByteReader& reader, llvm::MutableArrayRef<std::uint32_t> offsets) {
  const std::size_t count = reader.u16();
  if (reader.failed() || count > offsets.size()) return truncated("constant pool");
  std::size_t at = reader.offset();
  for (std::size_t index = 1; index < count; ++index) {
    if (at + 3 > file.size()) return truncated("constant pool");
    const std::uint8_t* entry = file.data() + at;
    const PoolTag tag{*entry};
    const std::size_t size = pool_entry_sizes[*entry];
    if (size == 0)
      return malformed("constant " + llvm::Twine(index) + " has the unknown tag " + llvm::Twine(+*entry));
    offsets[index] = at;
    // A mask, as a branch on the tag cannot be predicted.
    at += size + (llvm::support::endian::read16be(entry + 1) & -std::size_t{tag == PoolTag::Utf8});
    if (tag == PoolTag::Long || tag == PoolTag::Double) ++index;
  }
  return reader.skip(at - reader.offset()) ? llvm::Error::success() : truncated("constant pool");
}

/// `offsets` are zeroed, and are those of `pool`.
llvm::Error read_header(Bytes file, ByteReader& reader, llvm::MutableArrayRef<std::uint32_t> offsets,
                        const ConstantPool& pool, ClassHeader& header) {
  if (!has_class_magic(file)) return make_error("not a class file");
  reader.skip(class_magic.size() + 2);
  header.major_version = reader.u16();
  if (reader.failed()) return truncated("header");
  if (header.major_version < oldest_major_version) return malformed("its version is below 45");
  if (auto error = index_pool(file, reader, offsets)) return error;

  const auto take_name = [&](std::uint16_t index) { return pool.class_name(index).value_or(""); };
  const auto is_bad = [](llvm::StringRef name) { return name.empty() || name.front() == '['; };
  header.flags = reader.u16();
  header.name = take_name(reader.u16());
  const std::uint16_t super = reader.u16();
  const bool is_root = super == 0 && (header.name == "java/lang/Object" || header.name == "module-info");
  if (!is_root) header.supertypes.push_back(take_name(super));
  for (unsigned left = reader.u16(); left > 0 && !reader.failed(); --left) {
    header.supertypes.push_back(take_name(reader.u16()));
  }
  if (reader.failed()) return truncated("list of supertypes");
  if (is_bad(header.name)) return malformed("it has no valid name");
  if (llvm::any_of(header.supertypes, is_bad) || (is_root && !header.supertypes.empty())) {
    return malformed("a supertype has no valid name");
  }
  return llvm::Error::success();
}

/// Calls `visit(name_index, content)` for each attribute, and returns the table.
template <typename Visit>
Bytes read_attributes(ByteReader& reader, Visit visit) {
  const std::size_t start = reader.offset();
  for (unsigned left = reader.u16(); left > 0 && !reader.failed(); --left) {
    const std::uint16_t name_index = reader.u16();
    visit(name_index, reader.take(reader.u32()));
  }
  return reader.since(start);
}

void read_signature(ByteReader& reader, const ConstantPool& pool, Member& member) {
  member.flags = reader.u16();
  member.name = pool.utf8(reader.u16()).value_or("");
  member.descriptor = pool.utf8(reader.u16()).value_or("");
}

llvm::Error read_member(ByteReader& reader, const ConstantPool& pool, Field& field) {
  read_signature(reader, pool, field);
  field.attributes = read_attributes(reader, [](std::uint16_t, Bytes) {});
  if (reader.failed()) return truncated("fields");
  if (field.name.empty() || !is_field_descriptor(field.descriptor)) {
    return malformed("field `" + to_utf8(field.name) + "` has no valid name and descriptor");
  }
  return llvm::Error::success();
}

bool read_code(Bytes content, Method& method) {
  ByteReader reader(content);
  method.max_stack = reader.u16();
  method.max_locals = reader.u16();
  method.bytecode = reader.take(reader.u32());
  method.exception_table = reader.take(8 * reader.u16());
  method.code_attributes = read_attributes(reader, [](std::uint16_t, Bytes) {});
  return !reader.failed() && !method.bytecode.empty() && method.bytecode.size() <= max_code_bytes;
}

llvm::Error read_member(ByteReader& reader, const ConstantPool& pool, Method& method) {
  read_signature(reader, pool, method);
  Bytes code;
  method.attributes = read_attributes(reader, [&](std::uint16_t name_index, Bytes content) {
    if (code.empty() && pool.utf8(name_index) == "Code") code = content;
  });
  if (reader.failed()) return truncated("methods");
  const auto fault = [&](const char* cause) {
    return malformed("method `" + to_utf8(method.name) + "` " + cause);
  };
  if (method.name.empty() || !is_method_descriptor(method.descriptor))
    return fault("has no valid name and descriptor");
  // The JVM ignores the other flags of an initialiser, and old compilers left this one out.
  if (method.is_class_initializer()) method.flags = access::static_;
  if (method.has(access::abstract | access::native)) return llvm::Error::success();
  return read_code(code, method) ? llvm::Error::success() : fault("has no valid Code attribute");
}

template <typename M>
llvm::Error read_members(ByteReader& reader, const ConstantPool& pool, Arena& arena,
                         llvm::MutableArrayRef<M>& members) {
  const std::size_t count = reader.u16();
  if (count > reader.remaining() / min_member_bytes) return truncated("members");
  members = arena.make_array<M>(count);
  for (M& member : members) {
    if (auto error = read_member(reader, pool, member)) return error;
  }
  return llvm::Error::success();
}

llvm::Error read_class_attributes(ByteReader& reader, ConstantPool& pool, Class& type, Arena& arena) {
  Bytes bootstrap_methods;
  type.attributes = read_attributes(reader, [&](std::uint16_t name_index, Bytes content) {
    const auto name = pool.utf8(name_index);
    if (name == "SourceFile") type.source_file = pool.utf8(ByteReader(content).u16()).value_or("");
    if (name == "BootstrapMethods") bootstrap_methods = content;
  });
  if (reader.failed()) return truncated("attributes");
  if (!pool.attach(type, bootstrap_methods, arena))
    return malformed("its BootstrapMethods attribute is too short");
  return llvm::Error::success();
}

}  // namespace

bool has_class_magic(Bytes file) {
  return !file.empty() && file.take_front(class_magic.size()) == Bytes(class_magic).take_front(file.size());
}

llvm::Error visit_class_header(Bytes file,
                               llvm::function_ref<void(const ClassHeader&, const ConstantPool&)> visit) {
  llvm::SmallVector<std::uint32_t, 2048> offsets(pool_size(file));
  const ConstantPool pool(file.data(), offsets);
  ByteReader reader(file);
  ClassHeader header;
  if (auto error = read_header(file, reader, offsets, pool, header)) return error;
  visit(header, pool);
  return llvm::Error::success();
}

llvm::Expected<ParsedClass> parse_class(Bytes file, Class& type, Arena& arena) {
  const auto offsets = arena.make_array<std::uint32_t>(pool_size(file));
  ConstantPool& pool = *arena.make<ConstantPool>(file.data(), offsets);
  ByteReader reader(file);
  ParsedClass parsed;
  if (auto error = read_header(file, reader, offsets, pool, parsed.header)) return error;
  if (auto error = read_members(reader, pool, arena, parsed.members.fields)) return error;
  if (auto error = read_members(reader, pool, arena, parsed.members.methods)) return error;
  if (auto error = read_class_attributes(reader, pool, type, arena)) return error;
  if (const Member* repeated = adopt_members(type, parsed.members, arena)) {
    return malformed("`" + to_utf8(repeated->name) + "` is declared twice");
  }
  type.pool = &pool;
  type.major_version = parsed.header.major_version;
  type.flags = parsed.header.flags;
  if (type.is_interface()) type.flags |= access::abstract;  // Compilers before Java 6 could leave it out.
  return parsed;
}

}  // namespace jescape::classfile
