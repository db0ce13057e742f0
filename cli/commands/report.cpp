#include "cli/command.h"
#include "cli/output.h"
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
    options.value("--profile", "FILE", profile_,
                  "A JFR recording or collapsed stacks, to rank the sites by bytes");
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
    auto findings = driver::collect_findings(*session, *selected);
    if (!findings) return findings.takeError();
    alloc_model::HeapOptions load;
    load.profile = profile_;
    // Static weights are of the whole input, which a filter is there to spare.
    auto heap = profile_.empty() && !selection_.empty()
                    ? alloc_model::HeapAnswer()
                    : driver::estimate_heap(*session, load, selected->is_everything ? &*findings : nullptr);
    if (!heap) return heap.takeError();

    const std::vector<driver::FileFindings> files = driver::group_by_file(*findings, session->sources());
    const report::HtmlReport html = report::render_html(*findings, files, *heap, session->functions());
    if (llvm::Error error = write_output(settings, [&](report::Terminal& out) { out.stream() << html.page; }))
      return error;
    print_warnings(session->warnings());
    for (const std::string& warning : heap->warnings) print_warning(printable(warning));
    if (session->sources().empty()) {
      print_note("the report shows no source; add it with --source DIR");
    } else {
      warn_of_sources(files, html.problems);
    }
    return ExitStatus::Done;
  }

 private:
  Selection selection_;
  std::string profile_;
};

const Registration<ReportCommand> registration({
    .name = "report",
    .summary = "Write one HTML page with the sites, their source and the heap model",
    .examples = "  jescape report app.jar --source src/main/java --out report.html\n"
                "  jescape report app.jar --source src/main/java --profile run.jfr --out report.html",
});

}  // namespace
}  // namespace jescape::cli
