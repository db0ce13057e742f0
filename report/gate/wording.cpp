#include "report/gate/wording.h"

#include <fmt/core.h>

#include "classfile/names.h"
#include "report/forecast/wording.h"

namespace jescape::report {

namespace {

using analysis::Step;
using gate::ChangeKind;
using gate::Finding;

std::string without_package(llvm::StringRef name) { return name.substr(name.rfind('.') + 1).str(); }

std::string site_headline(const Finding& finding, const std::string& method) {
  const std::string object =
      finding.site ? site_label(*finding.site) : "the `" + without_package(finding.type) + "`";
  const std::string outcome = finding.site ? explain(*finding.site).outcome : "escapes";
  if (finding.change == ChangeKind::Promise) {
    return fmt::format("{} in `{}` is marked @NoEscape but {}", object, method,
                       finding.after == "unproven" ? "is not known to be made in this method" : outcome);
  }
  if (finding.after == name_of(analysis::Verdict::NoEscape)) {
    return fmt::format("{} in `{}` no longer escapes", object, method);
  }
  return fmt::format("{} in `{}` now {}", object, method, outcome);
}

PathLine line_at(classfile::Place place, Step::Kind kind, std::string text) {
  return {{.kind = kind, .place = place}, std::move(text)};
}

bool is_in_input(classfile::Place place) {
  return place.method && place.method->owner->origin == classfile::Origin::Input &&
         !place.method->bytecode.empty();
}

/// Frames of libraries and of the JDK are summed up on the call that enters them.
Explanation explain_allocation(const Finding& finding) {
  const alloc_model::Allocation& allocation = *finding.allocation;
  const std::string object = "`" + without_package(finding.type) + "`" +
                             (allocation.bytes ? " (" + count_of(*allocation.bytes, "byte") + ")" : "");
  Explanation explanation;
  const std::vector<classfile::Place> stack = allocation.stack.frames();
  for (std::size_t index = stack.size(); index-- > 0;) {
    const classfile::Place frame = stack[index];
    if (!is_in_input(frame)) continue;
    const bool is_last = llvm::none_of(llvm::ArrayRef(stack).take_front(index), is_in_input);
    const std::string call = index == 0 ? "" : "calls `" + member_label(*stack[index - 1].method) + "`";
    const std::string made = (index == 0 ? "allocates " : ", which allocates ") + object;
    explanation.path.push_back(
        line_at(frame, is_last ? Step::Kind::Allocated : Step::Kind::Passed, call + (is_last ? made : "")));
  }
  if (allocation.cause.obstacle == alloc_model::Obstacle::None) return explanation;
  const classfile::Place place = is_in_input(allocation.cause.place) || explanation.path.empty()
                                     ? allocation.cause.place
                                     : explanation.path.back().step.place;
  if (place.method)
    explanation.path.push_back(line_at(place, Step::Kind::Escaped, cause_text(allocation.cause)));
  explanation.hint = remedy_text(allocation.cause);
  return explanation;
}

}  // namespace

std::string method_label(const gate::ClassRecord& owner, const gate::MethodRecord& method) {
  const std::string type = without_package(owner.name);
  return method.name == "<init>" ? "new " + type : type + "." + method.name;
}

std::string location_of(const Finding& finding, source::Sources& sources) {
  return finding.place.method ? sources.location_of(finding.place)
                              : finding.owner->name + "#" + finding.method->name;
}

std::string headline_of(const Finding& finding) {
  const std::string method = method_label(*finding.owner, *finding.method);
  if (finding.is_about_site) return site_headline(finding, method);
  const std::string object = finding.type.empty() ? "" : " `" + without_package(finding.type) + "`";
  if (finding.change == ChangeKind::Promise) {
    const bool is_sure = finding.method->allocates == alloc_model::Allocates::Yes;
    return fmt::format("`{}` is marked @NoAllocation but {}{}", method,
                       is_sure ? "allocates" : "may allocate", object);
  }
  if (finding.change == ChangeKind::NewAllocation) {
    return fmt::format("`{}` may have no new allocation but gains {}", method,
                       object.empty() ? "one" : "one of" + object);
  }
  if (finding.method->allocates == alloc_model::Allocates::No)
    return fmt::format("`{}` no longer allocates", method);
  return fmt::format("`{}` now allocates{}", method, object);
}

std::string transition_of(const Finding& finding) {
  if (finding.change == ChangeKind::NewAllocation) {
    return fmt::format("{} -> {}", finding.base_method ? finding.base_method->allocation_count : 0,
                       count_of(finding.method->allocation_count, "allocation"));
  }
  std::string text = (finding.before.empty() ? "" : finding.before.str() + " -> ") + finding.after.str();
  if (finding.reason != analysis::Reason::None) text += "[" + name_of(finding.reason).str() + "]";
  if (!finding.is_about_site && finding.method->bytes_per_call.value_or(0) != 0) {
    text += ", " + count_of(*finding.method->bytes_per_call, "byte") + " a call";
  }
  return text;
}

Explanation explain(const Finding& finding) {
  if (finding.site) return explain(*finding.site);
  if (finding.allocation) return explain_allocation(finding);
  Explanation explanation;
  if (!finding.place.method) return explanation;
  if (finding.is_about_site) {
    explanation.path = {
        line_at(finding.place, Step::Kind::Stored, "the variable gets an object from elsewhere")};
    explanation.hint = "@NoEscape is proven for objects that the method makes, or gets fresh from a call";
  } else if (const alloc_model::Doubt& doubt = finding.method->live_forecast->doubt) {
    explanation.path = {line_at(is_in_input(doubt.place) ? doubt.place : finding.place, Step::Kind::Passed,
                                doubt_text(doubt))};
  }
  return explanation;
}

std::string cause_text(const gate::Cause& cause) {
  if (!cause.method) return "something other than a method's code: a library, a modifier or a new subclass";
  return (cause.is_new_method() ? "the new method `" : "the change to `") +
         method_label(*cause.owner, *cause.method) + "`";
}

classfile::Place place_of(const gate::Cause& cause) {
  return cause.place.method || !cause.method ? cause.place : classfile::Place{cause.method->live, 0};
}

std::string outcome_of(const gate::Comparison& comparison) {
  const std::size_t count = comparison.regressions.size();
  std::string text;
  if (!comparison.has_base) {
    text = count == 0 ? "no broken promise" : count_of(count, "broken promise");
  } else if (count == 0) {
    text = "no regression";
  } else {
    text = count_of(count, "regression") + " from " +
           count_of(gate::groups_of(comparison.regressions).size(), "cause");
  }
  if (!comparison.improvements.empty())
    text += ", " + count_of(comparison.improvements.size(), "improvement");
  if (!comparison.accepted.empty()) text += ", " + format_count(comparison.accepted.size()) + " accepted";
  if (!comparison.undecided.empty()) text += ", " + format_count(comparison.undecided.size()) + " undecided";
  if (!comparison.missing_classes.empty())
    text += ", " + count_of(comparison.missing_classes.size(), "class") + " missing";
  return text;
}

std::string missing_text(const gate::Comparison& comparison, std::size_t named_at_most,
                         llvm::function_ref<std::string(llvm::StringRef)> quote) {
  const llvm::ArrayRef<std::string> missing = comparison.missing_classes;
  if (missing.empty()) return "";
  std::string names;
  for (const std::string& name : missing.take_front(named_at_most))
    names += (names.empty() ? "" : ", ") + (quote ? quote(name) : name);
  if (missing.size() > named_at_most)
    names += " and " + format_count(missing.size() - named_at_most) + " more";
  return fmt::format("{} could not be judged in full without {}. Supply the libraries with `--classpath`.",
                     comparison.has_base ? "The changed code" : "The promises", names);
}

std::string scope_of(const gate::Comparison& comparison) {
  const std::string amount = comparison.has_base
                                 ? format_count(comparison.matched_method_count) + " of " +
                                       count_of(comparison.method_count, "method") + " in both versions"
                                 : count_of(comparison.promise_count, "promise") + " checked";
  return fmt::format("{}; {} world, JDK {}", amount, comparison.conditions.closed_world ? "closed" : "open",
                     comparison.conditions.jdk_feature);
}

}  // namespace jescape::report
