#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>

#include "report/heap/report.h"
#include "report/heap/wording.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using namespace alloc_model;

constexpr std::size_t timeline_rows = 24, timeline_width = 48, note_width = 100;
constexpr unsigned listed_outside = 3;
/// Less of the bytes outside the input is not worth a list.
constexpr double notable_share = 0.02;

std::string signed_count(std::int64_t count) {
  return (count < 0 ? "-" : "") + format_count(std::abs(count));
}
std::string signed_bytes(double bytes) { return (bytes <= -1 ? "-" : "") + format_bytes(std::abs(bytes)); }
std::string rounded_count(double count) {
  return format_count(static_cast<std::uint64_t>(std::clamp(std::round(count), 0.0, 0x1p63)));
}

/// Those that C2 leaves on the heap, and that pass the test.
std::vector<const SiteBytes*> sites_left(const HeapAnswer& answer,
                                         llvm::function_ref<bool(const SiteBytes&)> test) {
  std::vector<const SiteBytes*> sites;
  for (const SiteBytes& site : answer.sites) {
    if (site.removal != Removal::ScalarReplacement && test(site)) sites.push_back(&site);
  }
  return sites;
}

class HeapText {
 public:
  HeapText(Terminal& out, const HeapAnswer& answer)
      : out_(out),
        answer_(answer),
        is_static_(answer.source == LoadSource::StaticWeights),
        knows_all_(answer.has_collections && answer.has_lifetimes) {}

  void write_setting();
  void write_scenarios();
  void write_savings();
  void write_lines(const LineCosts& lines, source::Sources& sources, unsigned top);
  void write_humongous();
  void write_sites(unsigned top);
  void write_log(const HeapRun& run, llvm::StringRef name);
  void write_timeline(const HeapRun& run, llvm::StringRef name);
  void write_notes();

 private:
  void write_site_rows(llvm::ArrayRef<const SiteBytes*> sites, unsigned top);
  void heading(const std::string& text) {
    out_.line();
    out_.line(Span(text, Style::Strong));
  }
  /// Static weights give shares, not bytes.
  std::string volume(double bytes) const {
    return is_static_ ? format_share(std::round(bytes), std::round(answer_.total_bytes))
                      : signed_bytes(bytes);
  }
  std::string load_text() const;
  std::vector<Span> saving_row(const std::string& label, const Saving& saving) const;

  Terminal& out_;
  const HeapAnswer& answer_;
  bool is_static_;
  bool knows_all_;
};

std::string HeapText::load_text() const {
  std::string bytes = format_bytes(answer_.total_bytes);
  std::string unmatched = fmt::format("{} ({}) matched no site", format_bytes(answer_.unmatched_bytes),
                                      format_share(answer_.unmatched_bytes, answer_.total_bytes));
  switch (answer_.source) {
    case LoadSource::Recording:
      return fmt::format("JFR recording: {} in {:.1f} s, {}; {}", bytes, answer_.seconds,
                         answer_.is_exact ? "each of its " + count_of(answer_.samples, "object")
                                          : count_of(answer_.samples, "sample"),
                         unmatched);
    case LoadSource::CollapsedStacks: return fmt::format("collapsed stacks: {}; {}", bytes, unmatched);
    case LoadSource::Workload: return fmt::format("workload: {} in {:g} s", bytes, answer_.seconds);
    case LoadSource::StaticWeights: return "static weights, not measured";
  }
  return {};
}

void HeapText::write_setting() {
  const HeapConfig& config = answer_.config;
  std::string heap = name_of(config.collector).str() + ", not modelled";
  if (answer_.has_collections) {
    Geometry geometry = config.geometry();
    heap = fmt::format(
        "{}, {}{}: eden {}, survivor {}, old {}", name_of(config.collector).str(),
        config.initial_heap < config.max_heap ? format_bytes(config.initial_heap) + " growing to " : "",
        format_bytes(config.max_heap), format_bytes(geometry.eden), format_bytes(geometry.survivor),
        format_bytes(geometry.old));
  }
  out_.line(Span("Load   ", Style::Strong), Span(load_text(), is_static_ ? Style::Caution : Style::Plain));
  out_.line(Span("Heap   ", Style::Strong), heap);
  if (answer_.source != LoadSource::Workload)
    out_.line(Span("World  ", Style::Strong), answer_.is_closed_world ? "closed" : "open");
  if (answer_.left_out)
    out_.line(Span("Without", Style::Strong), " ", llvm::join(answer_.left_out->globs, ", "));
}

void HeapText::write_scenarios() {
  using Totals = const RunTotals&;
  Table table("lrrrr");
  const RecordedCollections recorded = answer_.recorded.value_or(RecordedCollections());
  const auto add = [&](std::vector<Span> cells, const Span& as_recorded) {
    if (answer_.recorded && knows_all_ && !as_recorded.text.empty()) cells.push_back(as_recorded);
    table.add(std::move(cells));
  };
  add({"", {"none", Style::Strong}, {"hotspot", Style::Strong}, {"ideal", Style::Strong}},
      {"recorded", Style::Strong});
  auto row = [&](const char* label, llvm::function_ref<Span(Totals)> cell, const Span& as_recorded = "") {
    add({label, answer_.none ? cell(answer_.none->totals) : Span("?", Style::Faint),
         cell(answer_.hotspot.totals), cell(answer_.ideal.totals)},
        as_recorded);
  };
  auto any = [&](llvm::function_ref<bool(Totals)> test) {
    return (answer_.none && test(answer_.none->totals)) || test(answer_.hotspot.totals) ||
           test(answer_.ideal.totals);
  };
  row(is_static_ ? "weight on the heap" : "allocated", [&](Totals t) { return volume(t.allocated_bytes); });
  if (answer_.has_collections) {
    row(
        is_static_ ? "young collections per nominal 10 GiB" : "young collections",
        [](Totals t) { return format_count(t.young_collections); }, format_count(recorded.young_collections));
  }
  if (knows_all_) {
    if (any([](Totals t) { return t.mixed_collections > 0; })) {
      row("  of them mixed", [](Totals t) { return format_count(t.mixed_collections); });
    }
    row(
        "full collections", [](Totals t) { return format_count(t.full_collections); },
        format_count(recorded.full_collections));
    row("promoted", [](Totals t) { return format_bytes(t.promoted_bytes); });
    if (any([](Totals t) { return t.pretenured_bytes > 0; })) {
      row(answer_.config.collector == CollectorKind::G1 ? "humongous" : "born in old",
          [](Totals t) { return format_bytes(t.pretenured_bytes); });
    }
    row(
        answer_.has_calibrated_pauses ? "pauses (calibrated)" : "pauses (assumed)",
        [](Totals t) { return format_ms(t.pause_ms); }, format_ms(recorded.pause_ms));
    row(
        "  the longest", [](Totals t) { return format_ms(t.longest_pause_ms); },
        format_ms(recorded.longest_pause_ms));
    row("TLAB refills", [](Totals t) { return rounded_count(t.tlab_refills); });
    row("TLAB waste", [](Totals t) { return format_bytes(t.tlab_waste_bytes); });
    if (any([](Totals t) { return t.out_of_memory; })) {
      row("ends in",
          [](Totals t) { return t.out_of_memory ? Span("OutOfMemoryError", Style::Bad) : Span("-"); });
    }
  }
  out_.line();
  table.print(out_);
  out_.line(
      Span("  none: no escape analysis; hotspot: what C2 does; ideal: all that is proven goes on the stack",
           Style::Faint));
  if (answer_.recorded && knows_all_)
    out_.line(Span("  recorded: what the JVM did, under its own flags; the other columns are simulated",
                   Style::Faint));
}

std::vector<Span> HeapText::saving_row(const std::string& label, const Saving& saving) const {
  std::vector<Span> row = {label, volume(saving.bytes)};
  if (answer_.has_collections) row.emplace_back(signed_count(saving.young_collections));
  if (knows_all_) {
    row.insert(row.end(), {signed_count(saving.full_collections), signed_bytes(saving.promoted_bytes),
                           format_ms(saving.pause_ms)});
  }
  return row;
}

void HeapText::write_savings() {
  heading("Saved by");
  std::vector<Span> titles = {"", is_static_ ? "weight" : "bytes", "young", "full", "promoted", "pauses"};
  titles.erase(titles.begin() + (knows_all_ ? 6 : answer_.has_collections ? 3 : 2), titles.end());
  for (Span& title : titles) title.style = Style::Faint;
  Table table("lrrrrr");
  table.add(titles);
  if (answer_.scalar_replacement)
    table.add(saving_row("scalar replacement (C2 does it)", *answer_.scalar_replacement));
  table.add(saving_row("stack allocation (C2 has none)", answer_.stack_allocation));
  if (answer_.left_out) table.add(saving_row("leaving those sites out, under C2", answer_.left_out->saving));
  table.print(out_);
  if (answer_.lock_elision) {
    out_.line("  lock elision: ", rounded_count(answer_.lock_elision->operations), " lock operations, ",
              format_ms(answer_.lock_elision->ms), "; it saves no GC work");
  }
}

void HeapText::write_lines(const LineCosts& lines, source::Sources& sources, unsigned top) {
  heading("Lines to fix");
  write_lines_to_fix(out_, lines, sources, top);
  out_.line(
      Span("  own: made by the line, or by libraries for it; total: with the other lines that it calls;",
           Style::Faint));
  out_.line(
      Span("  cost: own, and what only an edit of this line can remove. `jescape explain` has the detail.",
           Style::Faint));

  const std::vector<const SiteBytes*> outside =
      sites_left(answer_, [](const SiteBytes& site) { return !site.site.is_in_input(); });
  double bytes = 0;
  for (const SiteBytes* site : outside) bytes += site->bytes;
  if (bytes < notable_share * answer_.total_bytes) return;
  heading(fmt::format("With no line of the input on the stack: {} ({})", format_bytes(bytes),
                      format_share(bytes, answer_.total_bytes)));
  write_site_rows(outside, top == 0 ? 0 : listed_outside);
}

void HeapText::write_humongous() {
  const std::vector<const SiteBytes*> sites =
      sites_left(answer_, [](const SiteBytes& site) { return site.humongous.arrays > 0; });
  if (sites.empty()) return;
  heading("Humongous arrays");
  Table table("rl");
  for (const SiteBytes* site : sites) {
    const std::string line = line_label(site->site);
    table.add({format_bytes(site->humongous.bytes), (line.empty() ? "" : line + ": ") + site_label(*site) +
                                                        ": " + humongous_text(site->humongous)});
  }
  table.print(out_);
  out_.line(Span("  Each can start a collection. Keep them to " +
                     format_bytes(static_cast<double>(answer_.config.alignment) / 2) +
                     " with their header, or try a larger -XX:G1HeapRegionSize in --jvm.",
                 Style::Faint));
}

void HeapText::write_sites(unsigned top) {
  const std::vector<const SiteBytes*> sites = sites_left(answer_, [](const SiteBytes&) { return true; });
  if (sites.empty()) return;
  heading(is_static_ ? "Still on the heap under C2, by static weight"
                     : "Still on the heap under C2, by the bytes to be saved");
  write_site_rows(sites, top);
}

void HeapText::write_site_rows(llvm::ArrayRef<const SiteBytes*> sites, unsigned top) {
  Table table("rllll");
  std::size_t shown = top == 0 ? sites.size() : std::min<std::size_t>(top, sites.size());
  for (const SiteBytes& site : llvm::make_pointee_range(sites.take_front(shown))) {
    Span fate = site.removal == Removal::Never ? Span("heap", Style::Caution) : Span("stack", Style::Good);
    std::string line = line_label(site.site);
    table.add({volume(site.bytes), site.left_out ? Span("left out", Style::Faint) : fate,
               (line.empty() ? "" : line + ": ") + site_label(site) + ": " + cause_text(site)});
  }
  table.print(out_);
  if (shown < sites.size())
    out_.line(Span("  and " + format_count(sites.size() - shown) + " more; --top 0 lists all", Style::Faint));
}

void HeapText::write_log(const HeapRun& run, llvm::StringRef name) {
  heading("Collections under " + name.str() + ", in MiB");
  auto change = [](double before, double after) {
    return fmt::format("{:.1f} -> {:.1f}", before / mib, after / mib);
  };
  Table table("rllrrrrrr");
  table.add({"time", "kind", "cause", "eden", "survivor", "old", "promoted", "threshold", "pause"});
  for (const Collection& c : run.log) {
    table.add({fmt::format("{:.3f} s", c.seconds),
               {name_of(c.kind), c.kind == CollectionKind::Full ? Style::Caution : Style::Plain},
               c.cause,
               change(c.before.eden, c.after.eden),
               change(c.before.survivor, c.after.survivor),
               change(c.before.old, c.after.old),
               fmt::format("{:.1f}", c.promoted_bytes / mib),
               std::to_string(c.tenuring_threshold),
               format_ms(c.pause_ms)});
  }
  run.log.empty() ? out_.line("  none runs") : table.print(out_);
  if (run.totals.out_of_memory)
    out_.line(Span(fmt::format("  OutOfMemoryError at {:.3f} s", run.end.seconds), Style::Bad));
}

/// Each row shows the heap at its fullest within that part of the run.
void HeapText::write_timeline(const HeapRun& run, llvm::StringRef name) {
  heading("Heap over time under " + name.str() + " (# old, = survivor, . eden), at its fullest in each step");
  std::vector<TimelinePoint> points = run.timeline();
  double most = 1;
  for (const TimelinePoint& point : points) most = std::max(most, point.used.total());
  auto bar = [&](double bytes, char mark) {
    return std::string(std::lround(bytes / most * timeline_width), mark);
  };
  Table table("rrrrl");
  table.add({"time", "eden", "survivor", "old", ""});
  for (std::size_t row = 1, next = 0; row <= timeline_rows; ++row) {
    double until = run.end.seconds * static_cast<double>(row) / timeline_rows;
    std::optional<TimelinePoint> fullest;
    for (; next < points.size() && (points[next].seconds <= until || row == timeline_rows); ++next) {
      if (!fullest || points[next].used.total() > fullest->used.total()) fullest = points[next];
    }
    if (!fullest) continue;
    const Occupancy& used = fullest->used;
    table.add({fmt::format("{:.3f} s", fullest->seconds), format_bytes(used.eden),
               format_bytes(used.survivor), format_bytes(used.old),
               bar(used.old, '#') + bar(used.survivor, '=') + bar(used.eden, '.')});
  }
  table.print(out_);
}

void HeapText::write_notes() {
  if (!answer_.notes.empty()) out_.line();
  for (llvm::StringRef note : answer_.notes) {
    for (const char* lead = "note: "; !note.empty(); lead = "      ") {
      std::size_t end = note.size() > note_width ? note.rfind(' ', note_width) : llvm::StringRef::npos;
      out_.line(Span(lead, Style::Accent), note.take_front(end));
      note = note.substr(end).ltrim();
    }
  }
}

}  // namespace

const HeapRun* find_scenario(const HeapAnswer& answer, llvm::StringRef name) {
  if (name == "none") return answer.none ? &*answer.none : nullptr;
  return name == "hotspot" ? &answer.hotspot : name == "ideal" ? &answer.ideal : nullptr;
}

void write_heap_text(Terminal& out, const HeapAnswer& answer, const LineCosts& lines,
                     source::Sources* sources, const HeapView& view) {
  HeapText text(out, answer);
  text.write_setting();
  const bool has_lines = !lines.to_fix().empty();
  if (has_lines) text.write_lines(lines, *sources, view.top);
  text.write_humongous();
  text.write_scenarios();
  text.write_savings();
  if (!has_lines) text.write_sites(view.top);
  if (answer.has_collections && answer.has_lifetimes) {
    const HeapRun& run = *find_scenario(answer, view.scenario);
    if (view.log) text.write_log(run, view.scenario);
    if (view.timeline) text.write_timeline(run, view.scenario);
  }
  text.write_notes();
}

}  // namespace jescape::report
