#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "cli/gate_support.h"
#include "cli/output.h"
#include "support/error.h"
#include "support/system/paths.h"

namespace jescape::cli {

namespace {

class DiffCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.value("BASE", "", base_, "The old version: an input, several joined by `:`, or a baseline file");
    options.inputs();
    options.values("--base-classpath", "PATHS", base_classpath_,
                   "The old version's libraries (default: --classpath)");
    options.hot();
    output_.declare(options);
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    auto base = open_side(base_settings(settings));
    if (!base) return base.takeError();
    auto head = open_side(settings);
    if (!head) return head.takeError();
    if (auto error = check_conditions(*base, *head, settings)) return error;
    auto comparison = driver::compare_sides(*base, *head, policy_of(settings));
    if (!comparison) return comparison.takeError();
    if (!base_classpath_.empty()) print_warnings(base->warnings());
    return output_.write(settings, *comparison, *head);
  }

 private:
  Settings base_settings(const Settings& settings) const {
    Settings base = settings;
    base.inputs = llvm::sys::fs::exists(base_) ? std::vector{with_slashes(base_)} : split_path_list(base_);
    base.sources.clear();
    if (!base_classpath_.empty()) base.classpath = base_classpath_;
    return base;
  }

  llvm::Error check_conditions(const Side& base, const Side& head, const Settings& settings) const {
    const bool blames_base = base.is_baseline();
    const Side& stale = blames_base ? base : head;
    const std::string difference =
        gate::mismatch(stale.conditions(), (blames_base ? head : base).conditions());
    if (difference.empty()) return llvm::Error::success();
    const std::string& file = blames_base ? base_ : settings.inputs.front();
    return make_error(
        file + ": this baseline was made with " + difference +
        "\nThat alone changes answers, so nothing was compared. To renew it, build the commit that it"
        "\nstands for and run, with this run's options: jescape baseline INPUT --out " +
        file);
  }

  std::string base_;
  std::vector<std::string> base_classpath_;
  GateOutput output_;
};

const Registration<DiffCommand> registration({
    .name = "diff",
    .summary = "Fail if the INPUT allocates or escapes where BASE did not",
    .examples = R"(  jescape diff old.jar new.jar --source src/main/java
  jescape diff old.jar new.jar --hot 'com.acme.Codec#decode'
  jescape diff jescape.baseline . --format github --markdown comment.md
  jescape diff old.jar new.jar --base-classpath 'old-lib/*' --classpath 'lib/*')",
});

}  // namespace

}  // namespace jescape::cli
