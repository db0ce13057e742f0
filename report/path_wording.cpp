// The part of report/wording.h that puts an escape path into words.

#include <fmt/core.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "classfile/attributes.h"
#include "classfile/names.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using analysis::Reason;
using analysis::Step;
using Steps = llvm::ArrayRef<Step>;

std::string quoted(const classfile::Member& member) { return "`" + member_label(member) + "`"; }

/// "`this`", "`entry`", or without debug information "argument 1".
std::string parameter_label(const classfile::Method& method, std::int32_t index) {
  if (index < 0) return "an argument";
  if (index == 0 && !method.is_static()) return "`this`";
  const llvm::StringRef name = classfile::parameter_name(method, index);
  if (!name.empty()) return "`" + classfile::to_utf8(name) + "`";
  return fmt::format("argument {}", method.is_static() ? index + 1 : index);
}

std::string callee_label(const Step& step) {
  if (step.callee) return quoted(*step.callee);
  if (!step.missing) return "a call";
  return fmt::format("`{}.{}`", classfile::java_type("L" + step.missing->owner.str() + ";"),
                     classfile::to_utf8(step.missing->name));
}

bool is_lambda(const classfile::Class& type) { return type.kind == classfile::ClassKind::Lambda; }

/// The holder that a step leads to: "array", "`ArrayList`", "lambda".
std::string holder_noun(const Step& step) {
  const classfile::Class* type = step.field ? step.field->owner : step.holder;
  if (!type) return step.in_any_field ? "object" : "array";
  return is_lambda(*type) ? "lambda" : "`" + classfile::simple_name(*type) + "`";
}

std::string holder_phrase(const Step& step) {
  return (step.field || step.holder ? "the " : "an ") + holder_noun(step);
}

std::string guess_text(analysis::Guess guess) {
  switch (guess) {
    case analysis::Guess::None: break;
    case analysis::Guess::Merged: return " (a guess: several objects are treated as one here)";
    case analysis::Guess::Callee: return " (a guess: one of a call's several targets is assumed)";
  }
  return "";
}

std::string escape_text(const Step& step) {
  const bool names_callee = step.callee || step.missing;
  const auto passed = [&](const char* which) {
    return names_callee ? "passed to " + callee_label(step) + ", " + which : reason_text(step.reason).str();
  };
  switch (step.reason) {
    case Reason::StaticField:
      return step.field ? "kept by the static field " + quoted(*step.field) : reason_text(step.reason).str();
    case Reason::SharedObject: return "one that may be shared already";
    case Reason::UnknownCallee:
      return passed(step.by_proxy ? "which a framework may answer with a proxy"
                                  : "which unknown code may override");
    case Reason::ManyCallees: return passed("which has too many implementations to follow");
    case Reason::NativeCode: return passed("which is native");
    case Reason::Reflection: return passed("which works by reflection");
    case Reason::MissingClass: return passed("whose code is missing");
    case Reason::Budget: return passed("where the analysis ran out of steps");
    default: break;
  }
  return reason_text(step.reason).str() + (step.callee ? " by " + quoted(*step.callee) : "");
}

std::string allocation_text(const analysis::Site& site) {
  switch (site.kind) {
    case analysis::SiteKind::Box: return "boxed here";
    case analysis::SiteKind::Call: return "allocated inside this call";
    default: return "allocated here";
  }
}

/// A participle, which reads alone or after "it is".
std::string step_text(const analysis::Site& site, const Step& step) {
  switch (step.kind) {
    case Step::Kind::Allocated: return allocation_text(site);
    case Step::Kind::Passed:
      if (!step.callee || step.parameter < 0) return "reached by " + callee_label(step);
      return "passed to " + quoted(*step.callee) + " as " + parameter_label(*step.callee, step.parameter);
    case Step::Kind::Stored:
      if (!step.field) return "stored in " + holder_phrase(step);
      return is_lambda(*step.field->owner) ? "captured by a lambda" : "stored in " + quoted(*step.field);
    case Step::Kind::Returned:
      return step.depth == 0 ? "returned to the caller" : "returned by " + quoted(*step.place.method);
    case Step::Kind::Thrown:
      return step.depth == 0 ? "thrown to the caller" : "thrown by " + quoted(*step.place.method);
    case Step::Kind::Held: return "reachable from " + holder_phrase(step);
    case Step::Kind::HeldByArgument:
      return "reachable from " + parameter_label(*site.place.method, step.parameter) + " of " +
             quoted(*site.place.method);
    case Step::Kind::Escaped: break;
  }
  return escape_text(step);
}

bool is_foreign(const Step& step) {
  const classfile::Class& owner = *step.place.method->owner;
  return step.depth > 0 && (owner.origin != classfile::Origin::Input || is_lambda(owner));
}

/// Words the steps in order, and keeps track of which holder the path has moved on to.
class Narrator {
 public:
  explicit Narrator(const analysis::Site& site) : site_(site) {}

  bool has_moved() const { return !holder_.empty(); }

  std::string tell(const Step& step) {
    std::string text = step_text(site_, step);
    if (!holder_.empty()) {
      text = "the " + holder_ + " is " + text;
    } else if (step.kind == Step::Kind::Escaped && step.reason == Reason::SharedObject) {
      text = "the call may also return an object that was published, or made out of sight";
    }
    if (step.moves_to_holder()) holder_ = holder_noun(step);
    return text;
  }

  /// What a run of steps in a library adds to the line of the call that leads there.
  std::string sum_up(Steps run, bool ends_path) {
    llvm::SmallPtrSet<const classfile::Method*, 8> frames;
    bool all_in_jdk = true;
    const Step* last_move = nullptr;
    for (const Step& step : run) {
      if (step.moves_to_holder()) last_move = &step;
      if (is_lambda(*step.place.method->owner)) continue;
      frames.insert(step.place.method);
      all_in_jdk &= step.place.method->owner->origin == classfile::Origin::Jdk;
    }
    std::string text;
    if (last_move) {
      holder_ = holder_noun(*last_move);
      text = ", and kept by " + holder_phrase(*last_move);
    }
    if (ends_path) text += (last_move ? ", which is " : ", and there ") + step_text(site_, run.back());
    if (frames.empty()) return text;
    return text + " (" + count_of(frames.size(), all_in_jdk ? "JDK frame" : "library frame") + " folded)";
  }

 private:
  const analysis::Site& site_;
  std::string holder_;
};

std::vector<PathLine> narrate(const analysis::Site& site, Steps steps, Frames frames) {
  Narrator narrator(site);
  std::vector<PathLine> lines;
  while (!steps.empty()) {
    PathLine& line = lines.emplace_back(
        PathLine{.step = steps.front(), .text = "", .is_about_holder = narrator.has_moved()});
    line.text = narrator.tell(line.step);
    steps = steps.drop_front();
    const Steps run = frames == Frames::Folded ? steps.take_while(is_foreign) : Steps();
    steps = steps.drop_front(run.size());
    if (!run.empty()) line.text += narrator.sum_up(run, steps.empty());
    for (const Step& folded : run) line.step.guess = std::max(line.step.guess, folded.guess);
    if (line.step.is_detour && (line.step.kind == Step::Kind::Stored || !run.empty()) &&
        (steps.empty() || !steps.front().is_detour))
      line.text += ", from where it is read again";
    line.text += guess_text(line.step.guess);
  }
  return lines;
}

std::string outcome_of(const analysis::Site& site, const Step& last) {
  const bool is_guess = site.guess != analysis::Guess::None;
  const std::string is = is_guess ? "may be " : "is ";
  if (last.kind == Step::Kind::HeldByArgument)
    return is + "kept by " + parameter_label(*site.place.method, last.parameter);
  if (site.reason == Reason::StaticField && last.field)
    return (is_guess ? "may reach " : "reaches ") + quoted(*last.field);
  if (analysis::is_limit_of_sight(site.reason) && (last.callee || last.missing)) {
    return (is_guess ? "may go" : "goes") + std::string(" out of sight in ") + callee_label(last);
  }
  return is + reason_text(site.reason).str();
}

std::string flow_hint(Steps steps) {
  const auto* call =
      llvm::find_if(steps, [](const Step& step) { return step.kind == Step::Kind::Passed && step.callee; });
  const bool leaves_in_own_callee = call != steps.end() && steps.back().depth > 0 &&
                                    call->guess == analysis::Guess::None && !call->callee->is_constructor() &&
                                    call->callee->owner->origin == classfile::Origin::Input;
  if (!leaves_in_own_callee) return "";
  return "pass " + quoted(*call->callee) + " the values that it needs instead of the object";
}

std::string open_call_hint(const Step& call) {
  if (call.by_proxy) return "";
  std::string hint =
      "to follow the call, pass --closed-world if no other code overrides " + callee_label(call);
  const classfile::Class* owner = call.callee ? call.callee->owner : nullptr;
  if (owner && owner->origin == classfile::Origin::Input && classfile::permitted_subclasses(*owner).empty())
    hint += ", or seal `" + classfile::simple_name(*owner) + "`";
  return hint;
}

/// An edit of the input that takes the object off the heap, or what would let the analysis see more.
std::string hint_for(const analysis::Site& site, Steps steps) {
  if (site.extent == analysis::Extent::ThrowOnly) return "";
  switch (site.reason) {
    case Reason::Argument:
    case Reason::StaticField:
    case Reason::SharedObject: return flow_hint(steps);
    case Reason::UnknownCallee: return open_call_hint(steps.back());
    case Reason::MissingClass:
      return "supply the code of " + callee_label(steps.back()) + " with --classpath";
    default: return "";
  }
}

std::string without_backticks(std::string text) {
  std::erase(text, '`');
  return text;
}

std::string root_name(const analysis::Site& site, const Step& last) {
  if (last.kind == Step::Kind::HeldByArgument)
    return without_backticks(parameter_label(*site.place.method, last.parameter));
  if (site.reason == Reason::Returned) return "return value";
  if (site.reason == Reason::Thrown) return "exception";
  if (site.reason == Reason::StaticField && last.field) return "static " + member_label(*last.field);
  if (last.callee || last.missing) return without_backticks(callee_label(last));
  return analysis::name_of(site.reason).str();
}

}  // namespace

Explanation explain(const analysis::Site& site, Frames frames) {
  const std::vector<Step> steps = analysis::path_of(site);
  if (steps.empty()) return {.outcome = "does not escape", .path = {}, .hint = ""};
  return {outcome_of(site, steps.back()), narrate(site, steps, frames), hint_for(site, steps)};
}

std::vector<Holder> holders_of(const analysis::Site& site) {
  std::vector<Holder> chain = {{classfile::simple_name(*site.type), ""}};
  const std::vector<Step> steps = analysis::path_of(site);
  for (const Step& step : steps) {
    if (!step.moves_to_holder()) continue;
    const char* unnamed = step.holder || step.in_any_field ? "" : "[ ]";
    chain.push_back(
        {without_backticks(holder_noun(step)), step.field ? classfile::to_utf8(step.field->name) : unnamed});
  }
  if (!steps.empty()) chain.push_back({root_name(site, steps.back()), ""});
  return chain;
}

}  // namespace jescape::report
