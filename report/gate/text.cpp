#include <llvm/ADT/StringExtras.h>

#include "report/gate/formats.h"
#include "report/gate/wording.h"
#include "report/path_text.h"

namespace jescape::report {

namespace {

using gate::Finding;

void write_headline(Terminal& out, const Finding& finding, source::Sources& sources, Style style) {
  out.line(Span(location_of(finding, sources) + ":", Style::Strong), " ",
           Span(name_of(finding.change), style), ": ", headline_of(finding), " ",
           Span("(" + transition_of(finding) + ")", Style::Faint));
  if (finding.hot) out.line("  ", Span("hot: ", Style::Accent), hot_text(finding));
  if (!finding.note.empty()) out.line("  ", Span("because: ", Style::Accent), finding.note);
}

class TextWriter {
 public:
  TextWriter(Terminal& out, source::Sources& sources, bool all) : out_(out), sources_(sources), all_(all) {}

  void write(const gate::Comparison& comparison) {
    if (comparison.has_base) {
      for (const llvm::ArrayRef<Finding> group : gate::groups_of(comparison.regressions)) write_group(group);
    } else {
      for (const Finding& finding : comparison.regressions) {
        write_finding_text(out_, finding, sources_);
        out_.line();
      }
    }
    write_list("Notices", comparison.notices, Style::Caution);
    write_list("Undecided", comparison.undecided, Style::Caution);
    write_list("Accepted", comparison.accepted, Style::Caution);
    write_list("Improvements", comparison.improvements, Style::Good);
    write_unjudged(comparison);
    if (!comparison.missing_classes.empty()) {
      out_.line(Span("Missing classes", Style::Strong));
      out_.line(missing_text(comparison, all_ ? SIZE_MAX : lines_in_list));
      out_.line();
    }
    const bool passed = comparison.regressions.empty();
    out_.line(passed ? Span("passed", Style::Good) : Span("failed", Style::Bad), ": ", outcome_of(comparison),
              " ", Span("(" + scope_of(comparison) + ")", Style::Faint));
  }

 private:
  static constexpr std::size_t paths_in_group = 2;
  static constexpr std::size_t lines_in_list = 12;

  llvm::ArrayRef<Finding> shown(llvm::ArrayRef<Finding> findings) const {
    return all_ ? findings : findings.take_front(lines_in_list);
  }

  void end_list(llvm::ArrayRef<Finding> findings) {
    if (const std::size_t rest = findings.size() - shown(findings).size(); rest != 0) {
      out_.line(Span("and " + format_count(rest) + " more; --all lists them", Style::Faint));
    }
  }

  void write_unjudged(const gate::Comparison& comparison) {
    if (comparison.unjudged.empty()) return;
    out_.line(Span(unjudged_summary(comparison), Style::Strong), all_ ? "" : "; --all lists them");
    if (all_)
      for (const gate::Unjudged& method : comparison.unjudged) out_.line(unjudged_text(method));
    out_.line();
  }

  void write_group(llvm::ArrayRef<Finding> group) {
    const gate::Cause& cause = group.front().cause;
    const classfile::Place place = place_of(cause);
    out_.line(Span(count_of(group.size(), "regression") + " from " + cause_text(cause), Style::Strong),
              place.method ? " at " + sources_.location_of(place) : "");
    std::size_t paths = 0;
    for (const Finding& finding : shown(group)) {
      if (!finding.is_echo && (all_ || paths++ < paths_in_group)) {
        write_finding_text(out_, finding, sources_);
      } else {
        write_headline(out_, finding, sources_, Style::Bad);
      }
    }
    end_list(group);
    out_.line(Span("To accept this, add to jescape.toml:", Style::Faint));
    const std::string acceptance = acceptance_of(group);
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(acceptance).rtrim(), '\n'))
      out_.line("  ", Span(line, Style::Faint));
    out_.line();
  }

  void write_list(const char* title, llvm::ArrayRef<Finding> findings, Style style) {
    if (findings.empty()) return;
    out_.line(Span(title, Style::Strong));
    for (const Finding& finding : shown(findings)) {
      write_headline(out_, finding, sources_, style);
      if (all_ && !finding.is_improvement && !finding.is_echo) write_path(out_, explain(finding), sources_);
    }
    end_list(findings);
    out_.line();
  }

  Terminal& out_;
  source::Sources& sources_;
  bool all_;
};

}  // namespace

void write_finding_text(Terminal& out, const Finding& finding, source::Sources& sources) {
  write_headline(out, finding, sources, Style::Bad);
  write_path(out, explain(finding), sources);
}

void write_gate_text(Terminal& out, const gate::Comparison& comparison, source::Sources& sources, bool all) {
  TextWriter(out, sources, all).write(comparison);
}

}  // namespace jescape::report
