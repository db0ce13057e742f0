#include "gate/recording/marks.h"

#include <llvm/ADT/STLExtras.h>

#include "classfile/attributes.h"
#include "classfile/loading/byte_reader.h"
#include "classfile/names.h"

namespace jescape::gate {

namespace {

using classfile::ByteReader;

// JVMS 4.7.20.1 and 4.7.20.2.
constexpr std::uint8_t local_variable = 0x40, resource_variable = 0x41, new_expression = 0x44;
constexpr std::uint8_t into_array = 0, into_nested_type = 1;

bool has_simple_name(llvm::StringRef descriptor, llvm::StringRef name) {
  if (!descriptor.consume_back(";") || !descriptor.consume_back(name)) return false;
  return descriptor == "L" || descriptor.ends_with("/") || descriptor.ends_with("$");
}

std::optional<std::size_t> size_of_target(std::uint8_t target) {
  if (target >= 0x13 && target <= 0x15) return 0;
  if (target <= 0x01 || target == 0x16) return 1;
  if ((target >= 0x10 && target <= 0x12) || target == 0x17 || (target >= 0x42 && target <= 0x46)) return 2;
  if (target >= 0x47 && target <= 0x4b) return 3;
  return std::nullopt;
}

llvm::SmallVector<Mark, 2> read_target(ByteReader& reader) {
  const std::uint8_t target = reader.u8();
  if (target == new_expression) return {Mark{.kind = Mark::Kind::New, .begin = reader.u16()}};
  if (target != local_variable && target != resource_variable) {
    reader.skip(size_of_target(target).value_or(reader.remaining() + 1));
    return {Mark{}};
  }
  llvm::SmallVector<Mark, 2> ranges;
  for (unsigned count = reader.u16(); count != 0 && !reader.failed(); --count) {
    Mark& range = ranges.emplace_back(Mark{.kind = Mark::Kind::Local, .begin = reader.u16()});
    range.end = range.begin + reader.u16();
    range.slot = reader.u16();
  }
  return ranges;
}

void read_path(ByteReader& reader, llvm::MutableArrayRef<Mark> marks) {
  for (unsigned count = reader.u8(); count != 0; --count) {
    const std::uint8_t step = reader.u8();
    reader.skip(1);
    for (Mark& mark : marks) {
      mark.is_array |= step == into_array;
      if (step != into_array && step != into_nested_type) mark.kind = Mark::Kind::Elsewhere;
    }
  }
}

std::vector<Mark> marks_in(const classfile::Class& owner, classfile::Bytes table) {
  std::vector<Mark> marks;
  for (const char* name : {"RuntimeInvisibleTypeAnnotations", "RuntimeVisibleTypeAnnotations"}) {
    const auto attribute = classfile::find_attribute(owner, table, name);
    if (!attribute) continue;
    ByteReader reader(*attribute);
    for (unsigned count = reader.u16(); count != 0 && !reader.failed(); --count) {
      auto targets = read_target(reader);
      read_path(reader, targets);
      const llvm::StringRef annotation = classfile::read_annotation(owner, reader);
      if (!reader.failed() && has_simple_name(annotation, "NoEscape")) llvm::append_range(marks, targets);
    }
  }
  return marks;
}

bool is_annotated(const classfile::Member& member, llvm::StringRef name) {
  return llvm::any_of(classfile::annotations_of(member),
                      [&](llvm::StringRef annotation) { return has_simple_name(annotation, name); });
}

}  // namespace

std::vector<Mark> no_escape_marks(const classfile::Method& method) {
  return marks_in(*method.owner, method.code_attributes);
}

bool has_no_escape_in_signature(const classfile::Member& member) {
  return !marks_in(*member.owner, member.attributes).empty() || is_annotated(member, "NoEscape");
}

bool is_marked_no_allocation(const classfile::Method& method) { return is_annotated(method, "NoAllocation"); }

std::vector<std::string> exceptions_of(const classfile::Method& method) {
  std::vector<std::string> patterns;
  const auto is_promise = [](llvm::StringRef annotation) {
    return has_simple_name(annotation, "NoAllocation");
  };
  for (const llvm::StringRef text : classfile::annotation_strings(method, is_promise, "except"))
    patterns.push_back(classfile::to_utf8(text.trim()));
  return patterns;
}

bool is_benchmark(const classfile::Method& method) { return is_annotated(method, "Benchmark"); }

}  // namespace jescape::gate
