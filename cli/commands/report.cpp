#include "cli/command.h"
#include "cli/output.h"
#include "cli/profile_option.h"
#include "cli/session.h"
#include "cli/source_warnings.h"
#include "driver/heap.h"
#include "report/html/html_report.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

class ReportCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    options.sources();
    profile_.declare(options);
    options.out("FILE", "Where to write the page; - is standard output");
    declare_selection(options, selection_);
    options.jvm();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (settings.out.empty()) return make_error("report needs a file to write: --out report.html");
    auto session = open_session(settings);
    if (!session) return session.takeError();
    auto selected = selection_.apply(*session);
    if (!selected) return selected.takeError();
    // Estimates for all lines take as long as the rest, and are shown on the source alone.
    const bool has_sources = !session->sources().empty();
    driver::Costs& costs = keep_until_exit(std::make_unique<driver::Costs>());
    const auto with_source = llvm::ArrayRef(selected->methods).take_front(has_sources ? SIZE_MAX : 0);
    if (llvm::Error error = profile_.costs(*session, with_source).moveInto(costs)) return error;
    auto findings = driver::collect_findings(*session, *selected);
    if (!findings) return findings.takeError();
    // Static weights are of the whole input, which a filter is there to spare.
    if (!costs.heap && selection_.empty()) {
      if (llvm::Error error = driver::estimate_heap(*session, {}, &*findings).moveInto(costs.heap))
        return error;
      print_warnings(*costs.heap);
    }
    if (!costs.heap) costs.heap.emplace();

    const std::vector<driver::FileFindings> files = driver::group_by_file(*findings, session->sources());
    const driver::ChosenLines lines = driver::choose_lines(costs.lines, *selected, files);
    const report::HtmlReport html = report::render_html(
        {*findings, files, *costs.heap, costs.lines, lines, selection_, has_sources}, session->functions());
    if (llvm::Error error = write_output(settings, [&](report::Terminal& out) { out.stream() << html.page; }))
      return error;
    print_warnings(session->warnings());
    if (!has_sources) {
      print_note("the report shows no source; add it with --source DIR");
    } else {
      warn_of_sources(files, html.problems);
    }
    return ExitStatus::Done;
  }

 private:
  Selection selection_;
  ProfileOption profile_;
};

const Registration<ReportCommand> registration({
    .name = "report",
    .summary = "Write one HTML page with the lines to fix, their source and a flame graph",
    .examples = "  jescape report app.jar --source src/main/java --out report.html\n"
                "  jescape report app.jar --source src/main/java --profile run.jfr --out report.html",
});

}  // namespace
}  // namespace jescape::cli
