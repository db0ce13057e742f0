#include "report/annotate/notes.h"

#include <fmt/core.h>

#include "report/forecast/wording.h"
#include "report/wording.h"
#include "source/line.h"

namespace jescape::report {
namespace {

std::string site_note(const Finding& finding) {
  const analysis::Site& site = *finding.site;
  std::string note = fmt::format("{} {}, {}", verdict_label(site.verdict, site.reason), object_text(finding),
                                 fate_text(finding.fate->fate).str());
  if (const std::string obstacle = obstacle_text(finding); !obstacle.empty()) note += " (" + obstacle + ")";
  std::erase(note, '`');
  return note;
}

}  // namespace

LineNotes notes_of(const FileFindings& findings, const driver::CheckedSource& source) {
  LineNotes notes;
  std::map<std::pair<std::uint32_t, std::string>, std::size_t> counts;
  const auto add = [&](classfile::Place place, const Span& note) {
    const std::optional<std::uint32_t> line = source::source_line(place);
    if (!line || *line > findings.file->lines.size() || source.generated_lines.contains(*line)) return;
    if (++counts[{*line, note.text}] == 1) notes[*line].push_back(note);
  };
  for (const Finding& each : findings.sites)
    add(each.site->place, {site_note(each), style_of(each.site->verdict)});
  for (const LockFinding& each : findings.locks) add(each.lock->place, {lock_text(each), Style::Accent});
  for (auto& [line, spans] : notes) {
    for (Span& note : spans) {
      if (const std::size_t count = counts[{line, note.text}]; count > 1)
        note.text += fmt::format(" x{}", count);
    }
  }
  return notes;
}

source::LineTexts joined(const LineNotes& notes) {
  source::LineTexts texts;
  for (const auto& [line, spans] : notes) {
    std::string& text = texts[line];
    for (const Span& note : spans) text += (text.empty() ? "" : "; ") + note.text;
  }
  return texts;
}

void write_listing(Terminal& out, const source::SourceFile& file, const LineNotes& notes, unsigned context) {
  out.line(Span(file.disk_path.empty() ? file.relative_path : file.disk_path, Style::Strong));
  const std::size_t width = std::to_string(file.lines.size()).size() + 1;
  std::uint32_t printed = 0;
  for (std::uint32_t line = 1; line <= file.lines.size(); ++line) {
    const auto nearest = notes.lower_bound(line - std::min(line, context));
    if (nearest == notes.end() || nearest->first > std::uint64_t{line} + context) continue;
    if (printed != 0 && printed + 1 != line) out.line(Span(fmt::format("{:>{}} :", "", width), Style::Faint));
    printed = line;
    const std::string text = file.line_text(line);
    out.write(Span(fmt::format("{:>{}} |{}", line, width, text.empty() ? "" : " "), Style::Faint), text);
    if (const auto here = notes.find(line); here != notes.end()) {
      const char* separator = "  // ";
      for (const Span& note : here->second)
        out.write(Span(std::exchange(separator, "; "), Style::Faint), note);
    }
    out.line();
  }
  out.line();
}

}  // namespace jescape::report
