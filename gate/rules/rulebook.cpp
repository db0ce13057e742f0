#include "gate/rules/rulebook.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "support/error.h"

namespace jescape::gate {

namespace {

/// A lambda also answers to the method that it is written in, since its own name does not last.
bool names_method(const Pattern& pattern, const ClassRecord& owner, const MethodRecord& method) {
  const auto matches = [&](llvm::StringRef name) { return pattern.matches(owner.name + "#" + name.str()); };
  return matches(method.name) || matches(method.key()) ||
         (method.nest &&
          (matches(method.nest->home) || matches(llvm::StringRef(method.nest->home).rsplit('(').first)));
}

}  // namespace

llvm::Error Rulebook::check_patterns(const Snapshot& head) const {
  std::vector<std::string> faults;
  for (const Pattern& pattern : policy_.packages) {
    if (llvm::none_of(head.classes,
                      [&](const ClassRecord& type) { return pattern.covers_package(type.package()); })) {
      faults.push_back(pattern.origin + ": `" + pattern.text +
                       "` in `packages` matches no package of the input");
    }
  }
  for (const Pattern& pattern : policy_.hot) {
    const auto has_match = [&](const ClassRecord& type) {
      return llvm::any_of(type.methods,
                          [&](const MethodRecord& method) { return names_method(pattern, type, method); });
    };
    if (llvm::none_of(head.classes, has_match)) {
      faults.push_back(
          pattern.origin + ": `" + pattern.text +
          "` in `no_new_allocation` matches no method of the input; the form is `com.acme.Codec#decode`");
    }
  }
  return faults.empty() ? llvm::Error::success() : make_error(llvm::join(faults, "\n"));
}

MethodRules Rulebook::rules_for(const ClassRecord& owner, const MethodRecord& method) const {
  const bool is_strict =
      llvm::any_of(policy_.hot, [&](const Pattern& pattern) { return names_method(pattern, owner, method); });
  const bool is_covered = llvm::any_of(
      policy_.packages, [&](const Pattern& pattern) { return pattern.covers_package(owner.package()); });
  return {.is_gated = policy_.packages.empty() || is_covered || is_strict, .no_new_allocation = is_strict};
}

const Acceptance* Rulebook::accept(const Finding& finding) {
  const Acceptance* first = nullptr;
  for (const auto [index, entry] : llvm::enumerate(policy_.accepted)) {
    if (entry.change.value_or(finding.change) != finding.change) continue;
    if ((entry.type && !entry.type->matches(finding.type)) ||
        !names_method(entry.method, *finding.owner, *finding.method)) {
      continue;
    }
    is_used_[index] = true;
    if (!first) first = &entry;
  }
  return first;
}

std::vector<std::string> Rulebook::unused_acceptances(bool has_base) const {
  std::vector<std::string> warnings;
  for (const auto [index, entry] : llvm::enumerate(policy_.accepted)) {
    if (is_used_[index] || (!has_base && entry.change != ChangeKind::Promise)) continue;
    warnings.push_back(entry.method.origin + ": the accepted `" + entry.method.text +
                       "` matches no finding; correct it, or remove it if its change is merged");
  }
  return warnings;
}

}  // namespace jescape::gate
