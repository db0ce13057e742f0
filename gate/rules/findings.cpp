#include "gate/rules/findings.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "classfile/attributes.h"
#include "classfile/names.h"

namespace jescape::gate {

namespace {

using alloc_model::Allocates;
using alloc_model::Allocation;
using analysis::Verdict;

class Finder {
 public:
  Finder(const ClassRecord& owner, const MethodRecord& method, const Matching* matching)
      : owner_(owner), method_(method), base_(matching ? matching->base_of(method) : nullptr) {
    if (base_ && !method.sites.empty()) base_sites_ = matching->base_sites(owner, method);
  }

  MethodFindings find(MethodRules rules) {
    add_promises();
    if (base_ && rules.is_gated) {
      add_sites();
      add_forecast();
    }
    if (rules.no_new_allocation) add_new_allocation();
    for (std::vector<Finding>* findings : {&found_.worse, &found_.better}) put_in_order(*findings);
    return std::move(found_);
  }

 private:
  Finding about(ChangeKind change, Hash identity) const {
    Finding finding;
    finding.change = change;
    finding.owner = &owner_;
    finding.method = &method_;
    finding.base_method = base_;
    const Hash name = method_.nest ? hash_text(method_.nest->home) : hash_text(method_.key());
    finding.fingerprint = mix(mix(hash_name(owner_.name), name), mix(static_cast<Hash>(change), identity));
    return finding;
  }

  Finding about_site(const SiteRecord& before, const SiteRecord& site) const {
    Finding finding = about(ChangeKind::Escapes, mix(hash_name(site.type), site.shape.arguments));
    finding.is_about_site = true;
    finding.before = name_of(before.verdict);
    finding.after = name_of(site.verdict);
    finding.reason = site.reason;
    finding.type = site.type;
    finding.site = site.live;
    if (site.live) finding.place = site.live->place;
    return finding;
  }

  Finding about_method(ChangeKind change, const Allocation* allocation) const {
    Finding finding = about(change, 0);
    if (base_) finding.before = name_of(base_->allocates);
    finding.after = name_of(method_.allocates);
    finding.allocation = allocation;
    if (allocation && allocation->type) finding.type = classfile::java_name(*allocation->type);
    if (!method_.live) return finding;
    const classfile::Place doubt = method_.live_forecast->doubt.place;
    finding.place = doubt.method == method_.live ? doubt : classfile::Place{method_.live, 0};
    if (allocation) finding.place = allocation->stack.outermost();
    return finding;
  }

  const Allocation* culprit() const { return method_.live ? method_.live_forecast->culprit() : nullptr; }

  void add_promises() {
    for (const BrokenPromise& promise : method_.broken_promises) {
      Finding& finding = found_.worse.emplace_back(about(ChangeKind::Promise, hash_name(promise.type)));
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
      found_.worse.push_back(about_method(ChangeKind::Promise, culprit()));
    }
  }

  void add_sites() {
    for (const auto& [site, before] : llvm::zip(method_.sites, base_sites_)) {
      if (!before) continue;
      if (before->verdict == Verdict::NoEscape && site.escapes())
        found_.worse.push_back(about_site(*before, site));
      if (before->escapes() && site.verdict == Verdict::NoEscape)
        found_.better.push_back(about_site(*before, site));
    }
  }

  void add_forecast() {
    if (method_.is_initializer()) return;
    if (base_->allocates == Allocates::No && method_.allocates == Allocates::Yes) {
      found_.worse.push_back(about_method(ChangeKind::Allocates, culprit()));
    } else if (base_->allocates == Allocates::Yes && method_.allocates == Allocates::No) {
      found_.better.push_back(about_method(ChangeKind::Allocates, nullptr));
    }
  }

  /// The allocation of a type that is new, else one on a line with a new site, else the last.
  const Allocation* newest_allocation() const {
    if (!method_.live) return nullptr;
    const Allocation* newest = nullptr;
    for (const Allocation& allocation : method_.live_forecast->allocations) {
      if (!allocation.costs_heap()) continue;
      if (!base_ || !base_->allocated_types.may_contain(type_token(allocation))) return &allocation;
      if (!newest || !is_new_site(newest->stack.outermost())) newest = &allocation;
    }
    return newest;
  }

  bool is_new_site(classfile::Place place) const {
    return llvm::any_of(llvm::zip(method_.sites, base_sites_), [&](const auto& pair) {
      return std::get<0>(pair).live->place == place && !std::get<1>(pair);
    });
  }

  void add_new_allocation() {
    const bool is_told =
        llvm::any_of(found_.worse, [](const Finding& finding) { return !finding.is_about_site; });
    const MethodRecord nothing;
    const MethodRecord& before = base_ ? *base_ : nothing;
    const bool has_new_type = llvm::any_of(method_.allocated_types.tokens(), [&](Token type) {
      return !before.allocated_types.may_contain(type);
    });
    if (!is_told && (has_new_type || method_.allocation_count > before.allocation_count)) {
      found_.worse.push_back(about_method(ChangeKind::NewAllocation, newest_allocation()));
    }
  }

  static void put_in_order(std::vector<Finding>& findings) {
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.place.bci; });
    // A compiler copies a `finally` block to each way out of its `try`.
    std::set<std::pair<std::uint32_t, Hash>> seen;
    llvm::erase_if(findings, [&](const Finding& finding) {
      const auto line = finding.place.method ? classfile::line_of(finding.place) : std::nullopt;
      return !seen.emplace(line.value_or(0), finding.fingerprint).second;
    });
  }

  const ClassRecord& owner_;
  const MethodRecord& method_;
  const MethodRecord* base_;
  /// Parallel to the method's sites; empty without a base.
  std::vector<const SiteRecord*> base_sites_;
  MethodFindings found_;
};

}  // namespace

MethodFindings findings_in(const ClassRecord& owner, const MethodRecord& method, const Matching* matching,
                           MethodRules rules) {
  return Finder(owner, method, matching).find(rules);
}

}  // namespace jescape::gate
