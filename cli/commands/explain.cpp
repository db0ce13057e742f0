#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/profile_option.h"
#include "cli/session.h"
#include "driver/file_findings.h"
#include "driver/target.h"
#include "ir/printer.h"
#include "report/scan/json.h"
#include "report/scan/text.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

using classfile::Method;

class ExplainCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    options.value("TARGET", "", target_,
                  "CLASS#METHOD, CLASS, FILE:LINE or FILE; the package may be left out");
    profile_.declare(options);
    options.sources();
    options.flag("--all-frames", all_frames_, "Show the steps inside libraries and the JDK too");
    declare_caller_levels(options, caller_levels_);
    options.jvm();
    options.formats({"text", "json", "ssa", "dot"});
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (settings.inputs.empty()) {
      return make_error(
          "explain needs an input and a target, as in: jescape explain app.jar 'Checkout#total'");
    }
    auto session = open_session(settings);
    if (!session) return session.takeError();
    const bool shows_internals = settings.format == "ssa" || settings.format == "dot";
    if (llvm::Error error =
            shows_internals ? print_internals(*session, settings) : explain(*session, settings))
      return error;
    print_warnings(session->warnings());
    return ExitStatus::Done;
  }

 private:
  llvm::Error explain(Session& session, const Settings& settings) const {
    auto load = profile_.heap_options();
    if (!load) return load.takeError();
    auto explained = driver::explain_target(session, target_, {.caller_levels = caller_levels_}, *load);
    if (!explained) return explained.takeError();
    if (explained->costs.heap) {
      print_warnings(*explained->costs.heap);
      note_world(*explained->costs.heap, session);
    }
    const report::Frames frames = all_frames_ ? report::Frames::All : report::Frames::Folded;
    return write_output(settings, [&](report::Terminal& out) {
      if (settings.format != "json")
        return report::write_explanations(out, *explained, session.sources(), frames);
      report::write_scan_json(out.stream(), explained->findings, frames,
                              report::LineList{"lines", explained->costs.lines.basis(), explained->lines});
    });
  }

  llvm::Error print_internals(Session& session, const Settings& settings) const {
    auto selected = driver::select_target(session, target_);
    if (!selected) return selected.takeError();
    std::string text;
    llvm::raw_string_ostream stream(text);
    for (const Method* method : selected->methods) {
      if (llvm::Error error = session.functions().check(*method)) return error;
      if (settings.format == "dot") {
        session.analysis().write_graph(*method, stream);
      } else {
        ir::print(*session.functions().of(*method), stream);
      }
    }
    return write_output(settings, [&](report::Terminal& out) {
      for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim('\n'), '\n')) out.line(line);
    });
  }

  std::string target_;
  ProfileOption profile_;
  bool all_frames_ = false;
  unsigned caller_levels_ = driver::by_size_of_input;
};

const Registration<ExplainCommand> registration({
    .name = "explain",
    .summary = "Show what a method or a line allocates, and step by step how its objects escape",
    .examples = "  jescape explain app.jar 'com.acme.Checkout#total' --source src/main/java\n"
                "  jescape explain app.jar Checkout.java:41 --profile app.jfr\n"
                "  jescape explain app.jar 'Checkout#total' --format dot | dot -Tsvg > graph.svg",
});

}  // namespace
}  // namespace jescape::cli
