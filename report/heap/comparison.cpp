#include "report/heap/comparison.h"

#include <fmt/format.h>

#include <cmath>

#include "report/heap/wording.h"
#include "report/json_fields.h"
#include "report/lines/json.h"

namespace jescape::report {
namespace {

using driver::Change;
using driver::ComparedRun;
using driver::MethodChange;
using driver::RunComparison;
using Format = llvm::function_ref<std::string(double)>;

/// Of the larger run's bytes. Start-up alone differs by less.
constexpr double least_share = 0.002;

Span change_span(double change, Format format) {
  const std::string size = format(std::abs(change));
  if (size == format(0)) return size;
  return {(change < 0 ? "-" : "+") + size, change < 0 ? Style::Good : Style::Bad};
}

double bytes_of(const ComparedRun& run) { return run.answer.total_bytes / std::max(run.operations, 1.0); }

void write_totals(Terminal& out, const RunComparison& comparison) {
  Table table("lrrrr");
  table.add({"", {"before", Style::Strong}, {"after", Style::Strong}, {"change", Style::Strong}});
  using Run = const ComparedRun&;
  const auto row = [&](const char* label, llvm::function_ref<double(Run)> figure, Format format) {
    const double before = figure(comparison.before), after = figure(comparison.after);
    std::vector<Span> cells = {label, format(before), format(after), change_span(after - before, format)};
    if (before > 0)
      cells.push_back(change_span(after - before, [&](double size) { return format_share(size, before); }));
    table.add(std::move(cells));
  };
  const auto count = [](double number) { return format_count(std::llround(number)); };
  row("allocated", [](Run run) { return run.answer.total_bytes; }, format_bytes);
  if (comparison.is_per_operation()) row("  for each operation", bytes_of, format_bytes);
  if (comparison.before.answer.seconds > 0 && comparison.after.answer.seconds > 0)
    row("length of the recording", [](Run run) { return 1000 * run.answer.seconds; }, format_ms);
  if (comparison.before.answer.recorded && comparison.after.answer.recorded) {
    row("young collections", [](Run run) { return run.answer.recorded->young_collections; }, count);
    row("full collections", [](Run run) { return run.answer.recorded->full_collections; }, count);
    row("pauses", [](Run run) { return run.answer.recorded->pause_ms; }, format_ms);
  }
  table.print(out);
}

void write_methods(Terminal& out, const RunComparison& comparison, std::size_t top) {
  const double least = least_share * std::max(bytes_of(comparison.before), bytes_of(comparison.after));
  std::vector<const MethodChange*> changed;
  for (const MethodChange& each : comparison.methods) {
    if (std::abs(each.own.bytes()) > std::max(least, each.own.margin())) changed.push_back(&each);
  }
  if (changed.empty())
    return out.line("No method of the input changed by more than its sampling error and 0.2% of the bytes.");
  out.line(Span(
      comparison.is_per_operation() ? "Methods that changed, for each operation" : "Methods that changed",
      Style::Strong));
  Table table("rrrrrl");
  std::vector<Span> titles = {"own before", "after", "change", "give or take", "with callees", "method"};
  for (Span& title : titles) title.style = Style::Faint;
  table.add(std::move(titles));
  const auto shown = llvm::ArrayRef(changed).take_front(top == 0 ? SIZE_MAX : top);
  for (const MethodChange* each : shown) {
    const Change& own = each->own;
    const bool is_counted = own.before.samples + own.after.samples > 0;
    table.add({format_bytes(own.before.bytes()),
               format_bytes(own.after.bytes()),
               change_span(own.bytes(), format_bytes),
               is_counted ? format_bytes(own.margin()) : "?",
               change_span(each->total.bytes(), format_bytes),
               {method_label(each->method), Style::Accent}});
  }
  table.print(out);
  if (shown.size() < changed.size())
    out.line(Span("  and " + format_count(changed.size() - shown.size()) + " more; --top 0 lists all",
                  Style::Faint));
}

void write_run(llvm::json::OStream& json, const ComparedRun& run) {
  json.attribute("bytes", whole(run.answer.total_bytes));
  json.attribute("operations", run.operations > 0 ? whole(run.operations) : nullptr);
  write_decimal(json, "bytes_per_operation", bytes_of(run), run.operations > 0);
  write_decimal(json, "seconds", run.answer.seconds, run.answer.seconds > 0);
  json.attribute("samples", run.answer.samples);
  json.attribute("exact", run.answer.is_exact);
  write_recorded_field(json, run.answer.recorded);
}

void write_change(llvm::json::OStream& json, const Change& change) {
  write_decimal(json, "before", change.before.bytes());
  write_decimal(json, "after", change.after.bytes());
  write_decimal(json, "margin", change.margin(), change.before.samples + change.after.samples > 0);
}

}  // namespace

void write_comparison_text(Terminal& out, const RunComparison& comparison, std::size_t top) {
  write_totals(out, comparison);
  out.line();
  write_methods(out, comparison, top);
  if (comparison.is_per_operation()) return;
  out.line();
  out.line(Span("note: ", Style::Accent),
           "Totals compare only if both runs did the same work. If not, pass --operations.");
}

void write_comparison_json(llvm::raw_ostream& out, const RunComparison& comparison) {
  llvm::json::OStream json(out);
  json.object([&] {
    json.attribute("schema", 1);
    json.attributeObject("before", [&] { write_run(json, comparison.before); });
    json.attributeObject("after", [&] { write_run(json, comparison.after); });
    json.attributeArray("methods", [&] {
      for (const MethodChange& each : comparison.methods) {
        json.object([&] {
          json.attribute("class", each.method.class_name);
          json.attribute("method", each.method.method);
          json.attributeObject("self_bytes", [&] { write_change(json, each.own); });
          json.attributeObject("total_bytes", [&] { write_change(json, each.total); });
        });
      }
    });
    json.attribute("warnings", llvm::json::Array(comparison.warnings));
  });
  out << '\n';
}

}  // namespace jescape::report
