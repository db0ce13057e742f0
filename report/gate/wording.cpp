#include "report/gate/wording.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <array>
#include <cmath>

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
  llvm::StringRef rest = outcome;
  const char* now = rest.consume_front("is ") ? "is now" : "now";
  return fmt::format("{} in `{}` {} {}", object, method, now, rest.str());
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
  std::vector<classfile::Place> stack = allocation.stack.frames();
  if (finding.hot) llvm::append_range(stack, llvm::reverse(finding.hot->calls));
  for (std::size_t index = stack.size(); index-- > 0;) {
    const classfile::Place frame = stack[index];
    if (!is_in_input(frame)) continue;
    const bool is_last = llvm::none_of(llvm::ArrayRef(stack).take_front(index), is_in_input);
    const std::string call = index == 0 ? "" : "calls `" + member_label(*stack[index - 1].method) + "`";
    const std::string made = (index == 0 ? "allocates " : ", which allocates ") + object;
    explanation.path.push_back(
        line_at(frame, is_last ? Step::Kind::Allocated : Step::Kind::Passed, call + (is_last ? made : "")));
  }
  if (allocation.doubt.certainty != alloc_model::Certainty::Known && !explanation.path.empty())
    explanation.path.back().text += "; " + doubt_text(allocation.doubt);
  if (allocation.cause.obstacle == alloc_model::Obstacle::None) return explanation;
  const classfile::Place place = is_in_input(allocation.cause.place) || explanation.path.empty()
                                     ? allocation.cause.place
                                     : explanation.path.back().step.place;
  if (place.method)
    explanation.path.push_back(line_at(place, Step::Kind::Escaped, cause_text(allocation.cause)));
  explanation.hint = remedy_text(allocation.cause, allocation.type, allocation.stack.innermost());
  return explanation;
}

/// An estimate has no more than two digits that mean something.
std::string amount_of(std::uint64_t bytes, bool is_estimate) {
  if (!is_estimate || bytes < 1000) return format_count(bytes);
  const double unit = std::pow(10, std::floor(std::log10(bytes)) - 1);
  return format_count(static_cast<std::uint64_t>(std::round(static_cast<double>(bytes) / unit) * unit));
}

std::string bytes_text(const gate::Bytes& bytes) {
  const char* about = bytes.is_estimate ? "about " : "";
  const auto amount = [&](std::uint64_t count) { return amount_of(count, bytes.is_estimate); };
  if (bytes.before && bytes.after && amount(*bytes.before) != amount(*bytes.after))
    return fmt::format("{}{} -> {} bytes a call", about, amount(*bytes.before), amount(*bytes.after));
  if (bytes.added.value_or(0) == 0) return "";
  return fmt::format("{}{} bytes a call {}", about, amount(std::abs(*bytes.added)),
                     *bytes.added > 0 ? "more" : "less");
}

/// "`String` through `String.split`", "`Key` in a loop".
std::string gain_text(const Finding& finding) {
  if (finding.type.empty()) return "";
  std::string text = "`" + without_package(finding.type) + "`";
  if (!finding.allocation) return text;
  const std::vector<classfile::Place> stack = finding.allocation->stack.frames();
  if (stack.size() > 1) text += " through `" + member_label(*stack[stack.size() - 2].method) + "`";
  if (stack.size() == 1 && finding.allocation->kind == analysis::SiteKind::Concat)
    text += " for a concatenation";
  return finding.is_in_loop ? text + " in a loop" : text;
}

/// JSON's strings are TOML's too.
std::string toml_line(llvm::StringRef key, llvm::StringRef text) {
  std::string line = key.str() + " = ";
  llvm::raw_string_ostream(line) << llvm::json::Value(printable(text)) << '\n';
  return line;
}

/// A lambda's own name does not last.
std::string pattern_for(const gate::ClassRecord& owner, const gate::MethodRecord& method) {
  return owner.name + "#" +
         (method.nest ? llvm::StringRef(method.nest->home).rsplit('(').first.str() : method.name);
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
  const bool starts = finding.change == ChangeKind::Allocates;
  if (finding.is_improvement)
    return fmt::format("`{}` {}", method, starts ? "no longer allocates" : "allocates less");
  const std::string gain = gain_text(finding);
  if (starts) return fmt::format("`{}` now allocates{}{}", method, gain.empty() ? "" : " ", gain);
  return fmt::format("`{}` {} more{}{}", method, finding.is_doubtful ? "may allocate" : "allocates",
                     gain.empty() ? "" : ": ", gain);
}

std::string transition_of(const Finding& finding) {
  if (std::string bytes = bytes_text(finding.bytes); finding.change != ChangeKind::Promise && !bytes.empty())
    return bytes;
  std::string text = (finding.before.empty() ? "" : finding.before.str() + " -> ") + finding.after.str();
  if (finding.reason != analysis::Reason::None) text += "[" + name_of(finding.reason).str() + "]";
  if (finding.bytes.after.value_or(0) != 0) text += ", " + count_of(*finding.bytes.after, "byte") + " a call";
  return text;
}

std::string hot_text(const Finding& finding) {
  if (!finding.hot) return "";
  const std::string entry = "`" + method_label(*finding.hot->owner, *finding.hot->method) + "`";
  if (finding.hot->method == finding.method) return entry + " is a hot entry point";
  const std::string bytes = bytes_text(finding.hot->bytes);
  return "this adds to the hot path of " + entry + (bytes.empty() ? "" : " (" + bytes + ")");
}

Explanation explain(const Finding& finding) {
  if (finding.site) return explain(*finding.site);
  if (finding.allocation) return explain_allocation(finding);
  Explanation explanation;
  if (!finding.place.method || finding.is_improvement) return explanation;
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

std::string message_of(const Finding& finding) {
  const std::string hot = hot_text(finding);
  return headline_of(finding) + " (" + transition_of(finding) + ")" +
         (finding.cause.method ? ", caused by " + cause_text(finding.cause) : "") +
         (hot.empty() ? "" : "; " + hot);
}

classfile::Place place_of(const gate::Cause& cause) {
  return cause.place.method || !cause.method ? cause.place : classfile::Place{cause.method->live, 0};
}

std::string acceptance_of(llvm::ArrayRef<Finding> group) {
  constexpr std::size_t most_entries = 3;
  llvm::SmallVector<std::string> entries;
  for (const Finding& finding : group) {
    const gate::Cause& cause = finding.cause;
    const std::string keys = cause.method && finding.change != ChangeKind::Promise
                                 ? toml_line("cause", pattern_for(*cause.owner, *cause.method))
                                 : toml_line("method", pattern_for(*finding.owner, *finding.method)) +
                                       toml_line("change", name_of(finding.change));
    const std::string entry = "[[gate.accept]]\n" + keys + "reason = \"\"  # why it is worth its cost\n";
    if (entries.size() < most_entries && !llvm::is_contained(entries, entry)) entries.push_back(entry);
  }
  return llvm::join(entries, "");
}

llvm::StringRef name_of(gate::Unjudged::Reason reason) {
  constexpr std::array names{"too-complex", "unknown-code", "inherited", "no-costs", "new"};
  return names[static_cast<std::size_t>(reason)];
}

std::string unjudged_text(const gate::Unjudged& method) {
  constexpr std::array reasons{
      "the forecast gave up on it", "",
      "it was deleted, and the method that its class now inherits is not compared with it",
      "the baseline does not tell what it allocated", "it is new, and no older method is seen to call it"};
  return "`" + method_label(*method.owner, *method.method) +
         "`: " + (method.doubt ? doubt_text(method.doubt) : reasons[static_cast<std::size_t>(method.reason)]);
}

std::string unjudged_summary(const gate::Comparison& comparison) {
  constexpr std::array phrases{"too intricate for the forecast",
                               "with a new call of code that is not in sight",
                               "deleted, where an inherited method takes over",
                               "for which the baseline has no costs", "new, with no older cost to compare"};
  llvm::SmallVector<std::string> parts;
  for (const auto [index, phrase] : llvm::enumerate(phrases)) {
    const auto count = std::ranges::count(comparison.unjudged, static_cast<gate::Unjudged::Reason>(index),
                                          &gate::Unjudged::reason);
    if (count > 0) parts.push_back(format_count(count) + " " + phrase);
  }
  if (parts.empty()) return "";
  return fmt::format("{} of {} could not be judged in full: {}", format_count(comparison.unjudged.size()),
                     count_of(comparison.changed_method_count, "changed method"), llvm::join(parts, "; "));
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
  if (!comparison.notices.empty()) text += ", " + count_of(comparison.notices.size(), "notice");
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
  const std::string hot =
      comparison.hot_entry_count == 0 ? "" : ", " + count_of(comparison.hot_entry_count, "hot entry point");
  return fmt::format("{}{}; {} world, JDK {}", amount, hot,
                     comparison.conditions.closed_world ? "closed" : "open",
                     comparison.conditions.jdk_feature);
}

}  // namespace jescape::report
