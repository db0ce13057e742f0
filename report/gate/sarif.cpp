#include "report/sarif.h"

#include "report/gate/formats.h"
#include "report/gate/wording.h"

namespace jescape::report {

void write_gate_sarif(llvm::raw_ostream& out, const gate::Comparison& comparison, source::Sources& sources) {
  using gate::ChangeKind;
  const SarifRule rules[] = {
      {name_of(ChangeKind::Escapes).str(), "An object that was NoEscape now escapes"},
      {name_of(ChangeKind::Allocates).str(), "A method that allocated nothing now allocates"},
      {name_of(ChangeKind::Promise).str(), "A @NoEscape or @NoAllocation does not hold"},
      {name_of(ChangeKind::AllocatesMore).str(), "A method allocates more than it did"},
  };
  std::vector<const gate::Finding*> findings;
  for (const auto* list : {&comparison.regressions, &comparison.notices, &comparison.accepted}) {
    for (const gate::Finding& finding : *list) findings.push_back(&finding);
  }
  const auto result = [&](std::size_t index) {
    const gate::Finding& finding = *findings[index];
    const std::string cause = finding.cause.method ? "caused by " + cause_text(finding.cause) : "";
    const std::string hot = hot_text(finding);
    const bool is_accepted = index >= findings.size() - comparison.accepted.size();
    return SarifResult{.rule = name_of(finding.change).str(),
                       .level = index < comparison.regressions.size() ? "error" : "note",
                       .message = headline_of(finding) + " (" + transition_of(finding) + ")" +
                                  (cause.empty() ? "" : ", " + cause) + (hot.empty() ? "" : "; " + hot),
                       .fingerprint = finding.fingerprint,
                       .method = finding.owner->name + "#" + finding.method->name,
                       .place = finding.place,
                       .explanation = explain(finding),
                       .cause = place_of(finding.cause),
                       .cause_text = cause,
                       .justification = comparison.accepted.empty()
                                            ? std::nullopt
                                            : std::optional(is_accepted ? finding.note : "")};
  };
  std::vector<std::string> warnings = comparison.warnings;
  if (!comparison.missing_classes.empty())
    warnings.insert(warnings.begin(), missing_text(comparison, SIZE_MAX));
  for (const gate::Finding& finding : comparison.undecided)
    warnings.push_back("undecided: " + headline_of(finding) + ", because " + finding.note);
  if (!comparison.unjudged.empty()) warnings.push_back(unjudged_summary(comparison));
  write_sarif(out, rules, findings.size(), result, comparison.conditions.closed_world, sources, warnings);
}

}  // namespace jescape::report
