#include "report/heap/wording.h"
#include "report/html/blocks.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using driver::Amount;
using llvm::json::OStream;

constexpr std::size_t listed_parts = 12, listed_callers = 12;

std::string bytes_cell(const Amount& amount) {
  return amount.bytes() > 0 ? format_bytes(amount.bytes()) : "";
}

void write_part(OStream& json, const driver::LinePart& part) {
  write_spot_fields(json, part.callee, part_label(part));
  json.attribute("bytes", bytes_cell(part.amount));
  json.attributeArray("objects", [&] {
    for (const alloc_model::SiteBytes& objects : part.objects)
      json.value({bytes_cell(Amount(objects)), objects_text(objects)});
  });
}

}  // namespace

void write_line_detail(OStream& json, const LineCost& line, const LineCosts& costs) {
  write_spot_fields(json, line.line, diagnosis_text(line));
  json.attribute("inMethod", method_label(line.line));
  json.attribute("standsOut", driver::stands_out(line, costs));
  json.attribute("total", bytes_cell(line.total));
  json.attribute("totalFigure", figure_text(line.total, costs));
  if (costs.is_measured() && line.blamed.bytes() > 0) {
    json.attribute("cost", bytes_cell(line.blamed));
    json.attribute("costFigure", figure_text(line.blamed, costs));
    json.attribute("isRough", is_rough(line.blamed));
    if (line.own.bytes() != line.blamed.bytes()) json.attribute("own", format_bytes(line.own.bytes()));
    if (const double removed = line.blamed.bytes() - line.blamed.on_heap(); removed >= 1)
      json.attribute("removed", format_bytes(removed));
  }
  write_if_any(json, "humongous", humongous_text(line.humongous));
  json.attributeArray("advice", [&] {
    for (const driver::Advice& advice : line.advice) json.value(advice_text(advice, costs.basis()));
  });
  json.attributeArray("parts", [&] {
    for (const driver::LinePart& part : llvm::ArrayRef(line.parts).take_front(listed_parts))
      json.object([&] { write_part(json, part); });
  });
  json.attributeArray("callers", [&] {
    for (const driver::LineCaller& caller : llvm::ArrayRef(line.callers).take_front(listed_callers)) {
      json.object([&] {
        write_spot_fields(json, caller.line, "in `" + method_label(caller.line) + "`");
        json.attribute("bytes", bytes_cell(caller.amount));
      });
    }
  });
  json.attribute("partCount", line.parts.size());
  json.attribute("callerCount", line.callers.size());
}

}  // namespace jescape::report
