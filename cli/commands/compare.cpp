// `jescape compare`: what changed between two recordings.
#include <llvm/ADT/StringExtras.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/profile_option.h"
#include "cli/session.h"
#include "report/heap/comparison.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

class CompareCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    options.value("--before", "FILE", before_, "The earlier recording, which may be of another build");
    profile_.declare(options, "The later recording, of INPUT");
    options.value("--operations", "N[:M]", operations_,
                  "How many requests, or other units of work, each run did");
    options.number("--top", top_, "How many methods to list; 0 lists all");
    options.formats({"text", "json"});
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (before_.empty() || profile_.empty()) {
      return make_error(
          "compare needs two recordings, as in: jescape compare app.jar --before old.jfr --profile new.jfr");
    }
    driver::ComparedRun before, after;
    if (llvm::Error error = parse_operations(before.operations, after.operations)) return error;
    auto later = profile_.heap_options();
    if (!later) return later.takeError();
    // Only bytes are compared, so more proofs would be time lost.
    later->may_close_world = false;
    alloc_model::HeapOptions earlier = *later;
    earlier.profile = before_;
    earlier.is_of_earlier_build = true;

    Settings as_recorded = settings;
    as_recorded.jvm.clear();
    auto session = open_session(as_recorded);
    if (!session) return session.takeError();
    if (llvm::Error error = driver::estimate_heap(*session, earlier).moveInto(before.answer)) return error;
    if (llvm::Error error = driver::estimate_heap(*session, *later).moveInto(after.answer)) return error;
    driver::RunComparison comparison = driver::compare_runs(std::move(before), std::move(after));
    for (const std::string& warning : comparison.before.answer.warnings)
      comparison.warnings.push_back("before: " + warning);
    for (const std::string& warning : comparison.after.answer.warnings)
      comparison.warnings.push_back("after: " + warning);

    llvm::Error error = write_output(settings, [&](report::Terminal& out) {
      if (settings.format == "json") return report::write_comparison_json(out.stream(), comparison);
      report::write_comparison_text(out, comparison, top_);
    });
    if (error) return error;
    for (const std::string& warning : comparison.warnings) print_warning(printable(warning));
    return ExitStatus::Done;
  }

 private:
  llvm::Error parse_operations(double& before, double& after) const {
    if (operations_.empty()) return llvm::Error::success();
    const auto [first, second] = llvm::StringRef(operations_).split(':');
    std::uint64_t earlier = 0, later = 0;
    if (!llvm::to_integer(first, earlier, 10) ||
        !llvm::to_integer(first == operations_ ? first : second, later, 10) || earlier == 0 || later == 0) {
      return make_error("--operations needs a count for both runs or one for each, as in 50000:62000, not `" +
                        operations_ + "`");
    }
    before = earlier;
    after = later;
    return llvm::Error::success();
  }

  std::string before_;
  ProfileOption profile_;
  std::string operations_;
  unsigned top_ = 10;
};

const Registration<CompareCommand> registration({
    .name = "compare",
    .summary = "Compare two recordings, to confirm a fix",
    .examples = "  jescape compare app.jar --before old.jfr --profile new.jfr\n"
                "  jescape compare app.jar --before old.jfr --profile new.jfr --operations 50000:62000",
});

}  // namespace
}  // namespace jescape::cli
