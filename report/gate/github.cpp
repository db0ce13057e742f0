#include "report/gate/formats.h"
#include "report/gate/wording.h"
#include "source/line.h"
#include "source/repository_paths.h"

namespace jescape::report {

namespace {

using gate::Finding;

/// GitHub shows ten errors of a step. The log gets some more.
constexpr std::size_t max_annotations = 50;
constexpr std::size_t max_missing = 20;

/// As GitHub's runner decodes it. In a property, `:` and `,` end the value.
std::string escaped(llvm::StringRef text, bool is_property = false) {
  std::string quoted;
  for (const char letter : printable(text)) {
    if (letter == '%') {
      quoted += "%25";
    } else if (is_property && (letter == ':' || letter == ',')) {
      quoted += letter == ':' ? "%3A" : "%2C";
    } else {
      quoted += letter;
    }
  }
  return quoted;
}

class Annotator {
 public:
  Annotator(llvm::raw_ostream& out, source::Sources& sources) : out_(out), paths_(sources) {}

  void annotate(llvm::StringRef level, classfile::Place place, llvm::StringRef title,
                llvm::ArrayRef<std::string> lines) {
    if (count_++ >= max_annotations) return;
    out_ << "::" << level << ' ';
    if (place.method) {
      out_ << "file=" << escaped(paths_.of(*place.method->owner), true) << ',';
      if (const auto line = source::source_line(place)) out_ << "line=" << *line << ',';
    }
    out_ << "title=" << escaped(title, true) << "::";
    for (const std::string& line : lines) out_ << (&line == lines.begin() ? "" : "%0A") << escaped(line);
    out_ << '\n';
  }

  /// `echoes` are about the same object, and so on the same line.
  void annotate(const Finding& finding, llvm::ArrayRef<Finding> echoes, bool has_base) {
    std::vector<std::string> lines = {headline_of(finding) + " (" + transition_of(finding) + ")"};
    for (const Finding& echo : echoes) lines.push_back(headline_of(echo) + " (" + transition_of(echo) + ")");
    if (finding.hot) lines.push_back(hot_text(finding));
    const Explanation explanation = explain(finding);
    for (const PathLine& step : explanation.path)
      lines.push_back("  " + place_label(step.step.place) + ": " + step.text);
    if (has_base) lines.push_back("cause: " + cause_text(finding.cause));
    if (!explanation.hint.empty()) lines.push_back("help: " + explanation.hint);
    annotate("error", finding.place, "jescape: " + name_of(finding.change).str(), lines);
  }

  /// A pull request shows the lines that it changes, and the site's may not be one of them.
  void annotate_cause(llvm::ArrayRef<Finding> group) {
    const Finding& first = group.front();
    if (!first.cause.method || first.cause.method == first.method) return;
    annotate("error", place_of(first.cause), "jescape: the cause",
             {cause_text(first.cause) + " causes " + count_of(group.size(), "regression") + ":",
              headline_of(first)});
  }

 private:
  llvm::raw_ostream& out_;
  source::RepositoryPaths paths_;
  std::size_t count_ = 0;
};

}  // namespace

void write_gate_github(llvm::raw_ostream& out, const gate::Comparison& comparison, source::Sources& sources) {
  Annotator annotator(out, sources);
  if (!comparison.missing_classes.empty())
    annotator.annotate("warning", {}, "jescape: missing classes", missing_text(comparison, max_missing));
  std::vector<llvm::ArrayRef<Finding>> groups = gate::groups_of(comparison.regressions);
  const auto annotate_next = [&](llvm::ArrayRef<Finding>& group) {
    const auto echoes = group.drop_front().take_while([](const Finding& finding) { return finding.is_echo; });
    annotator.annotate(group.front(), echoes, comparison.has_base);
    group = group.drop_front(echoes.size() + 1);
  };
  // Each cause gets its turn before any gets a second.
  for (llvm::ArrayRef<Finding>& group : groups) {
    annotator.annotate_cause(group);
    annotate_next(group);
  }
  for (llvm::ArrayRef<Finding>& group : groups) {
    while (!group.empty()) annotate_next(group);
  }
  for (const Finding& finding : comparison.notices) {
    annotator.annotate("notice", finding.place, "jescape: " + name_of(finding.change).str(),
                       headline_of(finding) + " (" + transition_of(finding) + ")");
  }
  for (const Finding& finding : comparison.undecided) {
    annotator.annotate("warning", finding.place, "jescape: undecided", {headline_of(finding), finding.note});
  }
  for (const std::string& warning : comparison.warnings)
    annotator.annotate("warning", {}, "jescape", warning);
  if (!comparison.unjudged.empty()) out << unjudged_summary(comparison) << '\n';
  out << "jescape " << (comparison.regressions.empty() ? "passed" : "failed") << ": "
      << outcome_of(comparison) << " (" << scope_of(comparison) << ")\n";
}

}  // namespace jescape::report
