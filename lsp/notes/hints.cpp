#include "lsp/notes/hints.h"

#include <fmt/core.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "driver/costs/chosen_lines.h"
#include "report/finding_wording.h"
#include "report/forecast/wording.h"
#include "report/lines/wording.h"

namespace jescape::lsp {
namespace {

using alloc_model::Fate;
using driver::Finding;

constexpr std::size_t listed_verdicts = 3;

llvm::SmallVector<Finding> costly_sites(const LineFacts& line) {
  const bool calls_cost = line.cost && line.cost->total.on_heap() > 0;
  return llvm::to_vector(llvm::make_filter_range(line.sites, [&](const Finding& each) {
    // A class is initialised once, and a callee may make its result only now and then.
    return each.fate->fate >= Fate::CouldBeOnStack && !each.site->place.method->is_class_initializer() &&
           (calls_cost || each.site->kind != analysis::SiteKind::Call);
  }));
}

/// Its size is that of one object, such as a string without its characters.
bool may_bring_more(const Finding& finding) {
  return finding.site->kind == analysis::SiteKind::Call || finding.site->kind == analysis::SiteKind::Concat;
}

/// What keeps it on the heap.
llvm::StringRef cause_code(const Finding& finding) {
  if (finding.site->verdict != analysis::Verdict::NoEscape) return name_of(finding.site->reason);
  const alloc_model::Obstacle obstacle = finding.fate->cause.obstacle;
  // That it leaves a callee which C2 compiles apart would read as a verdict.
  return obstacle == alloc_model::Obstacle::Escapes ? "" : name_of(obstacle);
}

/// " 24 B", " 48 B+ in a loop"; nothing unless each has a constant size.
std::optional<std::string> size_text(llvm::ArrayRef<Finding> sites) {
  std::uint64_t bytes = 0;
  for (const Finding& each : sites) {
    if (!each.bytes) return std::nullopt;
    bytes += *each.bytes;
  }
  const bool is_in_loop = llvm::all_of(sites, [](const Finding& each) { return each.site->loop_depth > 0; });
  return " " + report::format_bytes(static_cast<double>(bytes)) +
         (llvm::any_of(sites, may_bring_more) ? "+" : "") + (is_in_loop ? " in a loop" : "");
}

std::string measured_text(const driver::LineCost& cost, const driver::LineCosts& costs) {
  const bool is_blamed = cost.blamed.bytes() > 0;
  const double bytes = (is_blamed ? cost.blamed : cost.total).bytes();
  return fmt::format(" {} ({}){}", report::format_bytes(bytes),
                     report::format_share(bytes, costs.whole().bytes()), is_blamed ? "" : " in calls");
}

/// Whether the figure of the whole line is worth showing.
bool has_figure(const LineFacts& line) {
  if (!line.cost) return false;
  // A line has the first name among its methods, and an enum's initialiser calls `$values` on its own line.
  const bool runs_once = line.cost->line.method == "<clinit>" || line.cost->line.method == "$values";
  return line.costs->is_measured() || (driver::is_likely(*line.cost) && !runs_once);
}

bool calls_nothing_costly(const driver::LineCost& cost) {
  return llvm::all_of(
      cost.parts, [](const driver::LinePart& part) { return part.kind == driver::LinePart::Kind::Itself; });
}

std::string bytes_text(const LineFacts& line, llvm::ArrayRef<Finding> costly) {
  if (line.costs->is_measured()) return measured_text(*line.cost, *line.costs);
  const std::optional<std::string> size = costly.empty() ? std::nullopt : size_text(costly);
  if (!has_figure(line) ||
      (size && calls_nothing_costly(*line.cost) && llvm::none_of(costly, may_bring_more)))
    return size.value_or("");
  return " ~" + report::format_bytes(line.cost->total.bytes()) + "/call";
}

Fate fate_of(const LineFacts& line, llvm::ArrayRef<Finding> costly) {
  if (line.costs->is_measured() && line.cost->total.on_heap() == 0) return Fate::ScalarReplaced;
  const auto is_avoidable = [](const Finding& each) { return each.fate->fate == Fate::CouldBeOnStack; };
  // Another call on the line may keep objects that are no site's.
  const bool is_all_in_sites = !has_figure(line) || line.cost->parts.size() == 1 ||
                               line.cost->total.by_fate[static_cast<int>(alloc_model::Removal::Never)] == 0;
  return is_all_in_sites && !costly.empty() && llvm::all_of(costly, is_avoidable) ? Fate::CouldBeOnStack
                                                                                  : Fate::Heap;
}

/// " [format]": the idiom that has advice, or else what keeps the last of the objects on the heap.
std::string tag_text(const LineFacts& line, llvm::ArrayRef<Finding> costly) {
  if (line.costs->is_measured() && line.cost->blamed.bytes() == 0) return "";
  llvm::StringRef code = costly.empty() ? "" : cause_code(costly.back());
  if (line.cost && !line.cost->advice.empty()) code = report::name_of(line.cost->advice.front().idiom);
  return code.empty() ? "" : " [" + code.str() + "]";
}

}  // namespace

std::string cost_hint(const LineFacts& line) {
  const auto costly = costly_sites(line);
  if (!has_figure(line) && (costly.empty() || line.costs->is_measured())) return "";
  const Fate fate = fate_of(line, costly);
  // VS Code cuts a line's hints at 43 characters.
  const llvm::StringRef words = fate == Fate::CouldBeOnStack ? "NoEscape: heap" : report::fate_text(fate);
  return words.str() + bytes_text(line, costly) + tag_text(line, costly);
}

std::string verdict_hint(const LineFacts& line) {
  llvm::MapVector<std::string, unsigned, std::map<std::string, unsigned>> counts;
  for (const Finding& each : line.sites) {
    ++counts[report::verdict_label(each.site->verdict, each.site->reason) + ": " +
             report::fate_text(each.fate->fate).str() + size_text(each).value_or("")];
  }
  for (const driver::LockFinding& each : line.locks) counts[report::lock_text(each)] = 1;

  std::vector<std::string> parts;
  unsigned left_out = 0;
  for (const auto& [index, entry] : llvm::enumerate(counts)) {
    if (index < listed_verdicts) {
      parts.push_back(entry.first + (entry.second > 1 ? fmt::format(" x{}", entry.second) : ""));
    } else {
      left_out += entry.second;
    }
  }
  if (left_out > 0) parts.push_back(fmt::format("+{} more", left_out));
  if (has_figure(line) && line.has_telling_cost())
    parts.push_back((parts.empty() ? "heap" : "line") + bytes_text(line, {}) + tag_text(line, {}));
  return llvm::join(parts, "; ");
}

}  // namespace jescape::lsp
