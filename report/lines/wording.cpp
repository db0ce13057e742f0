#include "report/lines/wording.h"

#include <fmt/format.h>

#include "report/forecast/wording.h"
#include "report/heap/wording.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using driver::Amount;
using driver::Basis;
using driver::Idiom;
using driver::is_in_input;

constexpr std::size_t listed_callers = 3;

struct Words {
  const char* code;
  const char* advice;
};

Words words_for(Idiom idiom) {
  switch (idiom) {
    case Idiom::EagerLog:
      return {"eager-log",
              "the arguments of `{subject}` are built even when its level is off: test the level first"};
    case Idiom::Format:
      return {"format", "`{subject}` parses its pattern on every call: join the parts with `+`"};
    case Idiom::ConstantPattern:
      return {"constant-pattern",
              "the pattern is compiled on every call: keep a `{subject}` in a static final field"};
    case Idiom::Split:
      return {"split", "`split` makes a list and an array: cut the parts out with `indexOf` and `substring`"};
    case Idiom::Growth:
      return {"growth", "the `{subject}` from {place} is copied as it grows: give it its final size there"};
    case Idiom::BoxedKey:
      return {"boxed-key",
              "each look-up boxes its key: index an array with it, or keep the `{subject}` and use it again"};
    case Idiom::BoxedVariable:
      return {"boxed-variable",
              "each turn of the loop makes a new `{subject}`: declare the variable as a primitive"};
    case Idiom::EnumValues:
      return {"enum-values", "`{subject}.values()` copies its array: keep one in a static final field"};
    case Idiom::Varargs:
      return {"varargs", "each call makes an array: give `{subject}` an overload for this many arguments"};
    case Idiom::LambdaOfThis:
      return {"lambda-of-this", "the lambda captures only `this`: make it once, in a final field"};
    case Idiom::LambdaForMiss:
      return {
          "lambda-for-miss",
          "the lambda is made on every hit too: call `get` first, and `{subject}` only if that gives null"};
    case Idiom::Stream: return {"stream", "the stream's stages are made on every call: write a loop"};
    case Idiom::Iterator:
      return {"iterator", "the loop makes an iterator: count up to `size()` and call `get`"};
    case Idiom::DefensiveCopy:
      return {"defensive-copy",
              "`{subject}` is copied for every caller: give those that only read it an accessor, or a "
              "read-only view made once"};
    case Idiom::CharArray: return {"char-array", "`toCharArray` copies the text: read it with `charAt`"};
    case Idiom::StackTrace:
      return {
          "stack-trace",
          "each `{subject}` records its stack: if none is read, call `super(message, null, false, false)`"};
    case Idiom::ScratchArray:
      return {
          "scratch-array",
          "nothing keeps the array: if one is in use at a time, hold it for each thread and use it again"};
    case Idiom::LargeCallee:
      return {"large-callee",
              "`{subject}` is too large to inline: move its rarely run parts into methods of their own"};
    case Idiom::Merged:
      return {"merged", "choose the values in the branches, and make one object after them"};
    case Idiom::LoopCarried: return {"loop-carried", "carry its values round the loop in local variables"};
  }
  return {"", ""};
}

std::string bytes_text(double bytes, Basis basis) {
  return basis == Basis::Profile ? format_bytes(bytes) : "about " + format_bytes(bytes) + " a call";
}

/// How a library deals with its own objects is nothing that its caller can act on.
std::string cause_for_caller(const alloc_model::SiteBytes& objects) {
  using alloc_model::Finding;
  if (objects.doubt) return is_in_input(objects.doubt.place.method) ? doubt_text(objects.doubt) : "";
  const bool gave_up = objects.obstacle.obstacle == alloc_model::Obstacle::TooComplex;
  if (objects.finding == Finding::Forecast)
    return is_in_input(objects.obstacle.place.method) && !gave_up ? cause_text(objects) : "";
  if (!objects.frame || objects.finding == Finding::Replaced) return cause_text(objects);
  if (objects.finding == Finding::Escapes) return is_in_input(objects.frame) ? cause_text(objects) : "";
  return is_in_input(objects.frame) && !gave_up ? cause_text(objects)
                                                : "dies in `" + member_label(*objects.frame) + "`";
}

}  // namespace

std::string amount_text(const Amount& amount, Basis basis) {
  if (amount.bytes() == 0 && amount.in_doubt > 0)
    return "perhaps " + format_bytes(amount.in_doubt) + " a call";
  return bytes_text(amount.bytes(), basis);
}

std::string range_text(const Amount& amount) {
  const std::optional<driver::Range> range = amount.range();
  if (!range) return "";
  if (amount.variance == 0) return "exact";
  const std::string low = format_bytes(range->low), high = format_bytes(range->high);
  const auto [number, unit] = llvm::StringRef(low).split(' ');
  return (llvm::StringRef(high).split(' ').second == unit ? number.str() : low) + "-" + high;
}

bool is_rough(const Amount& amount) {
  const std::optional<driver::Range> range = amount.range();
  return range && range->low < amount.bytes() / 2;
}

std::string figure_text(const Amount& amount, const LineCosts& costs) {
  std::string bytes = amount_text(amount, costs.basis());
  if (!costs.is_measured()) return bytes;
  const std::string share = format_share(amount.bytes(), costs.whole().bytes());
  if (amount.samples == 0) return fmt::format("{} ({})", bytes, share);
  return fmt::format("{} ({}; {}, {})", bytes, share, count_of(amount.samples, "sample"), range_text(amount));
}

std::string bytes_or_doubt(const Amount& amount) {
  return amount.bytes() > 0 || amount.in_doubt == 0 ? format_bytes(amount.bytes()) : "in doubt";
}

std::string headline_of(const LineCost& line, const LineCosts& costs) {
  return fmt::format("in `{}`, allocates {}", method_label(line.line), figure_text(line.total, costs));
}

std::string part_label(const driver::LinePart& part) {
  switch (part.kind) {
    case driver::LinePart::Kind::Itself: return "the line itself";
    case driver::LinePart::Kind::Concatenation: return "concatenation";
    case driver::LinePart::Kind::Call: break;
  }
  return "`" + method_label(part.callee) + "`";
}

std::string objects_text(const alloc_model::SiteBytes& objects) {
  const std::string cause = cause_for_caller(objects);
  return site_label(objects) + (cause.empty() ? "" : ": " + cause);
}

std::string diagnosis_text(const LineCost& line) {
  return line.objects.empty() ? "" : objects_text(line.objects.front());
}

std::string callers_text(const LineCost& line) {
  std::string text;
  for (const driver::LineCaller& caller : llvm::ArrayRef(line.callers).take_front(listed_callers)) {
    text += (text.empty() ? "" : ", ") + line_label(caller.line);
    if (line.callers.size() > 1) text += " (" + format_share(caller.amount.bytes(), line.total.bytes()) + ")";
  }
  if (line.callers.size() > listed_callers)
    text += " and " + format_count(line.callers.size() - listed_callers) + " more";
  return text;
}

std::string humongous_text(const alloc_model::Humongous& humongous) {
  if (humongous.arrays == 0) return "";
  return fmt::format("{} of about {}, each over half a G1 region and so born in the old generation",
                     count_of(humongous.arrays, "array"),
                     format_bytes(humongous.bytes / static_cast<double>(humongous.arrays)));
}

llvm::StringRef name_of(Idiom idiom) { return words_for(idiom).code; }

std::string advice_text(const driver::Advice& advice) {
  return fmt::format(fmt::runtime(words_for(advice.idiom).advice), fmt::arg("subject", advice.subject),
                     fmt::arg("place", advice.place.method ? place_label(advice.place) : ""));
}

std::string advice_text(const driver::Advice& advice, Basis basis) {
  if (basis != Basis::Profile) return advice_text(advice);
  return fmt::format("{} (saves {}{})", advice_text(advice), is_upper_bound(advice) ? "up to " : "",
                     format_bytes(advice.saving.on_heap()));
}

std::string hint_text(const LineCost& line) {
  return line.advice.empty() ? "" : advice_text(line.advice.front());
}

std::vector<Remark> remarks_on(const LineCost& line, Basis basis) {
  std::vector<Remark> remarks;
  if (const Amount& cost = line.blamed; cost.on_heap() < cost.bytes())
    remarks.push_back({"note", "C2 removes " + format_bytes(cost.bytes() - cost.on_heap()) + " of its cost"});
  if (is_rough(line.blamed))
    remarks.push_back(
        {"note", "too few samples to trust; record for longer, or with `jescape record --exact`"});
  remarks.push_back({"from", callers_text(line)});
  remarks.push_back({"humongous", humongous_text(line.humongous)});
  for (const driver::Advice& advice : line.advice) {
    if (advice.saving.on_heap() >= least_share * line.blamed.on_heap())
      remarks.push_back({"help", advice_text(advice, basis)});
  }
  return remarks;
}

}  // namespace jescape::report
