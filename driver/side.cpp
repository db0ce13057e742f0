#include "driver/side.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "driver/projects/build_check.h"
#include "gate/baseline/baseline.h"
#include "gate/recording/cost_recorder.h"
#include "gate/recording/coverage.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/version.h"

namespace jescape::driver {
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

llvm::Expected<Side> Side::open(const Settings& settings, ProgressFor progress_for) {
  Side side;
  if (settings.inputs.size() == 1 && is_baseline_file(settings.inputs.front())) {
    if (auto error = read_baseline_file(settings.inputs.front()).moveInto(side.snapshot_)) return error;
    side.no_sources_ = llvm::cantFail(source::Sources::open({}));
    return side;
  }
  if (auto error = Session::open(settings, std::move(progress_for)).moveInto(side.session_)) return error;
  auto rules = side.session_->c2_rules();
  if (!rules) return rules.takeError();
  side.snapshot_.conditions = gate::conditions_of(side.session_->analysis(), *rules, version());
  return side;
}

llvm::Error Side::analyse(gate::Scope scope) {
  if (!session_) return llvm::Error::success();
  llvm::Expected<BuildGaps> gaps = check_build(*session_);
  if (!gaps) return gaps.takeError();
  if (auto error = analyse_as_built(scope)) return error;
  llvm::append_range(snapshot_.live_absent, gaps->absent);
  llvm::append_range(snapshot_.live_warnings, gaps->warnings);
  return llvm::Error::success();
}

llvm::Error Side::analyse_as_built(gate::Scope scope) {
  auto classes = session_->load_classes();
  if (!classes) return classes.takeError();
  if (auto error = gate::check_input(session_->program(), *classes, scope == gate::Scope::Promises))
    return error;
  const std::vector<const classfile::Method*> methods = gate::methods_in_scope(*classes, scope);
  auto results = session_->scan(methods, analysis::Captors::Skip);
  if (!results) return results.takeError();
  alloc_model::Forecaster& forecaster = session_->forecaster(llvm::cantFail(session_->c2_rules()));
  // Of each list the gate needs only the culprit, which is the first to be kept.
  alloc_model::Survey survey =
      scope == gate::Scope::Everything
          ? forecaster.survey(*results, session_->progress("forecasting"))
          : alloc_model::Survey{forecaster.forecast(methods, {}, 1), forecaster.fates_of(*results), nullptr};
  costs_ = std::move(survey.costs);
  const gate::Conditions conditions = snapshot_.conditions;
  snapshot_ = gate::take_snapshot(session_->functions(), forecaster, *classes, *results,
                                  std::move(survey.forecasts), survey.fates);
  if (costs_) gate::record_costs(*costs_, snapshot_);
  snapshot_.conditions = conditions;
  return llvm::Error::success();
}

void Side::forget_costs() {
  for (gate::ClassRecord& type : snapshot_.classes)
    for (gate::MethodRecord& method : type.methods)
      for (gate::CostRecord& cost : method.costs) cost.live.clear();
  snapshot_.live_costs = nullptr;
  costs_.reset();
  if (session_) session_->drop_forecasters();
}

std::vector<std::string> Side::warnings() const {
  return session_ ? session_->warnings() : std::vector<std::string>();
}

gate::Policy policy_of(const Settings& settings) {
  gate::Policy policy = settings.policy ? *settings.policy : gate::Policy();
  for (const std::string& text : settings.hot) {
    if (std::ranges::find(policy.hot, text, &gate::Pattern::text) == policy.hot.end())
      policy.hot.push_back({text, "--hot"});
  }
  return policy;
}

}  // namespace jescape::driver
