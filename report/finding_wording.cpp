#include "report/finding_wording.h"

#include <fmt/core.h>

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

std::string subject_text(const Finding& finding) {
  return fmt::format("{} in {}`{}`", object_text(finding), finding.site->loop_depth > 0 ? "a loop in " : "",
                     member_label(*finding.site->place.method));
}

std::string fate_with_cause(const Finding& finding) {
  const std::string obstacle = obstacle_text(finding);
  return fate_text(finding.fate->fate).str() + (obstacle.empty() ? "" : ": " + obstacle);
}

std::string help_text(const Finding& finding, const Explanation& explanation) {
  const analysis::Site& site = *finding.site;
  if (finding.fate->fate != Fate::CouldBeOnStack) return explanation.hint;
  return remedy_text(finding.fate->cause, site.type,
                     site.kind == analysis::SiteKind::Array ? site.place : classfile::Place());
}

Story story_of(const Finding& finding, Frames frames) {
  const analysis::Site& site = *finding.site;
  const Explanation explanation = explain(site, frames);
  Story story{subject_text(finding) + " " + explanation.outcome,
              explanation.path,
              {{"note", extent_text(site)},
               {"note", captured_text(site)},
               {"fate", fate_with_cause(finding)},
               {"help", help_text(finding, explanation)}}};
  if (story.path.empty()) story.path.push_back({{.place = site.place}, "dead when the method returns"});
  return story;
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
