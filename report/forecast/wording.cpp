#include "report/forecast/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "classfile/attributes.h"
#include "classfile/names.h"
#include "report/lines/wording.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using alloc_model::Allocates;
using alloc_model::Fate;
using alloc_model::MethodForecast;
using alloc_model::Obstacle;

const char* words_for(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::None: return "";
    case Obstacle::Escapes: return "it, or what holds it, is stored in an older object at {place}";
    case Obstacle::CalleeTooLarge: return "{callee} is {amount} bytes; C2 inlines up to {limit}";
    case Obstacle::CalleeRarelyCalled:
      return "{callee} is {amount} bytes; at a call that seldom runs, C2 inlines up to {limit}";
    case Obstacle::CalleeCompiledLarge:
      return "{callee} compiles to an estimated {amount} bytes of machine code or more; C2 inlines up to "
             "{limit}";
    case Obstacle::SeenNotInlined:
      return "the recording shows that C2 does not inline {callee}, which is called at {place}";
    case Obstacle::AccessConstructor:
      return "{callee} is private, so it is called through a bridge that C2 does not inline; make it "
             "package-private, or compile for Java 11 or later";
    case Obstacle::InliningTooDeep: return "{callee} is {amount} calls deep; C2 inlines {limit}";
    case Obstacle::InliningBudget:
      return "C2 has inlined its limit of {limit} bytes before it comes to {callee}";
    case Obstacle::Recursion: return "{callee} is recursive, and C2 does not inline it to the end";
    case Obstacle::ManyReceivers:
      return "the call of {callee} at {place} sees {amount} classes; C2 inlines up to {limit}";
    case Obstacle::UnknownReceiver:
      return "the class behind {callee} at {place} is unknown; C2 inlines it only if it sees one or two";
    case Obstacle::NotInlinable: return "C2 cannot inline {callee}";
    case Obstacle::UsedByHandler:
      return "the exception handler at {place} passes it on, and this JDK compiles that even if it never "
             "runs";
    case Obstacle::VariableLength: return "the array's length is not a constant";
    case Obstacle::ArrayTooLong: return "the array has {amount} elements; C2 replaces up to {limit}";
    case Obstacle::VariableIndex: return "the index at {place} is not a constant";
    case Obstacle::BulkAccess: return "the array is made, copied or compared as a whole at {place}";
    case Obstacle::RawAccess: return "it is accessed atomically or through its address at {place}";
    case Obstacle::IdentityHash: return "its identity hash is taken at {place}";
    case Obstacle::Merged: return "it meets another object in one variable at {place}";
    case Obstacle::LoopCarried: return "it is carried from one turn of the loop at {place} to the next";
    case Obstacle::HeldByHeapObject: return "it is stored at {place} in an object that stays on the heap";
    case Obstacle::NestedTooDeep:
      return "it is nested in another temporary at {place}, and this JDK analyses only once";
    case Obstacle::StringContents: return "the array inside a string or a builder stays on the heap";
    case Obstacle::VariableSpecies:
      return "the species or operator of {callee} at {place} is not a constant, as a static final field is";
    case Obstacle::SpecialClass:
      return "threads, references and objects with a finalizer are always allocated";
    case Obstacle::MethodTooLarge:
      return "{callee} is {amount} bytes; HotSpot compiles no method of over {limit}";
    case Obstacle::Disabled: return "the JVM's flags turn the optimisation off";
    case Obstacle::TooComplex: return "the forecast gave up at {place}";
  }
  return "";
}

std::string callee_label(const classfile::Method* callee) {
  return callee ? "`" + member_label(*callee) + "`" : "a method that was not supplied";
}

std::string fill(const char* pattern, const alloc_model::Cause& cause) {
  return fmt::format(fmt::runtime(pattern), fmt::arg("callee", callee_label(cause.callee)),
                     fmt::arg("place", cause.place.method ? place_label(cause.place) : "an unknown place"),
                     fmt::arg("amount", cause.amount), fmt::arg("limit", cause.limit));
}

std::string bytes_text(const MethodForecast& method) {
  const auto [least, most] = method.bytes;
  if (method.bytes_per_call) return " " + count_of(*method.bytes_per_call, "byte") + " per call";
  if (most == least) return " about " + count_of(least, "byte") + " per call";
  if (most) return fmt::format(" {} to {} per call", format_count(least), count_of(*most, "byte"));
  return least > 0 ? " " + count_of(least, "byte") + " or more per call"
                   : "; the bytes vary from call to call";
}

}  // namespace

llvm::StringRef fate_text(Fate fate) {
  switch (fate) {
    case Fate::NotReached: return "never allocated";
    case Fate::ScalarReplaced: return "scalar replaced";
    case Fate::CouldBeOnStack: return "could be on the stack";
    default: return "heap";
  }
}

Style style_of(Fate fate) {
  switch (fate) {
    case Fate::NotReached: return Style::Faint;
    case Fate::ScalarReplaced: return Style::Good;
    case Fate::CouldBeOnStack: return Style::Caution;
    default: return Style::Bad;
  }
}

std::string cause_text(const alloc_model::Cause& cause) {
  if (cause.obstacle == Obstacle::Escapes && !cause.place.method) return "it escapes";
  if (cause.obstacle == Obstacle::Escapes && cause.callee)
    return fill("it, or what holds it, is returned at {place}", cause);
  return fill(words_for(cause.obstacle), cause);
}

std::string remedy_text(const alloc_model::Cause& cause, const classfile::Class* type,
                        classfile::Place place) {
  const std::optional<driver::Advice> advice = driver::advice_for(cause, type, place);
  return advice ? advice_text(*advice) : "";
}

std::string doubt_text(const alloc_model::Doubt& doubt) {
  const alloc_model::Cause subject{.place = doubt.place, .callee = doubt.callee};
  switch (doubt.kind) {
    using enum alloc_model::Doubt::Kind;
    case UnknownReceiver: return fill("the class behind {callee} at {place} is unknown", subject);
    case LongLivedState: return fill("it lies behind a test of long-lived state at {place}", subject);
    case UnknownCode: return fill("the call of {callee} at {place} runs code that is out of sight", subject);
    case TooComplex: return fill(words_for(Obstacle::TooComplex), subject);
    case CaughtException:
      return fill("the code at {place} may throw an exception, which a handler catches and survives",
                  subject);
    default: return "";
  }
}

std::vector<std::string> parameters_of(const alloc_model::Growth& growth) {
  const classfile::Method& method = *growth.place.method;
  const unsigned receivers = method.is_static() ? 0 : 1;
  std::vector<std::string> names;
  for (unsigned index = 0; (growth.parameters >> index) != 0; ++index) {
    if ((growth.parameters >> index & 1) == 0) continue;
    const llvm::StringRef name = index < receivers ? "this" : classfile::parameter_name(method, index);
    names.push_back(name.empty() ? fmt::format("parameter {}", index + 1 - receivers)
                                 : classfile::to_utf8(name));
  }
  return names;
}

std::string growth_text(const alloc_model::Growth& growth) {
  using Kind = alloc_model::Growth::Kind;
  const std::string made = growth.type ? "`" + classfile::simple_name(*growth.type) + "`" : "objects";
  const std::string what = growth.kind == Kind::Length  ? "the length of the " + made
                           : growth.kind == Kind::Turns ? "the turns of a loop that makes " + made
                                                        : "the depth of the recursion";
  std::vector<std::string> causes = parameters_of(growth);
  for (std::string& name : causes)
    if (name.find(' ') == std::string::npos) name = fmt::format("`{}`", name);
  if (growth.depends_on_state) causes.emplace_back("long-lived state");
  return fmt::format("{} at {}{}{}", what, place_label(growth.place), causes.empty() ? "" : ", decided by ",
                     fmt::join(causes, " and "));
}

Span answer_span(const MethodForecast& method) {
  if (method.allocates == Allocates::No) return {"does not allocate", Style::Good};
  if (method.allocates == Allocates::Depends) return {"depends: " + doubt_text(method.doubt), Style::Caution};
  return {"allocates" + bytes_text(method), Style::Bad};
}

}  // namespace jescape::report
