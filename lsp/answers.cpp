#include "lsp/answers.h"

#include <fmt/core.h>
#include <llvm/Support/Path.h>

#include "lsp/protocol/uris.h"
#include "report/markdown.h"

namespace jescape::lsp {
namespace {

enum class Severity : std::uint8_t { Error = 1, Warning = 2 };

json::Object position(std::uint32_t line, std::uint32_t character) {
  return json::Object{{"line", line}, {"character", character}};
}

json::Object range_of(const Placed& placed) {
  return json::Object{{"start", position(placed.line, placed.start)},
                      {"end", position(placed.line, placed.end)}};
}

json::Object lens_at(const Placed& placed, const std::string& title) {
  // With no command, it is text alone.
  return json::Object{{"range", range_of(placed)},
                      {"command", json::Object{{"title", title}, {"command", ""}}}};
}

std::string link_of(const HoverPart& part, Placer& placer) {
  const std::optional<Placed> placed = placer.place(part.link);
  if (!placed) return part.unlinked;
  const std::string& path = part.link.file->path;
  return fmt::format(
      "[{}]({}#L{})",
      report::code_span(fmt::format("{}:{}", llvm::sys::path::filename(path).str(), placed->line + 1)),
      uri_of_path(path), placed->line + 1);
}

json::Array related_information(const Problem& problem, Placer& placer) {
  json::Array related;
  for (const auto& [spot, text] : problem.path) {
    if (const std::optional<Placed> placed = placer.place(spot)) {
      related.push_back(
          json::Object{{"location", json::Object{{"uri", placed->uri.str()}, {"range", range_of(*placed)}}},
                       {"message", text}});
    }
  }
  return related;
}

}  // namespace

json::Array inlay_hints(const FileNotes& notes, Hints shown, std::uint32_t first, std::uint32_t last,
                        Placer& placer) {
  json::Array hints;
  if (shown == Hints::Off) return hints;
  for (const auto& [line, note] : notes.lines) {
    const std::string& label = shown == Hints::All ? note.verdict_hint : note.cost_hint;
    const std::optional<Placed> placed = label.empty() ? std::nullopt : placer.place({notes.file, line});
    if (!placed || placed->line < first || placed->line > last) continue;
    hints.push_back(json::Object{{"position", position(placed->line, placed->end)},
                                 {"label", label},
                                 {"paddingLeft", true},
                                 {"data", placed->uri.str()}});
  }
  return hints;
}

json::Value hover_at(const FileNotes& notes, std::uint32_t line, Placer& placer) {
  const std::optional<std::uint32_t> compiled =
      notes.file ? placer.compiled_line(*notes.file, line) : std::nullopt;
  const auto note = compiled ? notes.lines.find(*compiled) : notes.lines.end();
  const std::optional<Placed> placed =
      note == notes.lines.end() ? std::nullopt : placer.place({notes.file, *compiled});
  if (!placed) return nullptr;
  std::string markdown;
  for (const HoverPart& part : note->second.hover) markdown += part.markdown + link_of(part, placer);
  return json::Object{{"contents", json::Object{{"kind", "markdown"}, {"value", std::move(markdown)}}},
                      {"range", range_of(*placed)}};
}

json::Array code_lenses(const FileNotes& notes, Placer& placer) {
  json::Array lenses;
  if (notes.needs_build) lenses.push_back(lens_at({}, "jescape: no hints until this file is built again"));
  for (const auto& [line, title] : notes.lenses) {
    if (const std::optional<Placed> placed = placer.place({notes.file, line}))
      lenses.push_back(lens_at(*placed, title));
  }
  return lenses;
}

void add_diagnostics(llvm::ArrayRef<Problem> problems, Placer& placer, DiagnosticsByUri& all) {
  for (const Problem& problem : problems) {
    const std::optional<Placed> placed = placer.place(problem.spot);
    if (!placed) continue;
    json::Value diagnostic(
        json::Object{{"range", range_of(*placed)},
                     {"severity", static_cast<int>(problem.is_promise ? Severity::Error : Severity::Warning)},
                     {"source", "jescape"},
                     {"code", problem.code},
                     {"message", problem.message},
                     {"relatedInformation", related_information(problem, placer)}});
    // A module with a jescape.toml of its own is judged alone, and with the project around it.
    json::Array& of_file = all[placed->uri.str()];
    if (!llvm::is_contained(of_file, diagnostic)) of_file.push_back(std::move(diagnostic));
  }
}

}  // namespace jescape::lsp
