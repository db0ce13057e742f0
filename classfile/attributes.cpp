#include "classfile/attributes.h"

#include "classfile/constant_pool.h"
#include "classfile/descriptor.h"
#include "classfile/loading/byte_reader.h"

namespace jescape::classfile {
namespace {

/// Calls `visit(content)` for each attribute of that name until it returns true.
template <typename Visit>
void visit_attributes(const Class& owner, Bytes table, llvm::StringRef name, Visit visit) {
  ByteReader reader(table);
  for (unsigned left = reader.u16(); left > 0; --left) {
    const std::uint16_t name_index = reader.u16();
    const Bytes content = reader.take(reader.u32());
    if (reader.failed() || (owner.pool->utf8(name_index) == name && visit(content))) return;
  }
}

/// A reader over the rows of a table that starts with its count; over none if the table is malformed.
ByteReader rows_of(Bytes content, std::size_t row_size) {
  ByteReader reader(content);
  return ByteReader(reader.take(reader.u16() * row_size));
}

std::vector<llvm::StringRef> class_list(const Class& type, llvm::StringRef attribute) {
  std::vector<llvm::StringRef> names;
  for (auto rows = rows_of(find_attribute(type, type.attributes, attribute).value_or(Bytes()), 2);
       rows.remaining() > 0;) {
    const auto name = type.pool->class_name(rows.u16());
    if (!name) return {};
    names.push_back(*name);
  }
  return names;
}

/// Given the pool index of a descriptor.
using DescriptorVisitor = llvm::function_ref<void(std::uint16_t)>;

/// Skips `count` element values (JVMS 4.7.16.1), which nest to any depth.
void skip_element_values(ByteReader& reader, unsigned count, bool named, DescriptorVisitor on_value = {},
                         std::uint8_t visited_tag = 'c') {
  struct Level {
    unsigned left;
    bool named;
  };
  llvm::SmallVector<Level, 4> levels = {{count, named}};
  while (!levels.empty() && !reader.failed()) {
    if (levels.back().left-- == 0) {
      levels.pop_back();
      continue;
    }
    if (levels.back().named) reader.skip(2);
    const std::uint8_t tag = reader.u8();
    if (tag == visited_tag && on_value) {
      on_value(reader.u16());
    } else if (tag != '[') {
      reader.skip(tag == 'e' ? 4 : 2);
    }
    if (tag == '[' || tag == '@') levels.push_back({reader.u16(), tag == '@'});
  }
}

/// Those of the table's own class or member, then those of its parameters.
void visit_run_time_annotations(const Class& owner, Bytes table, DescriptorVisitor on_type,
                                DescriptorVisitor on_class) {
  const auto read_list = [&](ByteReader& reader) {
    for (unsigned left = reader.u16(); left > 0 && !reader.failed(); --left) {
      const std::uint16_t type = reader.u16();
      if (on_type) on_type(type);
      skip_element_values(reader, reader.u16(), true, on_class);
    }
  };
  ByteReader own(find_attribute(owner, table, "RuntimeVisibleAnnotations").value_or(Bytes()));
  read_list(own);
  ByteReader parameters(find_attribute(owner, table, "RuntimeVisibleParameterAnnotations").value_or(Bytes()));
  for (unsigned left = parameters.u8(); left > 0 && !parameters.failed(); --left) read_list(parameters);
}

llvm::StringRef declared_parameter_name(const Method& method, std::uint32_t position) {
  ByteReader reader(find_attribute(*method.owner, method.attributes, "MethodParameters").value_or(Bytes()));
  if (position >= reader.u8()) return {};
  reader.skip(4 * position);
  return method.owner->pool->utf8(reader.u16()).value_or("");
}

}  // namespace

std::optional<Bytes> find_attribute(const Class& owner, Bytes table, llvm::StringRef name) {
  std::optional<Bytes> found;
  visit_attributes(owner, table, name, [&](Bytes content) {
    found = content;
    return true;
  });
  return found;
}

std::vector<Bytes> attributes_except(const Class& owner, Bytes table, llvm::StringRef name) {
  std::vector<Bytes> others;
  ByteReader reader(table);
  for (unsigned left = reader.u16(); left > 0 && !reader.failed(); --left) {
    const std::size_t start = reader.offset();
    const bool is_other = owner.pool->utf8(reader.u16()) != name;
    reader.skip(reader.u32());
    if (is_other) others.push_back(reader.since(start));
  }
  return others;
}

std::optional<std::uint32_t> line_of(Place place) {
  std::optional<std::uint32_t> line;
  std::uint32_t nearest = 0;
  // Rows come in any order, in any number of tables. Ties are broken as HotSpot breaks them.
  visit_attributes(*place.method->owner, place.method->code_attributes, "LineNumberTable",
                   [&](Bytes content) {
                     for (auto rows = rows_of(content, 4); rows.remaining() > 0;) {
                       const std::uint32_t row = rows.u32();
                       const std::uint32_t start = row >> 16;
                       if (start > place.bci || start < nearest) continue;
                       nearest = start;
                       line = row & 0xFFFF;
                       if (start == place.bci) return true;
                     }
                     return false;
                   });
  return line;
}

llvm::StringRef local_name(Place place, std::uint32_t slot) {
  const Class& owner = *place.method->owner;
  llvm::StringRef name;
  visit_attributes(owner, place.method->code_attributes, "LocalVariableTable", [&](Bytes content) {
    for (auto rows = rows_of(content, 10); rows.remaining() > 0;) {
      const std::uint32_t start = rows.u16();
      const std::uint32_t length = rows.u16();
      const std::uint16_t name_index = rows.u16();
      rows.skip(2);
      if (rows.u16() != slot || place.bci < start || place.bci >= start + length) continue;
      name = owner.pool->utf8(name_index).value_or("");
      return true;
    }
    return false;
  });
  return name;
}

llvm::StringRef parameter_name(const Method& method, std::uint32_t index) {
  const std::uint32_t receivers = method.is_static() ? 0 : 1;
  if (index < receivers) return "this";
  const std::uint32_t position = index - receivers;
  const auto types = parameter_types(method.descriptor);
  if (position >= types.size()) return {};
  std::uint32_t slot = receivers;
  for (const llvm::StringRef type : llvm::ArrayRef(types).take_front(position)) {
    slot += type == "J" || type == "D" ? 2 : 1;
  }
  const llvm::StringRef name = local_name({&method, 0}, slot);
  return name.empty() ? declared_parameter_name(method, position) : name;
}

llvm::StringRef read_annotation(const Class& owner, ByteReader& reader) {
  const llvm::StringRef descriptor = owner.pool->utf8(reader.u16()).value_or("");
  if (!is_field_descriptor(descriptor)) reader.fail();
  skip_element_values(reader, reader.u16(), true);
  return descriptor;
}

std::vector<llvm::StringRef> annotations_of(const Member& member) {
  std::vector<llvm::StringRef> descriptors;
  for (const char* attribute : {"RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"}) {
    const std::size_t before = descriptors.size();
    ByteReader reader(find_attribute(*member.owner, member.attributes, attribute).value_or(Bytes()));
    for (unsigned left = reader.u16(); left > 0 && !reader.failed(); --left) {
      descriptors.push_back(read_annotation(*member.owner, reader));
    }
    if (reader.failed()) descriptors.resize(before);
  }
  return descriptors;
}

std::vector<llvm::StringRef> annotation_strings(const Member& member, bool (*is_wanted)(llvm::StringRef),
                                                llvm::StringRef element) {
  std::vector<llvm::StringRef> strings;
  const auto text = [&](std::uint16_t index) { return member.owner->pool->utf8(index).value_or(""); };
  const auto add = [&](std::uint16_t index) { strings.push_back(text(index)); };
  for (const char* attribute : {"RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"}) {
    ByteReader reader(find_attribute(*member.owner, member.attributes, attribute).value_or(Bytes()));
    for (unsigned left = reader.u16(); left > 0 && !reader.failed(); --left) {
      const bool counts = is_wanted(text(reader.u16()));
      for (unsigned pairs = reader.u16(); pairs > 0 && !reader.failed(); --pairs) {
        const bool is_element = text(reader.u16()) == element;
        skip_element_values(reader, 1, false,
                            counts && is_element ? DescriptorVisitor(add) : DescriptorVisitor(), 's');
      }
    }
  }
  return strings;
}

bool has_foreign_annotation(const Class& owner, Bytes table) {
  if (!owner.pool || is_jdk(owner)) return false;
  bool found = false;
  const auto look_at = [&](std::uint16_t index) {
    found |= !owner.pool->utf8(index).value_or("").starts_with("Ljava/");
  };
  visit_run_time_annotations(owner, table, look_at, {});
  return found;
}

bool annotation_names(const Class& owner, Bytes table, const Class& type) {
  bool found = false;
  const auto look_at = [&](std::uint16_t index) {
    found |= class_in_descriptor(owner.pool->utf8(index).value_or("")) == type.name;
  };
  visit_run_time_annotations(owner, table, {}, look_at);
  if (const auto value = find_attribute(owner, table, "AnnotationDefault")) {
    ByteReader reader(*value);
    skip_element_values(reader, 1, false, look_at);
  }
  return found;
}

const Constant* constant_value(const Field& field) {
  if (!field.is_static()) return nullptr;
  const auto content = find_attribute(*field.owner, field.attributes, "ConstantValue");
  return content ? field.owner->pool->constant(ByteReader(*content).u16()) : nullptr;
}

std::vector<llvm::StringRef> permitted_subclasses(const Class& type) {
  // The JVM ignores the attribute in class files older than Java 17's.
  constexpr unsigned java_17 = 61;
  return type.major_version < java_17 ? std::vector<llvm::StringRef>()
                                      : class_list(type, "PermittedSubclasses");
}

std::vector<llvm::StringRef> nest_members(const Class& type) { return class_list(type, "NestMembers"); }

bool is_local_class(const Class& type) {
  return find_attribute(type, type.attributes, "EnclosingMethod").has_value();
}

llvm::StringRef nest_host(const Class& type) {
  const auto content = find_attribute(type, type.attributes, "NestHost");
  return content ? type.pool->class_name(ByteReader(*content).u16()).value_or("") : "";
}

}  // namespace jescape::classfile
