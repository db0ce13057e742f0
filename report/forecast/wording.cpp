#include "report/forecast/wording.h"

#include <fmt/format.h>

#include "report/wording.h"

namespace jescape::report {
namespace {

using alloc_model::Fate;
using alloc_model::Obstacle;

struct Words {
  const char* cause;
  const char* remedy = "";
};

Words words_for(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::None: return {""};
    case Obstacle::Escapes: return {"it, or what holds it, is stored in an older object at {place}"};
    case Obstacle::CalleeTooLarge:
      return {"{callee} is {amount} bytes; C2 inlines up to {limit}",
              "move the rarely run parts of {callee} into methods of their own, or pass it values instead"};
    case Obstacle::CalleeRarelyCalled:
      return {"{callee} is {amount} bytes; at a call that seldom runs, C2 inlines up to {limit}",
              "pass {callee} the values that it needs instead of the object"};
    case Obstacle::CalleeCompiledLarge:
      return {
          "{callee} compiles to an estimated {amount} bytes of machine code or more; C2 inlines up to "
          "{limit}",
          "shrink {callee} or what it inlines, or raise -XX:InlineSmallCode"};
    case Obstacle::InliningTooDeep:
      return {"{callee} is {amount} calls deep; C2 inlines {limit}",
              "shorten the chain of calls, or raise -XX:MaxInlineLevel"};
    case Obstacle::InliningBudget:
      return {"C2 has inlined its limit of {limit} bytes before it comes to {callee}",
              "split the method, so that each part is compiled by itself"};
    case Obstacle::Recursion:
      return {"{callee} is recursive, and C2 does not inline it to the end",
              "turn the recursion into a loop"};
    case Obstacle::ManyReceivers:
      return {"the call of {callee} at {place} sees {amount} classes; C2 inlines up to {limit}",
              "pass values instead of the object, or test for the common classes first"};
    case Obstacle::UnknownReceiver:
      return {"the class behind {callee} at {place} is unknown; C2 inlines it only if it sees one or two",
              "give the receiver a final or sealed type"};
    case Obstacle::NotInlinable:
      return {"C2 cannot inline {callee}", "pass {callee} values instead, or reuse one object"};
    case Obstacle::VariableLength:
      return {"the array's length is not a constant", "use a constant length, or reuse one array"};
    case Obstacle::ArrayTooLong:
      return {"the array has {amount} elements; C2 replaces up to {limit}",
              "reuse one array, or raise -XX:EliminateAllocationArraySizeLimit"};
    case Obstacle::VariableIndex:
      return {"the index at {place} is not a constant",
              "index it with constants or in a short constant loop; keep a table in a static final field"};
    case Obstacle::BulkAccess:
      return {"the array is made, copied or compared as a whole at {place}", "reuse one array"};
    case Obstacle::RawAccess:
      return {"it is accessed atomically or through its address at {place}",
              "use a plain variable where no other thread sees it"};
    case Obstacle::IdentityHash:
      return {"its identity hash is taken at {place}", "give its class a `hashCode` of its own"};
    case Obstacle::Merged:
      return {"it meets another object in one variable at {place}",
              "choose the values in the branches, and make one object after them"};
    case Obstacle::LoopCarried:
      return {"it is carried from one turn of the loop at {place} to the next",
              "carry its values in local variables, or update one object in place"};
    case Obstacle::HeldByHeapObject:
      return {"it is stored at {place} in an object that stays on the heap",
              "fix what keeps that object there"};
    case Obstacle::NestedTooDeep:
      return {"it is nested in another temporary at {place}, and this JDK analyses only once",
              "flatten the objects, or run on JDK 21 or later"};
    case Obstacle::StringContents:
      return {"the array inside a string or a builder stays on the heap",
              "work on the existing text, or reuse one builder"};
    case Obstacle::SpecialClass:
      return {"threads, references and objects with a finalizer are always allocated"};
    case Obstacle::MethodTooLarge:
      return {"{callee} is {amount} bytes; HotSpot compiles no method of over {limit}",
              "split {callee}, or pass -XX:-DontCompileHugeMethods"};
    case Obstacle::Disabled: return {"the JVM's flags turn the optimisation off", "drop the flag"};
    case Obstacle::TooComplex: return {"the forecast gave up at {place}"};
  }
  return {""};
}

std::string callee_label(const classfile::Method* callee) {
  return callee ? "`" + member_label(*callee) + "`" : "a method that was not supplied";
}

std::string fill(const char* pattern, const alloc_model::Cause& cause) {
  return fmt::format(fmt::runtime(pattern), fmt::arg("callee", callee_label(cause.callee)),
                     fmt::arg("place", cause.place.method ? place_label(cause.place) : "an unknown place"),
                     fmt::arg("amount", cause.amount), fmt::arg("limit", cause.limit));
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
  return fill(words_for(cause.obstacle).cause, cause);
}

std::string remedy_text(const alloc_model::Cause& cause) {
  return fill(words_for(cause.obstacle).remedy, cause);
}

std::string doubt_text(const alloc_model::Doubt& doubt) {
  const alloc_model::Cause subject{.place = doubt.place, .callee = doubt.callee};
  switch (doubt.kind) {
    using enum alloc_model::Doubt::Kind;
    case UnknownReceiver: return fill("the class behind {callee} at {place} is unknown", subject);
    case LongLivedState: return fill("it lies behind a test of long-lived state at {place}", subject);
    case UnknownCode: return fill("the call of {callee} at {place} runs code that is out of sight", subject);
    case TooComplex: return fill(words_for(Obstacle::TooComplex).cause, subject);
    default: return "";
  }
}

}  // namespace jescape::report
