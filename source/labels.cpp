#include "source/labels.h"

#include <fmt/core.h>

#include "classfile/names.h"
#include "source/line.h"
#include "support/text.h"

namespace jescape::source {

std::string member_label(const classfile::Member& member) {
  const std::string owner = classfile::simple_name(*member.owner);
  return member.name == "<init>" ? "new " + owner : owner + "." + classfile::to_utf8(member.name);
}

std::string place_label(classfile::Place place) {
  const std::optional<std::uint32_t> line = source_line(place);
  const llvm::StringRef file = place.method->owner->source_file;
  if (line && !file.empty()) return fmt::format("{}:{}", classfile::to_utf8(file), *line);
  if (place.method->bytecode.empty()) return member_label(*place.method);
  return fmt::format("{}@{}", member_label(*place.method), place.bci);
}

std::string missing_text(llvm::ArrayRef<const classfile::Class*> missing) {
  constexpr std::size_t named_at_most = 5;
  std::string text = count_of(missing.size(), "class") + " not found";
  const char* separator = ": ";
  for (const classfile::Class* type : missing.take_front(named_at_most)) {
    text += std::exchange(separator, ", ") + classfile::java_name(*type);
  }
  if (missing.size() > named_at_most)
    text += " and " + format_count(missing.size() - named_at_most) + " more";
  return text;
}

}  // namespace jescape::source
