#include "cli/gate_support.h"

namespace jescape::cli {

namespace {

class CheckCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    output_.declare(options);
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    auto side = open_side(settings);
    if (!side) return side.takeError();
    if (auto error = side->analyse(gate::Scope::Promises)) return error;
    auto comparison = gate::check_promises(side->snapshot(), policy_of(settings));
    if (!comparison) return comparison.takeError();
    return output_.write(settings, *comparison, *side);
  }

 private:
  GateOutput output_;
};

const Registration<CheckCommand> registration({
    .name = "check",
    .summary = "Fail if a @NoEscape or @NoAllocation does not hold",
    .examples = R"(  jescape check app.jar --classpath 'lib/*' --source src/main/java
  jescape check . --format github)",
});

}  // namespace

}  // namespace jescape::cli
