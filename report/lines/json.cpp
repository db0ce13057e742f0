#include "report/lines/json.h"

#include <llvm/Support/Format.h>

#include <cmath>

#include "report/forecast/wording.h"
#include "report/heap/wording.h"
#include "report/json_fields.h"

namespace jescape::report {
namespace {

using alloc_model::Removal;
using llvm::json::OStream;
using llvm::json::Value;

template <typename Item, typename Write>
void write_list(OStream& json, llvm::StringRef key, const std::vector<Item>& items, Write write_fields) {
  json.attributeArray(key, [&] {
    for (const Item& item : items) json.object([&] { write_fields(item); });
  });
}

void write_humongous(OStream& json, const alloc_model::Humongous& humongous) {
  write_object(json, "humongous", humongous.arrays > 0, [&] {
    json.attribute("arrays", humongous.arrays);
    json.attribute("bytes", whole(humongous.bytes));
  });
}

void write_amount(OStream& json, const driver::Amount& amount) {
  json.attribute("bytes", whole(amount.bytes()));
  write_sampling_fields(json, amount);
}

void write_part(OStream& json, const driver::LinePart& part) {
  constexpr llvm::StringRef kinds[] = {"itself", "concat", "call"};
  json.attribute("kind", kinds[static_cast<std::size_t>(part.kind)]);
  json.attribute("class", text_or_null(part.callee.class_name));
  json.attribute("method", text_or_null(part.callee.method));
  write_amount(json, part.amount);
  write_list(json, "objects", part.objects, [&](const alloc_model::SiteBytes& objects) {
    write_objects_fields(json, objects);
    json.attribute("doubt", text_or_null(doubt_text(objects.doubt)));
  });
}

}  // namespace

Value whole(double number) {
  return static_cast<std::int64_t>(std::clamp(std::round(number), -0x1p62, 0x1p62));
}

void write_object(OStream& json, llvm::StringRef key, bool is_known, llvm::function_ref<void()> fields) {
  is_known ? json.attributeObject(key, fields) : json.attribute(key, nullptr);
}

void write_decimal(OStream& json, llvm::StringRef key, double value, bool is_known) {
  if (!is_known) return json.attribute(key, nullptr);
  json.attributeBegin(key);
  json.rawValue([&](llvm::raw_ostream& out) { out << llvm::format("%.6f", value); });
  json.attributeEnd();
}

void write_recorded_field(OStream& json, const std::optional<alloc_model::RecordedCollections>& run) {
  write_object(json, "recorded", run.has_value(), [&] {
    json.attribute("young_collections", run->young_collections);
    json.attribute("full_collections", run->full_collections);
    write_decimal(json, "pause_ms", run->pause_ms);
    write_decimal(json, "longest_pause_ms", run->longest_pause_ms);
  });
}

void write_line_fields(OStream& json, const alloc_model::CodeLine& line) {
  json.attribute("class", text_or_null(line.class_name));
  json.attribute("method", text_or_null(line.method));
  json.attribute("file", text_or_null(line.file));
  json.attribute("line", line.line != 0 ? Value(line.line) : nullptr);
}

void write_sampling_fields(OStream& json, const driver::Amount& amount) {
  const std::optional<driver::Range> range = amount.range();
  json.attribute("samples", range ? Value(amount.samples) : nullptr);
  json.attribute("range", range ? Value({whole(range->low), whole(range->high)}) : nullptr);
}

void write_objects_fields(OStream& json, const alloc_model::SiteBytes& objects) {
  write_object(json, "allocated_in", !objects.allocation.class_name.empty(),
               [&] { write_line_fields(json, objects.allocation); });
  json.attribute("type", text_or_null(objects.type));
  write_amount(json, driver::Amount(objects));
  write_humongous(json, objects.humongous);
  json.attribute("fate", name_of(objects.removal));
  json.attribute("verdict", objects.verdict ? Value(name_of(*objects.verdict)) : nullptr);
  json.attribute("cause", cause_code(objects));
  json.attribute("text", cause_text(objects));
}

void write_cost_fields(OStream& json, const LineCost& line) {
  write_line_fields(json, line.line);
  json.attribute("self_bytes", whole(line.own.bytes()));
  json.attribute("total_bytes", whole(line.total.bytes()));
  write_sampling_fields(json, line.total);
  json.attributeObject("cost", [&] { write_amount(json, line.blamed); });
  json.attributeObject("fates", [&] {
    for (const auto [removal, bytes] : llvm::enumerate(line.total.by_fate))
      json.attribute(name_of(static_cast<Removal>(removal)), whole(bytes));
  });
  write_humongous(json, line.humongous);
  json.attribute("text", text_or_null(diagnosis_text(line)));
  json.attribute("hint", text_or_null(hint_text(line)));
  write_list(json, "advice", line.advice, [&](const driver::Advice& advice) {
    json.attribute("idiom", name_of(advice.idiom));
    json.attribute("text", advice_text(advice));
    json.attribute("saving_bytes", whole(advice.saving.on_heap()));
  });
  write_list(json, "callers", line.callers, [&](const driver::LineCaller& caller) {
    write_line_fields(json, caller.line);
    write_amount(json, caller.amount);
  });
  write_list(json, "parts", line.parts, [&](const driver::LinePart& part) { write_part(json, part); });
  json.attribute("left_out", line.is_left_out);
}

LineList ranking_of(const LineCosts& costs, std::size_t top) {
  LineList list = {"ranking", costs.basis(), {}};
  llvm::append_range(list.lines, llvm::make_pointer_range(costs.to_fix(top)));
  return list;
}

llvm::StringRef name_of(driver::Basis basis) {
  constexpr llvm::StringRef names[] = {"profile", "method-call", "hot-call"};
  return names[static_cast<std::size_t>(basis)];
}

}  // namespace jescape::report
