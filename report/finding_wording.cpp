#include "report/finding_wording.h"

#include "report/forecast/wording.h"
#include "report/wording.h"

namespace jescape::report {

using alloc_model::Fate;

llvm::StringRef name_of(classfile::World world) {
  return world == classfile::World::Open ? "open" : "closed";
}

std::string assumptions_text(const Findings& findings) {
  return name_of(findings.world).str() + " world, JDK " + findings.jdk_version;
}

std::string object_text(const Finding& finding) {
  const std::string label = site_label(*finding.site);
  return finding.bytes ? label + " (" + format_bytes(static_cast<double>(*finding.bytes)) + ")" : label;
}

std::string obstacle_text(const Finding& finding) {
  return finding.fate->fate == Fate::CouldBeOnStack ? cause_text(finding.fate->cause) : "";
}

std::string help_text(const Finding& finding, const Explanation& explanation) {
  const analysis::Site& site = *finding.site;
  if (finding.fate->fate != Fate::CouldBeOnStack) return explanation.hint;
  return remedy_text(finding.fate->cause, site.type,
                     site.kind == analysis::SiteKind::Array ? site.place : classfile::Place());
}

std::string lock_text(const LockFinding& finding) {
  const bool elided = finding.elided.value_or(false);
  if (!finding.lock->elidable)
    return elided ? "lock (not proven elidable; C2 elides it)" : "lock (not elidable)";
  return elided ? "lock (elidable; C2 elides it)" : "lock (elidable; C2 keeps it)";
}

Span verdict_span(const analysis::Site& site) {
  return {verdict_label(site.verdict, site.reason), style_of(site.verdict)};
}

}  // namespace jescape::report
