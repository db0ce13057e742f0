#include "report/sarif.h"

#include "report/gate/formats.h"
#include "report/gate/wording.h"

namespace jescape::report {

namespace {

std::vector<SarifNotification> notifications_of(const gate::Comparison& comparison) {
  std::vector<SarifNotification> all;
  if (!comparison.missing_classes.empty()) all.push_back({"warning", missing_text(comparison, SIZE_MAX)});
  for (const std::string& warning : comparison.warnings) all.push_back({"warning", warning});
  for (const gate::Finding& finding : comparison.undecided)
    all.push_back({"warning", "undecided: " + headline_of(finding) + ", because " + finding.note});
  if (!comparison.unjudged.empty()) all.push_back({"warning", unjudged_summary(comparison)});
  // As results they would be alerts: code scanning ignores `suppressions`.
  for (const gate::Finding& finding : comparison.accepted)
    all.push_back({"note", "accepted: " + headline_of(finding) + "; reason: " + finding.note});
  return all;
}

}  // namespace

void write_gate_sarif(llvm::raw_ostream& out, const gate::Comparison& comparison, source::Sources& sources,
                      llvm::StringRef head_baseline) {
  using gate::ChangeKind;
  const SarifRule rules[] = {
      {name_of(ChangeKind::Escapes).str(), "An object that was NoEscape now escapes"},
      {name_of(ChangeKind::Allocates).str(), "A method that allocated nothing now allocates"},
      {name_of(ChangeKind::Promise).str(), "A @NoEscape or @NoAllocation does not hold"},
      {name_of(ChangeKind::AllocatesMore).str(), "A method allocates more than it did"},
  };
  std::vector<const gate::Finding*> findings;
  for (const auto* list : {&comparison.regressions, &comparison.notices}) {
    for (const gate::Finding& finding : *list) findings.push_back(&finding);
  }
  const auto result = [&](std::size_t index) {
    const gate::Finding& finding = *findings[index];
    const std::string cause = finding.cause.method ? "caused by " + cause_text(finding.cause) : "";
    return SarifResult{.rule = name_of(finding.change).str(),
                       .level = index < comparison.regressions.size() ? "error" : "note",
                       .message = message_of(finding),
                       .fingerprint = finding.fingerprint,
                       .method = finding.owner->name + "#" + finding.method->name,
                       .place = finding.place,
                       .explanation = explain(finding),
                       .cause = place_of(finding.cause),
                       .cause_text = cause,
                       .file = head_baseline};
  };
  write_sarif(out, rules, findings.size(), result, comparison.conditions.closed_world, sources,
              notifications_of(comparison));
}

}  // namespace jescape::report
