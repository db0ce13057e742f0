#include "report/path_text.h"

#include <algorithm>

#include "source/line.h"

namespace jescape::report {

std::string source_excerpt(const classfile::Class& type, std::uint32_t line, source::Sources& sources,
                           std::size_t max_width) {
  const source::SourceFile* file = sources.find(type);
  if (!file) return "";
  std::string text = file->excerpt(line);
  std::ranges::replace(text, '\t', ' ');
  if (text.size() <= max_width) return text;
  std::size_t end = max_width - 3;
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // Cut between characters.
  return text.substr(0, end) + "...";
}

void write_path(Terminal& out, const Explanation& explanation, source::Sources& sources, unsigned indent) {
  constexpr std::size_t width_of_source = 72;
  Table table("rll");
  const classfile::Place* previous = nullptr;
  for (const PathLine& line : explanation.path) {
    const classfile::Place& place = line.step.place;
    const bool repeats =
        previous && previous->method == place.method && place_label(*previous) == place_label(place);
    table.add({{repeats ? "|" : place_label(place) + " |", Style::Accent},
               repeats ? ""
                       : source_excerpt(*place.method->owner, source::source_line(place).value_or(0), sources,
                                        width_of_source),
               line.text});
    previous = &place;
  }
  table.print(out, indent);
  if (!explanation.hint.empty())
    out.line(std::string(indent, ' '), Span("help: ", Style::Accent), explanation.hint);
}

void write_remarks(Terminal& out, llvm::StringRef indent, llvm::ArrayRef<Remark> remarks) {
  for (const auto& [label, text] : remarks) {
    if (!text.empty()) out.line(indent, Span(label.str() + ": ", Style::Accent), text);
  }
}

}  // namespace jescape::report
