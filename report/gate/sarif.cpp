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
      {name_of(ChangeKind::NewAllocation).str(), "A method under `no_new_allocation` gains an allocation"},
  };
  std::vector<const gate::Finding*> findings;
  for (const auto* list : {&comparison.regressions, &comparison.accepted}) {
    for (const gate::Finding& finding : *list) findings.push_back(&finding);
  }
  const auto result = [&](std::size_t index) {
    const gate::Finding& finding = *findings[index];
    const std::string cause = finding.cause.method ? "caused by " + cause_text(finding.cause) : "";
    return SarifResult{
        .rule = name_of(finding.change).str(),
        .level = index < comparison.regressions.size() ? "error" : "note",
        .message =
            headline_of(finding) + " (" + transition_of(finding) + ")" + (cause.empty() ? "" : ", " + cause),
        .fingerprint = finding.fingerprint,
        .method = finding.owner->name + "#" + finding.method->name,
        .place = finding.place,
        .explanation = explain(finding),
        .cause = place_of(finding.cause),
        .cause_text = cause,
        .justification = comparison.accepted.empty() ? std::nullopt : std::optional(finding.note)};
  };
  std::vector<std::string> warnings = comparison.warnings;
  if (!comparison.missing_classes.empty())
    warnings.insert(warnings.begin(), missing_text(comparison, SIZE_MAX));
  for (const gate::Finding& finding : comparison.undecided)
    warnings.push_back("undecided: " + headline_of(finding) + ", because " + finding.note);
  write_sarif(out, rules, findings.size(), result, comparison.conditions.closed_world, sources, warnings);
}

}  // namespace jescape::report
