// `jescape hot`: from a recording to the `hot` list of jescape.toml.
#include "cli/command.h"
#include "cli/output.h"
#include "cli/profile_option.h"
#include "cli/session.h"
#include "report/lines/entry_points.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

class HotCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    profile_.declare(options, "A JFR recording, or async-profiler's collapsed stacks");
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (profile_.empty())
      return make_error(
          "hot needs a recording, as in: jescape hot app.jar --profile app.jfr\n`jescape record` makes one.");
    auto options = profile_.heap_options();
    if (!options) return options.takeError();
    auto session = open_session(settings);
    if (!session) return session.takeError();
    auto found = driver::find_entry_points(*session, *options);
    if (!found) return found.takeError();
    if (llvm::Error error =
            write_output(settings, [&](report::Terminal& out) { report::write_entry_points(out, *found); }))
      return error;
    print_warnings(found->warnings);
    return ExitStatus::Done;
  }

 private:
  ProfileOption profile_;
};

const Registration<HotCommand> registration({
    .name = "hot",
    .summary = "Name the hot paths of a recording, as a line for jescape.toml",
    .examples = "  jescape hot app.jar --profile app.jfr",
});

}  // namespace
}  // namespace jescape::cli
