#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include "report/heap/wording.h"
#include "report/html/blocks.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using alloc_model::HeapAnswer;
using alloc_model::HeapRun;
using alloc_model::RunTotals;
using llvm::json::OStream;

constexpr std::size_t listed_sites = 20;

struct Scenario {
  const char* name;
  const char* meaning;
  const HeapRun* run;
};

std::vector<Scenario> scenarios_of(const HeapAnswer& heap) {
  std::vector<Scenario> scenarios;
  if (heap.none) scenarios.push_back({"No escape analysis", "Every object is on the heap.", &*heap.none});
  scenarios.push_back(
      {"HotSpot", "What C2 does today: it replaces some objects with scalars.", &heap.hotspot});
  scenarios.push_back({"Ideal stack allocation",
                       "All that is proven to die in a frame goes on the stack. No JVM does this: it bounds "
                       "what edits to such objects can save.",
                       &heap.ideal});
  return scenarios;
}

std::string summary_of(const HeapAnswer& heap) {
  if (!heap.is_measured()) {
    return "There is no profile, so nothing here was measured. Pass `--profile FILE` with a JFR recording "
           "for bytes, collections and the heap over time.";
  }
  return fmt::format("Simulated from the profile, for {} with a heap of up to {}.",
                     name_of(heap.config.collector).str(),
                     format_bytes(static_cast<double>(heap.config.max_heap)));
}

bool shows_recorded(const HeapAnswer& heap) {
  return heap.recorded && heap.has_collections && heap.has_lifetimes;
}

void write_rows(OStream& json, const HeapAnswer& heap, llvm::ArrayRef<Scenario> scenarios) {
  const auto row = [&](const char* label, auto cell, const std::string& as_recorded = "") {
    json.array([&] {
      json.value(label);
      for (const Scenario& scenario : scenarios) json.value(cell(scenario.run->totals));
      if (shows_recorded(heap)) json.value(as_recorded);
    });
  };
  using Totals = const RunTotals&;
  if (!heap.is_measured()) {
    const double whole = scenarios.front().run->totals.allocated_bytes;
    if (whole == 0) return;
    return row("Allocation, weighted by size and loop depth",
               [&](Totals totals) { return format_share(totals.allocated_bytes, whole); });
  }
  row("Allocated", [](Totals totals) { return format_bytes(totals.allocated_bytes); });
  if (!heap.has_collections) return;
  const alloc_model::RecordedCollections recorded =
      heap.recorded.value_or(alloc_model::RecordedCollections());
  row(
      "Young collections", [](Totals totals) { return format_count(totals.young_collections); },
      format_count(recorded.young_collections));
  if (!heap.has_lifetimes) return;
  row(
      "Full collections", [](Totals totals) { return format_count(totals.full_collections); },
      format_count(recorded.full_collections));
  row("Promoted", [](Totals totals) { return format_bytes(totals.promoted_bytes); });
  row(
      heap.has_calibrated_pauses ? "Pauses (calibrated)" : "Pauses (assumed)",
      [](Totals totals) { return format_ms(totals.pause_ms); }, format_ms(recorded.pause_ms));
  row("Runs out of memory", [](Totals totals) { return totals.out_of_memory ? "yes" : "no"; });
}

void write_savings(OStream& json, const HeapAnswer& heap) {
  if (!heap.is_measured()) return;
  using Saving = const alloc_model::Saving&;
  const auto row = [&](const char* label, auto cell) {
    json.array([&] {
      json.value(label);
      if (heap.scalar_replacement) json.value(cell(*heap.scalar_replacement));
      json.value(cell(heap.stack_allocation));
    });
  };
  const auto bytes = [](double count) { return (count <= -1 ? "-" : "") + format_bytes(std::abs(count)); };
  const auto count = [](std::int64_t number) {
    return (number < 0 ? "-" : "") + format_count(std::abs(number));
  };
  row("", [&](Saving saving) {
    return &saving == &heap.stack_allocation ? "Stack allocation (C2 has none)"
                                             : "Scalar replacement (C2 does it)";
  });
  row("Bytes", [&](Saving saving) { return bytes(saving.bytes); });
  if (!heap.has_collections) return;
  row("Young collections", [&](Saving saving) { return count(saving.young_collections); });
  if (!heap.has_lifetimes) return;
  row("Full collections", [&](Saving saving) { return count(saving.full_collections); });
  row("Promoted", [&](Saving saving) { return bytes(saving.promoted_bytes); });
  row("Pauses", [](Saving saving) { return format_ms(saving.pause_ms); });
}

void write_scenario(OStream& json, const HeapAnswer& heap, const Scenario& scenario) {
  json.attribute("name", scenario.name);
  json.attribute("meaning", scenario.meaning);
  json.attributeArray("timeline", [&] {
    if (!heap.is_measured() || !heap.has_collections || !heap.has_lifetimes) return;
    for (const alloc_model::TimelinePoint& point : scenario.run->timeline()) {
      json.value({point.seconds, std::round(point.used.eden), std::round(point.used.survivor),
                  std::round(point.used.old)});
    }
  });
}

void write_site(OStream& json, const alloc_model::SiteBytes& row, double total, const SiteNumbers& numbers) {
  const classfile::Place place = row.site.place;
  write_spot_fields(json, row.site, cause_text(row));
  const auto site = numbers.find({place.method, place.bci});
  json.attribute("site", site == numbers.end() ? std::nullopt : std::optional(site->second));
  json.attribute("type", row.type);
  json.attribute("bytes", std::round(row.bytes));
  json.attribute("share", format_share(row.bytes, total));
}

}  // namespace

void write_heap_block(OStream& json, const HeapAnswer& heap, const SiteNumbers& numbers) {
  const std::vector<Scenario> scenarios = scenarios_of(heap);
  json.attribute("measured", heap.is_measured());
  json.attribute("timed", heap.seconds > 0);
  json.attribute("summary", summary_of(heap));
  // Those on static weights are about simulated collections, which the page does not show.
  json.attribute("notes", heap.is_measured() ? heap.notes : std::vector<std::string>());
  json.attribute("warnings", heap.warnings);
  json.attributeArray("rows", [&] { write_rows(json, heap, scenarios); });
  json.attributeArray("savings", [&] { write_savings(json, heap); });
  json.attributeArray("scenarios", [&] {
    for (const Scenario& scenario : scenarios) json.object([&] { write_scenario(json, heap, scenario); });
    if (!shows_recorded(heap)) return;
    json.value(
        llvm::json::Object{{"name", "Recorded"},
                           {"meaning", "What the JVM did, under its own flags. The others are simulated."},
                           {"timeline", llvm::json::Array()}});
  });

  std::vector<const alloc_model::SiteBytes*> rows;
  double total = 0;
  for (const alloc_model::SiteBytes& row : heap.sites) {
    if (row.removal == alloc_model::Removal::ScalarReplacement) continue;
    total += row.bytes;
    // What a profile saw under a line of the input is listed with that line.
    if (!heap.is_measured() || !row.site.is_in_input()) rows.push_back(&row);
  }
  if (heap.is_measured()) total = heap.total_bytes;
  llvm::stable_sort(rows, [](const auto* left, const auto* right) { return left->bytes > right->bytes; });
  json.attributeArray("sites", [&] {
    for (const auto* row : llvm::ArrayRef(rows).take_front(listed_sites))
      json.object([&] { write_site(json, *row, total, numbers); });
  });
}

}  // namespace jescape::report
