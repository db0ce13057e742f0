#include "driver/side.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "driver/projects/build_check.h"
#include "gate/baseline/baseline.h"
#include "gate/matching/same_code.h"
#include "gate/recording/cost_recorder.h"
#include "gate/recording/coverage.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/system/memory.h"
#include "support/version.h"

namespace jescape::driver {
namespace {

llvm::Expected<gate::Snapshot> read_baseline_file(const std::string& path) {
  const auto buffer = read_file(path);
  if (!buffer) return make_error(path + ": " + buffer.getError().message());
  return gate::read_baseline((*buffer)->getBuffer(), path);
}

/// Gives the methods with a promise their answers, with the culprit that a broken one is told by.
llvm::Error add_promised(Session& session, alloc_model::Forecaster& forecaster,
                         llvm::MutableArrayRef<analysis::MethodResult> all, alloc_model::Survey& survey) {
  std::vector<std::size_t> indices;
  std::vector<const classfile::Method*> promised;
  for (const auto [index, result] : llvm::enumerate(all)) {
    if (!gate::has_promise(*result.method)) continue;
    indices.push_back(index);
    promised.push_back(result.method);
  }
  for (auto&& [index, forecast] : llvm::zip_equal(indices, forecaster.forecast(promised, {}, {.most = 1})))
    survey.forecasts[index] = std::move(forecast);
  if (survey.costs) return llvm::Error::success();
  auto results = session.scan(promised, analysis::Captors::Skip);
  if (!results) return results.takeError();
  for (auto&& [index, result, fates] : llvm::zip_equal(indices, *results, forecaster.fates_of(*results))) {
    all[index] = result;
    survey.fates[index] = std::move(fates);
  }
  return llvm::Error::success();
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
  alloc_model::Forecaster& forecaster = session_->forecaster(llvm::cantFail(session_->c2_rules()));
  std::vector<analysis::MethodResult> results;
  alloc_model::Survey survey;
  if (scope == gate::Scope::Everything) {
    if (auto error = session_->scan(methods, analysis::Captors::Skip).moveInto(results)) return error;
    session_->analysis().forget_summaries();
    survey = forecaster.survey(results, session_->progress("forecasting"));
  } else {
    for (const classfile::Method* method : methods) {
      results.push_back({method, {}, {}});
      survey.forecasts.emplace_back().method = method;
    }
    survey.fates.resize(methods.size());
  }
  if (auto error = add_promised(*session_, forecaster, results, survey)) return error;
  costs_ = std::move(survey.costs);
  const gate::Conditions conditions = snapshot_.conditions;
  snapshot_ = gate::take_snapshot(session_->functions(), forecaster, *classes, results,
                                  std::move(survey.forecasts), std::exchange(survey.fates, {}));
  if (costs_) gate::record_costs(*costs_, snapshot_);
  snapshot_.conditions = conditions;
  for (const classfile::Method* method : methods)
    if (auto error = session_->functions().check(*method)) return error;
  return llvm::Error::success();
}

void Side::keep_only_snapshot() {
  last_warnings_ = warnings();
  snapshot_.detach();
  costs_.reset();
  session_.reset();
  release_free_memory();
}

std::vector<std::string> Side::warnings() const { return session_ ? session_->warnings() : last_warnings_; }

llvm::Expected<gate::Comparison> compare_sides(Side& base, Side& head, const gate::Policy& policy) {
  const auto compare = [&](gate::Scope scope) -> llvm::Expected<gate::Comparison> {
    if (auto error = base.analyse(scope)) return error;
    if (scope == gate::Scope::Everything) base.keep_only_snapshot();
    if (auto error = head.analyse(scope)) return error;
    return gate::compare(base.snapshot(), head.snapshot(), policy);
  };
  if (!base.is_baseline() && !head.is_baseline() &&
      gate::have_same_code(base.session().functions(), head.session().functions())) {
    auto comparison = compare(gate::Scope::Shapes);
    // A broken promise is told with the answers for other methods.
    if (!comparison ||
        llvm::all_of(std::array{&comparison->regressions, &comparison->notices, &comparison->accepted},
                     [](const auto* findings) { return findings->empty(); }))
      return comparison;
  }
  return compare(gate::Scope::Everything);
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
