#include "lsp/notes/problems.h"

#include "driver/side.h"
#include "gate/comparison.h"
#include "lsp/notes/compiled_texts.h"
#include "report/gate/wording.h"
#include "support/error.h"

namespace jescape::lsp {
namespace {

using driver::Side;

Problem problem_of(const gate::Finding& finding, CompiledTexts& texts) {
  const report::Explanation explanation = report::explain(finding);
  Problem problem{.spot = texts.checked_spot_of(
                      finding.place.method ? finding.place : classfile::Place{finding.method->live, 0}),
                  .is_promise = finding.change == gate::ChangeKind::Promise,
                  .code = name_of(finding.change).str(),
                  .message = printable(report::message_of(finding)),
                  .path = {}};
  if (!explanation.hint.empty()) problem.message += "\nhelp: " + printable(explanation.hint);
  for (const report::PathLine& step : explanation.path)
    problem.path.push_back({texts.spot_of(step.step.place), printable(step.text)});
  if (const classfile::Place cause = report::place_of(finding.cause); cause.method)
    problem.path.push_back(
        {texts.spot_of(cause), printable("caused by " + report::cause_text(finding.cause))});
  return problem;
}

std::vector<Problem> problems_of(const gate::Comparison& comparison, Side& head, SavedTexts& saved) {
  CompiledTexts texts(head.session(), saved);
  std::vector<Problem> problems;
  for (const gate::Finding& finding : comparison.regressions) {
    // One object is one problem, and a promise is the graver name for it.
    if (finding.is_echo && finding.change != gate::ChangeKind::Promise) continue;
    if (finding.is_echo && !problems.back().is_promise) problems.pop_back();
    problems.push_back(problem_of(finding, texts));
  }
  return problems;
}

llvm::Expected<Side> open_baseline(driver::Settings settings, const Side& head) {
  const std::string& path = settings.editor.baseline;
  if (!llvm::sys::fs::is_regular_file(path) || !driver::is_baseline_file(path))
    return make_error(path + ": no baseline is there; `jescape baseline` writes one");
  settings.inputs = {path};
  auto base = Side::open(settings);
  const std::string difference = base ? gate::mismatch(base->conditions(), head.conditions()) : "";
  if (!difference.empty()) return make_error(path + ": this baseline was made with " + difference);
  return base;
}

}  // namespace

llvm::Expected<Judgement> judge(const driver::Settings& settings, SavedTexts& saved) {
  auto head = Side::open(settings);
  if (!head) return head.takeError();
  const gate::Policy policy = driver::policy_of(settings);
  Judgement judgement;
  std::optional<Side> base;
  if (!settings.editor.baseline.empty())
    judgement.baseline_fault = llvm::toString(open_baseline(settings, *head).moveInto(base));

  // In an editor the sources are ahead of the classes most of the time.
  if (auto error = head->analyse_as_built(base ? gate::Scope::Everything : gate::Scope::Promises))
    return error;
  if (base) {
    auto comparison = gate::compare(base->snapshot(), head->snapshot(), policy);
    if (comparison) return Judgement{problems_of(*comparison, *head, saved), ""};
    judgement.baseline_fault = llvm::toString(in_context(settings.editor.baseline, comparison.takeError()));
  }
  if (head->snapshot().live_promise_count == 0) return judgement;
  auto promises = gate::check_promises(head->snapshot(), policy);
  if (!promises) return promises.takeError();
  judgement.problems = problems_of(*promises, *head, saved);
  return judgement;
}

}  // namespace jescape::lsp
