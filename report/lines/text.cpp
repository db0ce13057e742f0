#include "report/lines/text.h"

#include <fmt/format.h>

#include "report/heap/wording.h"
#include "report/path_text.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using driver::Amount;
using driver::Basis;

constexpr std::size_t listed_parts = 8;

std::string location_text(const LineCost& line, source::Sources& sources) {
  const std::string path = sources.path_of(*line.line.owner);
  return line.line.line == 0 ? path : fmt::format("{}:{}", path, line.line.line);
}

std::string samples_text(const Amount& amount) {
  return amount.samples == 0 ? "" : format_count(amount.samples);
}

void write_remark(Terminal& out, llvm::StringRef indent, const char* label, const std::string& text) {
  if (!text.empty()) out.line(indent, Span(label, Style::Accent), text);
}

void write_source(Terminal& out, llvm::StringRef indent, const LineCost& line, source::Sources& sources) {
  write_remark(out, indent, "| ", source_excerpt(*line.line.owner, line.line.line, sources));
}

void write_parts(Terminal& out, const LineCost& line) {
  Table table("rl");
  for (const driver::LinePart& part : llvm::ArrayRef(line.parts).take_front(listed_parts)) {
    table.add({{bytes_or_doubt(part.amount), Style::Strong}, {part_label(part), Style::Strong}});
    for (const alloc_model::SiteBytes& objects : part.objects) {
      const bool is_notable = !objects.doubt && objects.bytes >= least_share * line.total.bytes();
      if (is_notable || &objects == &part.objects.front())
        table.add({"", fmt::format("{:>10}  {}", bytes_or_doubt(Amount(objects)), objects_text(objects))});
    }
  }
  if (line.parts.size() > listed_parts)
    table.add({"", {"and " + count_of(line.parts.size() - listed_parts, "more call"), Style::Faint}});
  table.print(out);
}

}  // namespace

void write_lines_to_fix(Terminal& out, const LineCosts& costs, source::Sources& sources, std::size_t top) {
  constexpr const char* measured_row = "{:>10} {:>5} {:>17} {:>8} {:>9} {:>9}  ";
  if (costs.is_measured())
    out.line(Span(fmt::format(measured_row, "cost", "", "95% range", "samples", "own", "total") + "line",
                  Style::Faint));
  const llvm::StringRef indent = "            ";
  for (const LineCost& line : costs.to_fix(top)) {
    const Amount& cost = line.blamed;
    out.line(Span(costs.is_measured()
                      ? fmt::format(measured_row, format_bytes(cost.bytes()),
                                    format_share(cost.bytes(), costs.whole().bytes()), range_text(cost),
                                    samples_text(cost), format_bytes(line.own.bytes()),
                                    format_bytes(line.total.bytes()))
                      : fmt::format("{:>10}  ", format_bytes(cost.bytes())),
                  Style::Strong),
             Span(location_text(line, sources), Style::Accent),
             costs.is_measured() ? "" : ": in `" + method_label(line.line) + "`",
             Span(line.is_left_out ? " (left out)" : "", Style::Faint));
    write_source(out, indent, line, sources);
    out.line(indent, costs.is_measured() ? "in `" + method_label(line.line) + "`, " : "",
             diagnosis_text(line));
    write_remarks(out, indent, remarks_on(line, costs.basis()));
  }
  if (const std::size_t rest = costs.to_fix().size() - costs.to_fix(top).size(); rest > 0)
    out.line(Span("  and " + format_count(rest) + " more; --top 0 lists all", Style::Faint));
}

void write_hot_lines(Terminal& out, const LineCosts& costs, source::Sources& sources, std::size_t top) {
  if (costs.to_fix().empty()) return out.line("The hot paths have no known allocation.");
  out.line(Span("Lines to look at first, by a rough estimate for one call of the hot paths", Style::Strong));
  write_lines_to_fix(out, costs, sources, top);
}

void write_line_cost(Terminal& out, const LineCost& line, const LineCosts& costs, source::Sources& sources) {
  out.line(Span(location_text(line, sources) + ": ", Style::Accent),
           Span(headline_of(line, costs), Style::Strong));
  write_source(out, "  ", line, sources);
  write_parts(out, line);
  if (line.own.bytes() < line.total.bytes()) {
    write_remark(out, "  ",
                 "own: ", format_bytes(line.own.bytes()) + "; other lines of the input make the rest");
  }
  if (line.blamed.bytes() > 0) {
    const bool is_all = line.blamed.bytes() == line.total.bytes();
    write_remark(out, "  ", "cost: ",
                 (is_all ? "all of it" : format_bytes(line.blamed.bytes())) + "; the largest part is " +
                     diagnosis_text(line));
  }
  write_remarks(out, "  ", remarks_on(line, costs.basis()));
}

}  // namespace jescape::report
