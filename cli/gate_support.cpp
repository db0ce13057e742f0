#include "cli/gate_support.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "driver/projects/build_check.h"
#include "cli/output.h"
#include "gate/baseline/baseline.h"
#include "report/gate/formats.h"
#include "support/version.h"
#include "support/error.h"
#include "support/input_files.h"

namespace jescape::cli {

namespace {

llvm::Expected<gate::Snapshot> read_baseline_file(const std::string& path) {
  const auto buffer = read_file(path);
  if (!buffer) return make_error(path + ": " + buffer.getError().message());
  return gate::read_baseline((*buffer)->getBuffer(), path);
}

}  // namespace

bool is_baseline_file(const std::string& path) {
  // A pipe, as from `<(git show main:app.baseline)`, can be read only once, and can be nothing else.
  const llvm::sys::fs::file_type type = llvm::sys::fs::get_file_type(path);
  if (type != llvm::sys::fs::file_type::regular_file) return type == llvm::sys::fs::file_type::fifo_file;
  const auto start = llvm::MemoryBuffer::getFileSlice(path, 64, 0);
  return start && gate::is_baseline((*start)->getBuffer());
}

llvm::Expected<Side> Side::open(const Settings& settings) {
  Side side;
  if (settings.inputs.size() == 1 && is_baseline_file(settings.inputs.front())) {
    if (auto error = read_baseline_file(settings.inputs.front()).moveInto(side.snapshot_)) return error;
    side.no_sources_ = llvm::cantFail(report::Sources::open({}));
    return side;
  }
  auto session = Session::open(settings);
  if (!session) return session.takeError();
  side.session_ = &*session;
  auto flags = alloc_model::JvmFlags::parse(settings.jvm);
  if (!flags) return flags.takeError();
  if (auto error = alloc_model::C2Rules::of(session->program().jdk().feature, *flags).moveInto(side.rules_))
    return error;
  side.snapshot_.conditions = gate::conditions_of(session->analysis(), side.rules_, report::version());
  return side;
}

llvm::Error Side::analyse(const gate::Scope& scope) {
  if (!session_) return llvm::Error::success();
  llvm::Expected<BuildGaps> gaps = check_build(*session_);
  if (!gaps) return gaps.takeError();
  if (auto error = gate::take_snapshot(session_->analysis(), rules_, report::version(), scope,
                                       progress_bar("analysing"))
                       .moveInto(snapshot_)) {
    return error;
  }
  llvm::append_range(snapshot_.live_absent, gaps->absent);
  llvm::append_range(snapshot_.live_warnings, gaps->warnings);
  return llvm::Error::success();
}

void Side::print_warnings() const {
  if (session_) session_->print_warnings();
}

void GateOutput::declare(Options& options) {
  options.sources();
  options.jvm();
  options.formats({"text", "json", "markdown", "github", "sarif"});
  options.out();
  options.value("--markdown", "FILE", markdown_file_,
                "Also write a comment for the pull request to this file");
  options.value("--sarif", "FILE", sarif_file_, "Also write SARIF to this file");
  options.flag("--all", all_, "Shorten no list of the text");
}

llvm::Expected<ExitStatus> GateOutput::write(const Settings& settings, const gate::Comparison& comparison,
                                             Side& head) const {
  std::vector<std::string> outputs = {markdown_file_, sarif_file_};
  std::erase(outputs, "");
  outputs.push_back(settings.out);
  if (auto error = check_outputs(outputs)) return error;
  report::Sources& sources = head.sources();
  head.print_warnings();
  // GitHub's format has them among its annotations.
  if (settings.format != "github") llvm::for_each(comparison.warnings, print_warning);
  const auto markdown = [&](llvm::raw_ostream& out) {
    report::write_gate_markdown(out, comparison, sources);
  };
  const auto sarif = [&](llvm::raw_ostream& out) { report::write_gate_sarif(out, comparison, sources); };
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

const gate::Policy& policy_of(const Settings& settings) {
  static const gate::Policy none;
  return settings.policy ? *settings.policy : none;
}

}  // namespace jescape::cli
