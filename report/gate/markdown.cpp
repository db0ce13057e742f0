// Text from the input stands only in code spans and fenced blocks, where Markdown makes no link, mention or
// HTML of it.
#include <fmt/core.h>

#include "report/gate/formats.h"
#include "report/gate/wording.h"

namespace jescape::report {

namespace {

using gate::Finding;

/// GitHub refuses a comment of over 65,536 characters.
constexpr std::size_t max_bytes = 60'000;
constexpr std::size_t max_groups = 10;
constexpr std::size_t max_items = 8;
constexpr std::size_t max_missing = 20;
constexpr std::size_t max_span_bytes = 200;
constexpr std::size_t max_block_bytes = 3'000;

std::string shortened(std::string text, std::size_t limit) {
  if (text.size() <= limit) return text;
  while ((text[limit] & 0xc0) == 0x80) --limit;
  return text.substr(0, limit) + "...";
}

/// A run of backticks that the text does not hold.
std::string fence_for(llvm::StringRef text, std::size_t at_least) {
  std::string fence(at_least, '`');
  while (text.contains(fence)) fence += '`';
  return fence;
}

std::string code_span(llvm::StringRef raw) {
  const std::string text = shortened(printable(raw), max_span_bytes);
  const std::string fence = fence_for(text, 1);
  return fence.size() == 1 ? fence + text + fence : fence + " " + text + " " + fence;
}

std::string code_block(const Finding& finding, source::Sources& sources) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  Terminal terminal(stream, false);
  write_finding_text(terminal, finding, sources);
  text = shortened(llvm::StringRef(text).rtrim().str(), max_block_bytes);
  return fmt::format("{0}text\n{1}\n{0}\n\n", fence_for(text, 3), text);
}

std::string item(const Finding& finding, source::Sources& sources) {
  const std::string where = finding.place.method ? place_label(finding.place) : location_of(finding, sources);
  return fmt::format("- **{}** {}{} ({}): {}{}\n", name_of(finding.change).str(),
                     finding.type.empty() ? "" : code_span(finding.type) + " in ",
                     code_span(method_label(*finding.owner, *finding.method)), code_span(where),
                     code_span(transition_of(finding)),
                     finding.note.empty() ? "" : ", because " + code_span(finding.note));
}

std::string list(llvm::ArrayRef<Finding> findings, source::Sources& sources) {
  std::string text;
  for (const Finding& finding : findings.take_front(max_items)) text += item(finding, sources);
  if (findings.size() > max_items) text += "- and " + format_count(findings.size() - max_items) + " more\n";
  return text + "\n";
}

std::string section(llvm::ArrayRef<Finding> group, bool has_base, source::Sources& sources) {
  const gate::Cause& cause = group.front().cause;
  std::string title;
  if (has_base) {
    const std::string what = cause.method ? (cause.is_new_method() ? "the new method " : "the change to ") +
                                                code_span(method_label(*cause.owner, *cause.method))
                                          : cause_text(cause);
    title = fmt::format("#### {} from {}\n\n", count_of(group.size(), "regression"), what);
  }
  return title + list(group, sources) +
         (group.front().place.method ? code_block(group.front(), sources) : "");
}

std::string folded(const char* title, llvm::ArrayRef<Finding> findings, source::Sources& sources) {
  if (findings.empty()) return "";
  return fmt::format("<details><summary>{} ({})</summary>\n\n{}</details>\n\n", title,
                     format_count(findings.size()), list(findings, sources));
}

std::string ending(const gate::Comparison& comparison, source::Sources& sources) {
  std::string text = folded("Undecided", comparison.undecided, sources) +
                     folded("Accepted", comparison.accepted, sources) +
                     folded("Improvements", comparison.improvements, sources);
  for (const std::string& warning : llvm::ArrayRef(comparison.warnings).take_front(max_items)) {
    text += "Warning: " + code_span(warning) + "\n\n";
  }
  return text + "<sub>" + scope_of(comparison) + "</sub>\n";
}

}  // namespace

void write_gate_markdown(llvm::raw_ostream& out, const gate::Comparison& comparison,
                         source::Sources& sources) {
  const char* result = comparison.regressions.empty() ? "passed" : "failed";
  std::string text =
      fmt::format("<!-- jescape: {0} -->\n### jescape {0}: {1}\n\n", result, outcome_of(comparison));
  if (!comparison.missing_classes.empty()) text += missing_text(comparison, max_missing, code_span) + "\n\n";
  std::string end = ending(comparison, sources);
  if (end.size() > max_bytes / 2) end = "<sub>" + scope_of(comparison) + "</sub>\n";
  std::size_t left_out = comparison.regressions.size();
  const auto groups = gate::groups_of(comparison.regressions);
  for (const llvm::ArrayRef<Finding> group : llvm::ArrayRef(groups).take_front(max_groups)) {
    const std::string part = section(group, comparison.has_base, sources);
    if (text.size() + part.size() + end.size() > max_bytes) break;
    text += part;
    left_out -= group.size();
  }
  if (left_out != 0)
    text += "Left out here: " + count_of(left_out, "regression") + ". `jescape diff --all` lists them.\n\n";
  out << text << end;
}

}  // namespace jescape::report
