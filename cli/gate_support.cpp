#include "cli/gate_support.h"

#include "cli/output.h"
#include "cli/session.h"
#include "report/gate/formats.h"

namespace jescape::cli {

llvm::Expected<Side&> open_side(const Settings& settings) {
  auto side = Side::open(settings, progress_bar);
  if (!side) return side.takeError();
  return keep_until_exit(std::make_unique<Side>(std::move(*side)));
}

void GateOutput::declare(Options& options) {
  options.sources();
  options.jvm();
  options.formats({"text", "json", "markdown", "github", "sarif"});
  options.out();
  options.value("--markdown", "FILE", markdown_file_,
                "Also write a comment for the pull request to this file");
  options.value("--source-url", "URL", source_url_,
                "Link the places in Markdown to the repository's files under this");
  options.value("--sarif", "FILE", sarif_file_, "Also write SARIF to this file");
  options.flag("--all", all_, "Shorten no list of the text");
}

llvm::Expected<ExitStatus> GateOutput::write(const Settings& settings, const gate::Comparison& comparison,
                                             Side& head) const {
  std::vector<std::string> outputs = {markdown_file_, sarif_file_};
  std::erase(outputs, "");
  outputs.push_back(settings.out);
  if (auto error = check_outputs(outputs)) return error;
  source::Sources& sources = head.sources();
  print_warnings(head.warnings());
  // GitHub's format has them among its annotations.
  if (settings.format != "github") print_warnings(comparison.warnings);
  const auto markdown = [&](llvm::raw_ostream& out) {
    report::write_gate_markdown(out, comparison, sources, source_url_);
  };
  const auto sarif = [&](llvm::raw_ostream& out) {
    report::write_gate_sarif(out, comparison, sources, head.is_baseline() ? settings.inputs.front() : "");
  };
  if (!markdown_file_.empty()) {
    if (auto error = write_file(markdown_file_, markdown)) return error;
  }
  if (!sarif_file_.empty()) {
    if (auto error = write_file(sarif_file_, sarif)) return error;
  }
  auto error = write_output(settings, [&](report::Terminal& out) {
    if (settings.format == "text") report::write_gate_text(out, comparison, sources, all_);
    if (settings.format == "json") report::write_gate_json(out.stream(), comparison);
    if (settings.format == "markdown") markdown(out.stream());
    if (settings.format == "github") report::write_gate_github(out.stream(), comparison, sources);
    if (settings.format == "sarif") sarif(out.stream());
  });
  if (error) return error;
  return comparison.regressions.empty() ? ExitStatus::Done : ExitStatus::Findings;
}

}  // namespace jescape::cli
