#include "report/sarif.h"

#include <fmt/core.h>

#include <unordered_map>

#include "classfile/names.h"
#include "gate/matching/tokens.h"
#include "support/parallel.h"

namespace jescape::report {

namespace {

using analysis::Reason;

std::string rule_of(Reason reason) { return reason == Reason::None ? "no-escape" : name_of(reason).str(); }

gate::Hash identity_of(const analysis::Site& site) {
  const classfile::Method& method = *site.place.method;
  auto identity = static_cast<gate::Hash>(site.kind);
  const std::string type = classfile::java_name(*site.type);
  for (const llvm::StringRef part :
       {method.owner->name, method.name, method.descriptor, llvm::StringRef(type)}) {
    identity = gate::mix(identity, gate::hash_name(part));
  }
  return gate::mix(identity, static_cast<gate::Hash>(site.reason));
}

}  // namespace

void write_sites_sarif(llvm::raw_ostream& out, llvm::ArrayRef<const analysis::Site*> sites, bool closed_world,
                       source::Sources& sources) {
  std::vector<SarifRule> rules;
  for (unsigned code = 0; code <= static_cast<unsigned>(Reason::Budget); ++code) {
    const auto reason = static_cast<Reason>(code);
    rules.push_back({rule_of(reason), (reason == Reason::None ? "The object " : "The object is ") +
                                          reason_text(reason).str()});
  }
  std::vector<gate::Hash> fingerprints(sites.size());
  parallel_for(sites.size(), [&](std::size_t index) { fingerprints[index] = identity_of(*sites[index]); });
  std::unordered_map<gate::Hash, unsigned> occurrences;
  for (gate::Hash& identity : fingerprints) identity = gate::mix(identity, occurrences[identity]++);
  const auto result = [&](std::size_t index) {
    const analysis::Site& site = *sites[index];
    Explanation explanation = explain(site);
    return SarifResult{
        .rule = rule_of(site.reason),
        .level = site.verdict == analysis::Verdict::NoEscape ? "none" : "note",
        .message = fmt::format("{}: {} in `{}` {}", name_of(site.verdict).str(), site_label(site),
                               member_label(*site.place.method), explanation.outcome),
        .fingerprint = fingerprints[index],
        .method = classfile::qualified_name(*site.place.method),
        .place = site.place,
        .explanation = std::move(explanation)};
  };
  write_sarif(out, rules, sites.size(), result, closed_world, sources);
}

}  // namespace jescape::report
