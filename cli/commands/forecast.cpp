#include "cli/command.h"
#include "cli/output.h"
#include "cli/session.h"
#include "driver/costs/costs.h"
#include "driver/ranking.h"
#include "report/forecast/report.h"

namespace jescape::cli {
namespace {

/// Allocations for each method of a whole input, where a few methods would have hundreds.
constexpr std::size_t most_listed = 8;

class ForecastCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    declare_selection(options, selection_);
    options.flag("--list", list_, "List the methods with all their allocations, as any filter does");
    options.number("--top", top_, "How many lines or allocations the summary points at (default: 10)");
    options.hot();
    options.sources();
    options.jvm();
    options.formats({"text", "json"});
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    auto session = open_session(settings);
    if (!session) return session.takeError();
    auto rules = session->c2_rules();
    if (!rules) return rules.takeError();
    auto selected = selection_.apply(*session);
    if (!selected) return selected.takeError();

    const bool is_detailed = list_ || !selection_.empty();
    const bool is_summary = settings.format == "text" && !is_detailed;
    auto& report = keep_until_exit(std::make_unique<report::ForecastReport>(report::ForecastReport{
        *rules, session->program().jdk().version, session->world(),
        session->forecast(
            selected->methods, *rules,
            {.listing = {is_detailed ? SIZE_MAX : most_listed, is_summary}, .is_judged = !is_summary})}));
    for (const classfile::Method* method : selected->methods)
      if (llvm::Error error = session->functions().check(*method)) return error;

    if (is_summary) {
      auto hot = driver::hot_costs(*session);
      if (!hot) return hot.takeError();
      print_warnings(hot->warnings);
      report.hot = std::move(hot->lines);
      // One more than are shown tells whether there are more.
      if (!report.hot)
        report.avoidable = driver::avoidable_allocations(
            report.methods, driver::CallRates(selected->methods, session->functions()), session->analysis(),
            std::size_t{top_} + 1);
    }

    llvm::Error error = write_output(settings, [&](report::Terminal& out) {
      if (settings.format == "json")
        report::write_forecast_json(out.stream(), report);
      else if (is_detailed)
        report::write_forecast_list(out, report, session->sources());
      else
        report::write_forecast_summary(out, report, session->sources(), top_);
    });
    if (error) return error;
    print_warnings(session->warnings());
    return ExitStatus::Done;
  }

 private:
  Selection selection_;
  bool list_ = false;
  unsigned top_ = 10;
};

const Registration<ForecastCommand> registration({
    .name = "forecast",
    .summary = "Predict which allocations and locks HotSpot's C2 removes from hot methods",
    .examples =
        "  jescape forecast app.jar\n"
        "  jescape forecast app.jar --method 'Checkout#total'\n"
        "  jescape forecast app.jar --jdk ~/jdk-25 --jvm '-XX:+UseCompactObjectHeaders' --format json",
});

}  // namespace
}  // namespace jescape::cli
