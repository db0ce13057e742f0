#include "gate/comparison.h"

#include <fmt/core.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "gate/recording/coverage.h"
#include "gate/rules/blame.h"
#include "gate/rules/cost_rules.h"
#include "gate/rules/missing_code.h"
#include "gate/rules/rulebook.h"
#include "gate/rules/unjudged.h"
#include "support/error_list.h"

namespace jescape::gate {

namespace {

bool is_same_object(const Finding& left, const Finding& right) {
  return left.method == right.method && left.place.method && left.place == right.place &&
         left.type == right.type;
}

bool meets_missing_class(const Finding& finding) {
  if (!finding.allocation) return finding.reason == analysis::Reason::MissingClass;
  // C2 cannot inline a call that leads nowhere.
  const alloc_model::Cause& cause = finding.allocation->cause;
  return cause.obstacle == alloc_model::Obstacle::NotInlinable && !cause.callee;
}

/// Whether the analysis stays within its limits, and tells apart the objects that a callee makes, turns on
/// details in which compilers differ.
bool is_lost_on_an_old_way(const Finding& finding) {
  using analysis::Reason;
  const Cause& cause = finding.cause;
  if (cause.evidence == Evidence::NewInstruction) return false;
  if (finding.reason == Reason::Budget || finding.reason == Reason::ManyCallees) return true;
  // A cause with no instruction is a callee that was opened to overriding, or a field that got another class.
  const bool blames_the_way = !cause.method || (cause.evidence == Evidence::Changed && cause.place.method);
  return finding.reason == Reason::UnknownCallee && finding.site &&
         finding.site->kind == analysis::SiteKind::Call && blames_the_way;
}

void mark_echoes(std::vector<Finding>& findings) {
  for (std::size_t index = 1; index < findings.size(); ++index) {
    findings[index].is_echo = is_same_object(findings[index - 1], findings[index]);
  }
}

/// Within a cause, the method that was edited comes first, then those with a site, then their callers.
void group_by_cause(std::vector<Finding>& findings) {
  llvm::MapVector<const MethodRecord*, std::vector<Finding>> groups;
  for (Finding& finding : findings) groups[finding.cause.method].push_back(std::move(finding));
  auto ordered = groups.takeVector();
  llvm::stable_sort(
      ordered, [](const auto& left, const auto& right) { return left.second.size() > right.second.size(); });
  findings.clear();
  for (auto& [cause, group] : ordered) {
    std::ranges::stable_sort(group, {}, [](const Finding& finding) {
      return std::tuple(finding.is_inherited, finding.allocation ? finding.allocation->stack.size() : 1,
                        finding.method != finding.cause.method);
    });
    llvm::append_range(findings, group);
  }
}

class Judge {
 public:
  Judge(const Snapshot* base, const Snapshot& head, const Policy& policy)
      : base_(base), head_(head), rulebook_(policy) {
    if (base) matching_.emplace(*base, head);
  }

  llvm::Expected<Comparison> run() {
    if (base_) {
      if (auto error = rulebook_.check_patterns(head_)) return error;
      if (auto error = check_same_coverage(*base_, head_)) return error;
      find_hot_entries();
      cost_rules_.emplace(*base_, head_, *matching_, llvm::to_vector(llvm::make_second_range(hot_entries_)));
      unjudged_.emplace(*base_, head_, *matching_, cost_rules_->head_book());
    }
    for (const ClassRecord& owner : head_.classes) {
      for (const MethodRecord& method : owner.methods) judge(owner, method);
      if (base_) llvm::append_range(done_.unjudged, unjudged_->inherited_by(owner));
    }
    if (auto error = check_something_was_judged()) return error;
    for (std::vector<Finding>* findings : {&done_.regressions, &done_.notices}) group_by_cause(*findings);
    for (std::vector<Finding>* findings : {&done_.regressions, &done_.notices, &done_.accepted})
      mark_echoes(*findings);
    std::ranges::stable_sort(done_.unjudged, {}, &Unjudged::reason);
    done_.changed_method_count =
        changed_.size() + std::ranges::count(done_.unjudged, Unjudged::Reason::Inherited, &Unjudged::reason);
    done_.hot_entry_count = hot_entries_.size();
    done_.has_base = base_ != nullptr;
    done_.conditions = head_.conditions;
    done_.promise_count = head_.live_promise_count;
    add_warnings();
    if (auto error = add_missing_code()) return error;
    return std::move(done_);
  }

 private:
  /// The tools that made the base, where they are not those of the head. Their answers differ too seldom to
  /// refuse the comparison.
  std::string other_tools() const {
    if (!base_) return "";
    const Conditions &made = base_->conditions, &wanted = head_.conditions;
    std::vector<std::string> tools;
    if (made.analysis != wanted.analysis)
      tools.push_back(fmt::format("jescape {}, not {}", made.analysis, wanted.analysis));
    if (made.jdk_version != wanted.jdk_version)
      tools.push_back(fmt::format("JDK {}, not {}", made.jdk_version, wanted.jdk_version));
    return llvm::join(tools, "; ");
  }

  void find_hot_entries() {
    for (const ClassRecord& owner : head_.classes) {
      for (const MethodRecord& method : owner.methods)
        if (rulebook_.is_hot(owner, method)) hot_entries_.emplace_back(&owner, &method);
    }
    // A new entry point has no cost to compare with.
    llvm::erase_if(hot_entries_, [&](const auto& entry) { return !matching_->base_of(*entry.second); });
    has_gated_method_ = !hot_entries_.empty();
  }

  void note_change(const Subject& subject) {
    if (subject.base && subject.base->body == subject.method.body) return;
    changed_.push_back(&subject.method);
    if (const auto unjudged = base_ ? unjudged_->of(subject) : std::nullopt)
      done_.unjudged.push_back(*unjudged);
  }

  void judge(const ClassRecord& owner, const MethodRecord& method) {
    const Subject subject{owner, method, matching_ ? matching_->base_of(method) : nullptr};
    const bool is_gated = subject.base && (rulebook_.is_gated(owner) || rulebook_.is_hot(owner, method));
    ++done_.method_count;
    if (subject.base) ++done_.matched_method_count;
    has_gated_method_ |= is_gated;
    note_change(subject);
    MethodFindings found = findings_in(subject, matching_ ? &*matching_ : nullptr, is_gated);
    if (subject.base) cost_rules_->add_findings(subject, is_gated, found);
    found.put_in_order();
    for (Finding& finding : found.better)
      done_.improvements.emplace_back(std::move(finding)).is_improvement = true;
    llvm::append_range(done_.undecided, found.undecided);
    for (const auto [index, finding] : llvm::enumerate(found.worse)) {
      finding.fingerprint = mix(finding.fingerprint, occurrences_[finding.fingerprint]++);
      // Format 1 does not tell what C2 had made of a site.
      if (base_ && !base_->has_costs && finding.is_about_site) finding.is_minor = false;
      if (base_ && !blame_) blame_.emplace(head_, *matching_);
      const bool is_echo = index != 0 && is_same_object(found.worse[index - 1], finding);
      if (base_) finding.cause = is_echo ? found.worse[index - 1].cause : blame_->cause_of(finding);
      // A notice adds nothing to a failure of the same object.
      if (!is_echo || rulebook_.level_of(finding) >= rulebook_.level_of(found.worse[index - 1]))
        file(finding);
    }
  }

  /// Why the change says nothing about the code; empty if it does. A promise is broken all the same.
  std::string doubt_about(const Finding& finding) const {
    if (finding.change == ChangeKind::Promise) return "";
    if (is_lost_on_an_old_way(finding)) {
      return "the analysis reached one of its limits, on a way that the object took before too";
    }
    if (finding.cause.method || !head_.live) return "";
    if (meets_missing_class(finding)) {
      return "no code on its way changed, but a class is missing that the base had; see --classpath";
    }
    if (other_tools().empty()) return "";
    return "no code on its way changed, but the JDK's update or jescape's version did; renew the baseline";
  }

  /// An acceptance that names an entry point leaves the finding to the others that it adds to.
  const Acceptance* accept(Finding& finding) {
    if (const Acceptance* own = rulebook_.accept(finding)) return own;
    const Acceptance* accepted =
        finding.hot ? rulebook_.accept_for(finding, *finding.hot->owner, *finding.hot->method) : nullptr;
    if (!accepted) return nullptr;
    std::vector<const MethodRecord*> others;
    for (const auto& [owner, entry] : hot_entries_)
      if (!rulebook_.accept_for(finding, *owner, *entry)) others.push_back(entry);
    std::optional<HotEntry> other = cost_rules_->hot_entry_among(*finding.method, others);
    if (!other) return accepted;
    finding.hot = std::move(other);
    return nullptr;
  }

  void file(Finding finding) {
    const Level level = rulebook_.level_of(finding);
    if (level == Level::Off) return;
    if (const Acceptance* acceptance = accept(finding)) {
      finding.note = acceptance->reason;
      done_.accepted.push_back(std::move(finding));
    } else if (std::string doubt = doubt_about(finding); !doubt.empty()) {
      finding.note = std::move(doubt);
      done_.undecided.push_back(std::move(finding));
    } else {
      (level == Level::Fail ? done_.regressions : done_.notices).push_back(std::move(finding));
    }
  }

  void add_warnings() {
    done_.warnings = head_.live_warnings;
    llvm::append_range(done_.warnings, rulebook_.unused_acceptances(base_ != nullptr));
    if (const std::string tools = other_tools(); !tools.empty()) {
      done_.warnings.push_back("the base was analysed with " + tools +
                               "; renew the baseline with `jescape baseline`");
    }
    if (base_ && !(base_->has_costs && head_.has_costs)) {
      done_.warnings.emplace_back(
          "a baseline of format 1 does not tell what each method allocates, so much of what adds to that is "
          "missed; renew it with `jescape baseline`");
    }
  }

  llvm::Error check_something_was_judged() const {
    if (!base_ && head_.live && head_.live_promise_count == 0) {
      return make_error("nothing was checked: the input has no @NoEscape or @NoAllocation",
                        head_.live_warnings,
                        "They need the retention CLASS or RUNTIME, and @NoEscape the target TYPE_USE.");
    }
    if (base_ && done_.matched_method_count == 0)
      return make_error("nothing was compared: the base and the head have no method in common");
    if (base_ && !has_gated_method_)
      return make_error(
          "nothing was compared: the base has none of the head's methods in the `packages` of [gate]");
    return llvm::Error::success();
  }

  llvm::Error add_missing_code() {
    MissingCode missing(head_, changed_, base_, matching_ ? &*matching_ : nullptr);
    if (!missing.in_jdk.empty()) {
      return make_error("the changed code needs what JDK " + llvm::Twine(head_.conditions.jdk_feature) +
                            " does not have, so it cannot be judged",
                        missing.in_jdk.getArrayRef(),
                        "Give the JDK that it was compiled against with --jdk.");
    }
    done_.missing_classes = missing.classes.takeVector();
    for (const std::string& member : missing.members) {
      done_.warnings.push_back(member +
                               " is used and does not exist, which may hide a regression; the class is not "
                               "the version that its users were compiled against");
    }
    return llvm::Error::success();
  }

  const Snapshot* base_;
  const Snapshot& head_;
  Rulebook rulebook_;
  std::optional<Matching> matching_;
  std::optional<Blame> blame_;
  std::optional<CostRules> cost_rules_;
  std::optional<UnjudgedFinder> unjudged_;
  std::vector<std::pair<const ClassRecord*, const MethodRecord*>> hot_entries_;
  std::map<Hash, unsigned> occurrences_;
  std::vector<const MethodRecord*> changed_;
  bool has_gated_method_ = false;
  Comparison done_;
};

}  // namespace

std::vector<llvm::ArrayRef<Finding>> groups_of(llvm::ArrayRef<Finding> findings) {
  std::vector<llvm::ArrayRef<Finding>> groups;
  while (!findings.empty()) {
    const MethodRecord* cause = findings.front().cause.method;
    groups.push_back(
        findings.take_while([&](const Finding& finding) { return finding.cause.method == cause; }));
    findings = findings.drop_front(groups.back().size());
  }
  return groups;
}

std::string mismatch(const Conditions& made, const Conditions& wanted) {
  const auto flags = [](const Conditions& conditions) {
    return conditions.jvm.empty() ? "default JVM flags" : "--jvm \"" + conditions.jvm + "\"";
  };
  std::vector<std::string> differences;
  if (made.jdk_feature != wanted.jdk_feature) {
    differences.push_back(fmt::format("JDK {}, not {}", made.jdk_feature, wanted.jdk_feature));
  }
  if (made.closed_world != wanted.closed_world) {
    differences.emplace_back(made.closed_world ? "the closed world, not the open one"
                                               : "the open world, not the closed one");
  }
  if (made.jvm != wanted.jvm) differences.push_back(flags(made) + ", not " + flags(wanted));
  return llvm::join(differences, "; ");
}

llvm::Expected<Comparison> compare(const Snapshot& base, const Snapshot& head, const Policy& policy) {
  if (const std::string difference = mismatch(base.conditions, head.conditions); !difference.empty()) {
    return make_error("the base was analysed with " + difference);
  }
  return Judge(&base, head, policy).run();
}

llvm::Expected<Comparison> check_promises(const Snapshot& head, const Policy& policy) {
  return Judge(nullptr, head, policy).run();
}

}  // namespace jescape::gate
