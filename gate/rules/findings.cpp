#include "gate/rules/findings.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "classfile/attributes.h"
#include "classfile/names.h"

namespace jescape::gate {

namespace {

using alloc_model::Allocates;
using analysis::Verdict;

class Finder {
 public:
  Finder(const Subject& subject, const Matching* matching) : subject_(subject), method_(subject.method) {
    if (subject.base && !method_.sites.empty()) base_sites_ = matching->base_sites(subject.owner, method_);
  }

  MethodFindings find(bool is_gated) {
    add_promises();
    if (is_gated) add_sites();
    return std::move(found_);
  }

 private:
  Finding about_site(const SiteRecord& before, const SiteRecord& site) const {
    Finding finding = subject_.finding(ChangeKind::Escapes, mix(hash_name(site.type), site.shape.arguments));
    finding.is_about_site = true;
    finding.before = name_of(before.verdict);
    finding.after = name_of(site.verdict);
    finding.reason = site.reason;
    finding.type = site.type;
    finding.site = site.live;
    if (site.live) finding.place = site.live->place;
    return finding;
  }

  void add_promises() {
    for (const BrokenPromise& promise : method_.broken_promises) {
      Finding& finding =
          found_.worse.emplace_back(subject_.finding(ChangeKind::Promise, hash_name(promise.type)));
      finding.is_about_site = true;
      finding.after = promise.verdict ? name_of(*promise.verdict) : "unproven";
      finding.type = promise.type;
      finding.place = promise.live_place;
      finding.site = promise.live;
      if (!promise.live) continue;
      finding.reason = promise.live->reason;
      for (const auto& [site, before] : llvm::zip(method_.sites, base_sites_)) {
        if (before && site.live == promise.live) finding.before = name_of(before->verdict);
      }
    }
    if (method_.promises_no_allocation && method_.allocates != Allocates::No) {
      found_.worse.push_back(
          subject_.finding(ChangeKind::Promise, method_.live ? method_.live_forecast->culprit() : nullptr));
    }
  }

  void add_sites() {
    for (const auto& [site, before] : llvm::zip(method_.sites, base_sites_)) {
      if (!before) continue;
      if (before->verdict == Verdict::NoEscape && site.escapes())
        found_.worse.emplace_back(about_site(*before, site)).is_minor = !before->pays_off;
      if (before->escapes() && site.verdict == Verdict::NoEscape)
        found_.better.push_back(about_site(*before, site));
    }
  }

  const Subject& subject_;
  const MethodRecord& method_;
  /// Parallel to the method's sites; empty without a base.
  std::vector<const SiteRecord*> base_sites_;
  MethodFindings found_;
};

}  // namespace

Finding Subject::finding(ChangeKind change, Hash identity) const {
  Finding finding;
  finding.change = change;
  finding.owner = &owner;
  finding.method = &method;
  finding.base_method = base;
  const Hash name = method.nest ? hash_text(method.nest->home) : hash_text(method.key());
  finding.fingerprint = mix(mix(hash_name(owner.name), name), mix(static_cast<Hash>(change), identity));
  return finding;
}

Finding Subject::finding(ChangeKind change, const alloc_model::Allocation* allocation) const {
  Finding found = finding(change, Hash{0});
  if (base) {
    found.before = name_of(base->allocates);
    found.bytes.before = base->bytes_per_call;
  }
  found.after = name_of(method.allocates);
  found.bytes.after = method.bytes_per_call;
  found.allocation = allocation;
  if (allocation && allocation->type) found.type = classfile::java_name(*allocation->type);
  if (!method.live) return found;
  const classfile::Place doubt = method.live_forecast->doubt.place;
  found.place = doubt.method == method.live ? doubt : classfile::Place{method.live, 0};
  if (allocation) found.place = allocation->stack.outermost();
  return found;
}

void MethodFindings::put_in_order() {
  for (std::vector<Finding>* findings : {&worse, &better, &undecided}) {
    std::ranges::stable_sort(*findings, {}, [](const Finding& finding) { return finding.place.bci; });
    // A compiler copies a `finally` block to each way out of its `try`.
    std::set<std::pair<std::uint32_t, Hash>> seen;
    llvm::erase_if(*findings, [&](const Finding& finding) {
      const auto line = finding.place.method ? classfile::line_of(finding.place) : std::nullopt;
      return !seen.emplace(line.value_or(0), finding.fingerprint).second;
    });
  }
}

MethodFindings findings_in(const Subject& subject, const Matching* matching, bool is_gated) {
  return Finder(subject, matching).find(is_gated);
}

}  // namespace jescape::gate
