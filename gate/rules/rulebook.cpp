#include "gate/rules/rulebook.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "support/error.h"

namespace jescape::gate {

namespace {

/// A lambda also answers to the method that it is written in, since its own name does not last.
bool names_method(const MethodPattern& pattern, const ClassRecord& owner, const MethodRecord& method) {
  if (pattern.matches(owner.name, method.name, method.parameters)) return true;
  if (method.live && pattern.names_parameters() && pattern.matches(*method.live)) return true;
  if (!method.nest) return false;
  const llvm::StringRef home = method.nest->home, name = home.rsplit('(').first;
  return pattern.matches(owner.name, name, home.drop_front(name.size()));
}

bool names_method(const std::optional<Pattern>& pattern, const ClassRecord* owner,
                  const MethodRecord* method) {
  return !pattern || (method && names_method(MethodPattern(pattern->text), *owner, *method));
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
  for (const auto& [pattern, parsed] : llvm::zip(policy_.hot, hot_)) {
    const MethodPattern& wanted = parsed;
    const auto has_match = [&](const ClassRecord& type) {
      return llvm::any_of(type.methods,
                          [&](const MethodRecord& method) { return names_method(wanted, type, method); });
    };
    if (llvm::none_of(head.classes, has_match)) {
      faults.push_back(pattern.origin + ": the hot entry point `" + pattern.text +
                       "` matches no method with code in the input; the form is `com.acme.Codec#decode`");
    }
  }
  return faults.empty() ? llvm::Error::success() : make_error(llvm::join(faults, "\n"));
}

bool Rulebook::is_gated(const ClassRecord& owner) const {
  return policy_.packages.empty() || llvm::any_of(policy_.packages, [&](const Pattern& pattern) {
           return pattern.covers_package(owner.package());
         });
}

bool Rulebook::is_hot(const ClassRecord& owner, const MethodRecord& method) const {
  if (policy_.hot_level == Level::Off || method.name == "<clinit>") return false;
  return method.is_benchmark || llvm::any_of(hot_, [&](const MethodPattern& pattern) {
           return names_method(pattern, owner, method);
         });
}

Level Rulebook::level_of(const Finding& finding) const {
  const Level own =
      std::min(policy_.level_of(finding.change), finding.is_minor ? Level::Report : Level::Fail);
  return finding.hot ? std::max(own, policy_.hot_level) : own;
}

const Acceptance* Rulebook::accept(const Finding& finding) {
  return accept_for(finding, *finding.owner, *finding.method);
}

const Acceptance* Rulebook::accept_for(const Finding& finding, const ClassRecord& owner,
                                       const MethodRecord& method) {
  const Acceptance* first = nullptr;
  for (const auto [index, entry] : llvm::enumerate(policy_.accepted)) {
    const bool fits_change = entry.is_for_hot_paths ? finding.hot.has_value()
                                                    : entry.change.value_or(finding.change) == finding.change;
    // A promise is the word of its method's author, which the author of an edit elsewhere does not take back.
    const bool is_asked_for = finding.change != ChangeKind::Promise || entry.method || entry.change;
    if (!fits_change || !is_asked_for || (entry.type && !entry.type->matches(finding.type)) ||
        !names_method(entry.method, &owner, &method) ||
        !names_method(entry.cause, finding.cause.owner, finding.cause.method)) {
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
    warnings.push_back(entry.subject().origin + ": the accepted `" + entry.subject().text +
                       "` matches no finding; correct it, or remove it if its change is merged");
  }
  return warnings;
}

}  // namespace jescape::gate
