#include "report/wording.h"

#include <fmt/core.h>
#include <llvm/Support/Endian.h>

#include <array>
#include <cmath>

#include "classfile/constant_pool.h"
#include "classfile/names.h"
#include "source/line.h"

namespace jescape::report {

using analysis::Reason;

namespace {

/// "`iterator()`", for the call at that place.
std::string call_label(classfile::Place place) {
  const classfile::Bytes code = place.method->bytecode;
  if (place.bci + 2 >= code.size()) return "a call";
  const std::uint16_t index = llvm::support::endian::read16be(&code[place.bci + 1]);
  const classfile::ConstantPool& pool = *place.method->owner->pool;
  const classfile::MemberRef* method = pool.method_ref(index);
  const classfile::DynamicCall* dynamic = pool.dynamic_call(index);
  if (!method && !dynamic) return "a call";
  return "`" + classfile::to_utf8(method ? method->name : dynamic->name) + "()`";
}

}  // namespace

std::string format_bytes(double bytes) {
  constexpr std::array units = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; std::abs(bytes) >= 1023.5 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit > 0 && std::abs(bytes) < 99.95 ? 1 : 0, units[unit]);
}

std::string format_share(double part, double whole) {
  const double percent = whole > 0 ? 100 * part / whole : 0;
  if (percent > 0 && percent < 1) return "<1%";
  if (percent > 99 && percent < 100) return ">99%";
  return fmt::format("{:.0f}%", percent);
}

std::string site_label(const analysis::Site& site) {
  std::string type = classfile::simple_name(*site.type);
  switch (site.kind) {
    case analysis::SiteKind::New: break;
    case analysis::SiteKind::Array:
      if (const std::size_t bracket = type.find('['); site.array_length && bracket != std::string::npos) {
        type.insert(bracket + 1, std::to_string(*site.array_length));
      }
      break;
    case analysis::SiteKind::Lambda: return "the `" + type + "` lambda";
    case analysis::SiteKind::Concat: return "the concatenated `String`";
    case analysis::SiteKind::Box: return "the `" + type + "` box";
    case analysis::SiteKind::Call: return "the `" + type + "` from " + call_label(site.place);
  }
  return "`new " + type + "`";
}

std::string verdict_label(analysis::Verdict verdict, Reason reason) {
  const std::string name = analysis::name_of(verdict).str();
  return reason == Reason::None ? name : name + "[" + analysis::name_of(reason).str() + "]";
}

Style style_of(analysis::Verdict verdict) {
  switch (verdict) {
    case analysis::Verdict::NoEscape: return Style::Good;
    case analysis::Verdict::ArgEscape: return Style::Caution;
    case analysis::Verdict::GlobalEscape: break;
  }
  return Style::Bad;
}

llvm::StringRef reason_text(Reason reason) {
  switch (reason) {
    case Reason::None: break;
    case Reason::Returned: return "returned to the caller";
    case Reason::Thrown: return "thrown to the caller";
    case Reason::Argument: return "kept by `this` or an argument";
    case Reason::StaticField: return "kept by a static field";
    case Reason::SharedObject: return "stored in an object that may be shared";
    case Reason::Thread: return "shared with a thread";
    case Reason::Reference: return "known to the collector as, or through, a `Reference`";
    case Reason::Finalizer: return "queued for finalization";
    case Reason::Interned: return "put in the string table";
    case Reason::StringContents: return "kept inside a `String`";
    case Reason::UnknownCallee: return "passed to a method that unknown code may override";
    case Reason::ManyCallees: return "passed to a call with too many targets to follow";
    case Reason::NativeCode: return "passed to native code";
    case Reason::Reflection: return "passed to reflection or a method handle";
    case Reason::MissingClass: return "passed to a class that is missing";
    case Reason::Budget: return "lost where the analysis ran out of steps";
  }
  return "does not escape";
}

std::string extent_text(const analysis::Site& site) {
  switch (site.extent) {
    case analysis::Extent::None: break;
    case analysis::Extent::EveryPath: return "may escape on every path";
    case analysis::Extent::ThrowOnly: return "escapes only on the way to a throw";
    case analysis::Extent::SomePaths:
      return "escapes on some paths" + (site.branch.method ? ", decided at " + place_label(site.branch) : "");
  }
  return "";
}

std::string captured_text(const analysis::Site& site) {
  constexpr std::size_t named_at_most = 3;
  std::string text;
  for (const classfile::Place caller : site.captured_by.take_front(named_at_most)) {
    text += text.empty() ? "captured by " : ", ";
    text += fmt::format("`{}` ({})", member_label(*caller.method), place_label(caller));
  }
  if (site.captured_by.size() > named_at_most) {
    text += " and " + count_of(site.captured_by.size() - named_at_most, "more call");
  }
  return text;
}

}  // namespace jescape::report
