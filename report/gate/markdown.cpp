#include "report/markdown.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include "report/gate/formats.h"
#include "report/gate/wording.h"
#include "source/line.h"
#include "source/repository_paths.h"

namespace jescape::report {

namespace {

using gate::Finding;

/// GitHub refuses a comment of over 65,536 characters.
constexpr std::size_t max_bytes = 60'000;
constexpr std::size_t max_groups = 10;
constexpr std::size_t max_items = 8;
constexpr std::size_t max_links = 12;
constexpr std::size_t max_missing = 20;

std::string details(llvm::StringRef title, const std::string& content) {
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", title.str(), content);
}

class MarkdownWriter {
 public:
  MarkdownWriter(const gate::Comparison& comparison, source::Sources& sources, llvm::StringRef source_url)
      : comparison_(comparison), sources_(sources), paths_(sources), source_url_(source_url.rtrim('/')) {}

  std::string write() {
    const char* result = comparison_.regressions.empty() ? "passed" : "failed";
    std::string text =
        fmt::format("<!-- jescape: {0} -->\n### jescape {0}: {1}\n\n", result, outcome_of(comparison_));
    if (!comparison_.missing_classes.empty())
      text += missing_text(comparison_, max_missing, code_span) + "\n\n";
    const std::string scope = "<sub>" + scope_of(comparison_) + "</sub>\n";
    std::string end = ending() + scope;
    if (end.size() > max_bytes / 2) end = scope;
    std::size_t left_out = comparison_.regressions.size();
    const auto groups = gate::groups_of(comparison_.regressions);
    for (const llvm::ArrayRef<Finding> group : llvm::ArrayRef(groups).take_front(max_groups)) {
      const std::string part = section(group);
      if (text.size() + part.size() + end.size() > max_bytes) break;
      text += part;
      left_out -= group.size();
    }
    if (left_out != 0)
      text += "Left out here: " + count_of(left_out, "regression") + ". `jescape diff --all` lists them.\n\n";
    return text + end;
  }

 private:
  /// Libraries are not in the repository.
  std::string link(llvm::StringRef label, classfile::Place place) {
    if (source_url_.empty() || !place.method || place.method->owner->origin != classfile::Origin::Input)
      return code_span(label);
    const auto line = source::source_line(place);
    return fmt::format("[{}](<{}/{}{}>)", code_span(label), source_url_.str(),
                       source::as_uri(paths_.of(*place.method->owner)),
                       line ? fmt::format("#L{}", *line) : "");
  }

  std::string item(const Finding& finding) {
    const std::string where =
        finding.place.method ? place_label(finding.place) : location_of(finding, sources_);
    return fmt::format("- {} at {} (**{}**, {}){}\n", sentence(headline_of(finding)),
                       link(where, finding.place), name_of(finding.change).str(),
                       code_span(transition_of(finding)),
                       finding.note.empty() ? "" : ", because " + code_span(finding.note));
  }

  std::string chain(const Finding& finding) {
    if (!finding.hot) return "";
    std::string text = "  - " + sentence(hot_text(finding));
    const llvm::ArrayRef<classfile::Place> calls = finding.hot->calls;
    for (const auto [index, call] : llvm::enumerate(calls.take_front(max_links)))
      text += (index == 0 ? ": " : " → ") + link(member_label(*call.method), call);
    if (calls.size() > max_links) text += " → ...";
    return text + (calls.empty() ? "" : " → " + link(member_label(*finding.place.method), finding.place)) +
           "\n";
  }

  std::string list(llvm::ArrayRef<Finding> findings) {
    std::string text;
    for (const Finding& finding : findings.take_front(max_items)) text += item(finding) + chain(finding);
    if (findings.size() > max_items) text += "- and " + format_count(findings.size() - max_items) + " more\n";
    return text + "\n";
  }

  std::string path_block(const Finding& finding) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    Terminal terminal(stream, false);
    write_finding_text(terminal, finding, sources_);
    return finding.place.method ? code_block("text", text) : "";
  }

  std::string section(llvm::ArrayRef<Finding> group) {
    const gate::Cause& cause = group.front().cause;
    std::string title;
    if (comparison_.has_base) {
      const std::string what = cause.method
                                   ? (cause.is_new_method() ? "the new method " : "the change to ") +
                                         link(method_label(*cause.owner, *cause.method), place_of(cause))
                                   : cause_text(cause);
      title = fmt::format("#### {} from {}\n\n", count_of(group.size(), "regression"), what);
    }
    return title + list(group) + path_block(group.front()) +
           details("To accept this, add to <code>jescape.toml</code>",
                   code_block("toml", acceptance_of(group)));
  }

  std::string folded(const char* title, llvm::ArrayRef<Finding> findings) {
    return findings.empty()
               ? ""
               : details(fmt::format("{} ({})", title, format_count(findings.size())), list(findings));
  }

  std::string unjudged() const {
    std::string items;
    for (const gate::Unjudged& method : llvm::ArrayRef(comparison_.unjudged).take_front(max_items))
      items += "- " + sentence(unjudged_text(method)) + "\n";
    if (comparison_.unjudged.size() > max_items)
      items += "- and " + format_count(comparison_.unjudged.size() - max_items) + " more\n";
    return items.empty() ? "" : details(unjudged_summary(comparison_), items + "\n");
  }

  std::string ending() {
    std::string text =
        comparison_.notices.empty() ? "" : "#### Notices, which do not fail\n\n" + list(comparison_.notices);
    text += folded("Undecided", comparison_.undecided) + folded("Accepted", comparison_.accepted) +
            folded("Improvements", comparison_.improvements) + unjudged();
    for (const std::string& warning : llvm::ArrayRef(comparison_.warnings).take_front(max_items))
      text += "Warning: " + code_span(warning) + "\n\n";
    return text;
  }

  const gate::Comparison& comparison_;
  source::Sources& sources_;
  source::RepositoryPaths paths_;
  llvm::StringRef source_url_;
};

}  // namespace

void write_gate_markdown(llvm::raw_ostream& out, const gate::Comparison& comparison, source::Sources& sources,
                         llvm::StringRef source_url) {
  out << MarkdownWriter(comparison, sources, source_url).write();
}

}  // namespace jescape::report
