#include "source/line.h"

#include <llvm/ADT/StringExtras.h>

#include "classfile/attributes.h"

namespace jescape::source {
namespace {

/// `INPUT#FILE,REPEAT:OUTPUT,INCREMENT` of a source map (JSR 45).
struct LineRange {
  std::uint64_t input = 0;
  std::uint64_t file = 1;
  std::uint64_t repeat = 1;
  std::uint64_t output = 0;
  std::uint64_t increment = 1;

  bool parse(llvm::StringRef text) {
    const auto read = [&](llvm::StringRef mark, std::uint64_t& number) {
      return text.consume_front(mark) && !text.consumeInteger(10, number);
    };
    if (!read("", input)) return false;
    read("#", file);
    read(",", repeat);
    if (!read(":", output)) return false;
    read(",", increment);
    return true;
  }

  bool covers(std::uint32_t line) const { return line >= output && line - output < repeat * increment; }
};

}  // namespace

std::optional<std::uint32_t> map_inlined_line(llvm::StringRef map, std::uint32_t line) {
  bool in_call_sites = false;
  bool inlined = false;
  for (const llvm::StringRef entry : llvm::split(map, '\n')) {
    if (entry.starts_with("*S ")) in_call_sites = entry.rtrim() == "*S KotlinDebug";
    LineRange range;
    if (!range.parse(entry) || !range.covers(line)) continue;
    if (in_call_sites) return range.input;
    if (range.file == 1 && range.input == range.output) return line;
    inlined = true;
  }
  return inlined ? std::nullopt : std::optional(line);
}

std::optional<std::uint32_t> source_line(classfile::Place place) {
  const std::optional<std::uint32_t> line = classfile::line_of(place);
  if (line == 0) return std::nullopt;
  const classfile::Class& owner = *place.method->owner;
  if (!line || !owner.source_file.ends_with(".kt")) return line;
  const auto map = classfile::find_attribute(owner, owner.attributes, "SourceDebugExtension");
  return map ? map_inlined_line(llvm::toStringRef(*map), *line) : line;
}

}  // namespace jescape::source
