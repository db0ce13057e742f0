#include "report/forecast/wording.h"
#include "report/heap/wording.h"
#include "report/html/blocks.h"
#include "report/wording.h"
#include "source/line.h"

namespace jescape::report {
namespace {

void write_site(llvm::json::OStream& json, const Finding& finding) {
  const analysis::Site& site = *finding.site;
  const Explanation explanation = explain(site);
  json.attribute("outcome", explanation.outcome);
  write_if_any(json, "cause", obstacle_text(finding));
  write_if_any(json, "help", help_text(finding, explanation));
  write_if_any(json, "extent", extent_text(site));
  if (!explanation.path.empty()) {
    json.attributeArray("path", [&] {
      for (const PathLine& line : explanation.path)
        json.object([&] { write_spot_fields(json, line.step.place, line.text); });
    });
  }
  if (!site.captured_by.empty()) {
    json.attributeArray("capturedBy", [&] {
      for (const classfile::Place caller : site.captured_by) {
        json.object([&] { write_spot_fields(json, caller, "in `" + member_label(*caller.method) + "`"); });
      }
    });
  }
  json.attributeArray("holders", [&] {
    for (const Holder& holder : holders_of(site)) json.value({holder.name, holder.edge});
  });
}

std::string display_text(const source::SourceFile& file) {
  std::string text;
  for (std::uint32_t line = 1; line <= file.lines.size(); ++line)
    text += (line == 1 ? "" : "\n") + file.line_text(line);
  return text;
}

}  // namespace

void write_spot_fields(llvm::json::OStream& json, classfile::Place place, llvm::StringRef text) {
  json.attribute("file", source::expected_path(*place.method->owner));
  json.attribute("line", source::source_line(place).value_or(0));
  json.attribute("label", place_label(place));
  json.attribute("text", text);
}

void write_spot_fields(llvm::json::OStream& json, const alloc_model::CodeLine& line, llvm::StringRef text) {
  const LineCosts::Key key = line.is_in_input() ? LineCosts::key_of(line) : LineCosts::Key();
  json.attribute("file", std::get<0>(key));
  json.attribute("line", std::get<1>(key));
  write_if_any(json, "method", std::get<2>(key));
  json.attribute("label", line_label(line));
  json.attribute("text", text);
}

void write_file_block(llvm::json::OStream& json, const PageContent& content, std::size_t number,
                      const driver::SourceProblem& problem) {
  const FileFindings& file = content.files[number];
  json.object([&] {
    json.attribute("text", problem ? llvm::json::Value(nullptr) : display_text(*file.file));
    json.attribute("note", problem.message);
    json.attributeArray("sites", [&] {
      for (const Finding& finding : file.sites) json.object([&] { write_site(json, finding); });
    });
    json.attributeArray("lines", [&] {
      for (const LineCost* line : content.lines.by_file[number])
        json.object([&] { write_line_detail(json, *line, content.costs); });
    });
    json.attributeArray("locks", [&] {
      for (const auto& [finding, count] : driver::count_alike(file.locks)) {
        json.value(llvm::json::Object{{"line", source::source_line(finding.lock->place).value_or(0)},
                                      {"text", lock_text(finding)},
                                      {"count", count}});
      }
    });
  });
}

}  // namespace jescape::report
