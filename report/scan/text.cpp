#include "report/scan/text.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>

#include "report/finding_wording.h"
#include "report/forecast/wording.h"
#include "report/lines/text.h"
#include "report/path_text.h"

namespace jescape::report {
namespace {

using alloc_model::Fate;
using analysis::Extent;
using analysis::SiteKind;
using analysis::Verdict;

constexpr std::size_t listed_reasons = 5;

void write_verdict_table(Terminal& out, llvm::ArrayRef<Finding> sites) {
  std::map<Verdict, std::map<SiteKind, std::size_t>> counts;
  for (const Finding& finding : sites) ++counts[finding.site->verdict][finding.site->kind];
  Table table("lrrrrrrrr");
  std::vector<Span> titles = {"", {"sites", Style::Faint}, ""};
  for (const SiteKind kind : all_up_to(SiteKind::Call)) titles.emplace_back(name_of(kind), Style::Faint);
  table.add(titles);
  for (const Verdict verdict : all_up_to(Verdict::GlobalEscape)) {
    std::size_t total = 0;
    for (const auto& [kind, count] : counts[verdict]) total += count;
    std::vector<Span> row = {{name_of(verdict), style_of(verdict)},
                             {format_count(total), Style::Strong},
                             format_share(total, sites.size())};
    for (const SiteKind kind : all_up_to(SiteKind::Call))
      row.emplace_back(format_count(counts[verdict][kind]));
    table.add(row);
  }
  table.print(out);
}

bool has_fates_of_no_escape(const Findings& findings) {
  return llvm::all_of(findings.sites, [](const Finding& each) {
    return each.fate || each.site->verdict != Verdict::NoEscape;
  });
}

void write_totals(Terminal& out, const Findings& findings) {
  const auto count = [](const auto& items, auto test) { return format_count(llvm::count_if(items, test)); };
  const auto with_fate = [&](Fate fate) {
    return count(findings.sites, [&](const Finding& each) { return each.fate && each.fate->fate == fate; }) +
           " " + fate_text(fate).str();
  };
  const auto with_extent = [&](Extent extent) {
    return count(findings.sites, [&](const Finding& each) { return each.site->extent == extent; });
  };
  Table table("ll");
  table.add({"Under C2", !has_fates_of_no_escape(findings)
                             ? "--fates counts what becomes of the NoEscape"
                             : fmt::format("of the NoEscape, {}, {}, {}, {}", with_fate(Fate::ScalarReplaced),
                                           with_fate(Fate::CouldBeOnStack), with_fate(Fate::Heap),
                                           with_fate(Fate::NotReached))});
  table.add(
      {"Escapes", fmt::format("{} on some paths only, {} only on the way to a throw, {} captured by a caller",
                              with_extent(Extent::SomePaths), with_extent(Extent::ThrowOnly),
                              count(findings.sites,
                                    [](const Finding& each) { return !each.site->captured_by.empty(); }))});
  table.add({"Locks",
             fmt::format("{} of {} elidable",
                         count(findings.locks, [](const LockFinding& each) { return each.lock->elidable; }),
                         format_count(findings.locks.size()))});
  if (!findings.missing.empty()) {
    table.add(
        {{"Missing", Style::Caution},
         count_of(findings.missing.size(), "class") + "; supplying libraries with --classpath proves more"});
  }
  table.print(out);
}

void write_reasons(Terminal& out, llvm::ArrayRef<Finding> sites) {
  std::map<analysis::Reason, std::size_t> counts;
  for (const Finding& finding : sites) ++counts[finding.site->reason];
  counts.erase(analysis::Reason::None);
  if (counts.empty()) return;
  std::vector<std::pair<analysis::Reason, std::size_t>> commonest(counts.begin(), counts.end());
  llvm::stable_sort(commonest,
                    [](const auto& left, const auto& right) { return left.second > right.second; });
  Table table("rll");
  for (const auto& [reason, count] : llvm::ArrayRef(commonest).take_front(listed_reasons)) {
    table.add({format_count(count), {name_of(reason), Style::Accent}, reason_text(reason)});
  }
  out.line();
  out.line(Span("Commonest reasons to escape", Style::Strong));
  table.print(out);
}

void write_first_look(Terminal& out, const Findings& findings, const FirstLook& look,
                      source::Sources& sources) {
  const auto& [hot, costly, top] = look;
  if (hot) return write_hot_lines(out, *hot, sources, top);
  if (costly.empty())
    return out.line("No site that runs again and again is proven NoEscape and still costs heap.");
  out.line(Span("Proven NoEscape and still on the heap, the most used first; --hot ranks by your paths",
                Style::Strong));
  for (const Finding& finding : costly.take_front(top)) {
    out.line(Span(sources.location_of(finding.site->place) + ": ", Style::Accent), subject_text(finding),
             ": ", obstacle_text(finding));
  }
  if (costly.size() > top) {
    const std::string count = has_fates_of_no_escape(findings) ? format_count(costly.size() - top) + " " : "";
    out.line(Span(fmt::format("and {}more: --fate {} lists them", count, name_of(Fate::CouldBeOnStack).str()),
                  Style::Faint));
  }
}

void write_list_line(Terminal& out, const Finding& finding, source::Sources& sources) {
  const analysis::Site& site = *finding.site;
  out.write(sources.location_of(site.place), ": ", verdict_span(site), ": ", subject_text(finding), "; ",
            fate_with_cause(finding));
  if (site.guess != analysis::Guess::None) out.write("; its path is a guess");
  if (site.extent > Extent::EveryPath) out.write("; ", extent_text(site));
  if (!site.captured_by.empty()) out.write("; ", captured_text(site));
  out.line();
}

void write_locks(Terminal& out, llvm::ArrayRef<LockFinding> locks, source::Sources& sources) {
  for (const auto& [finding, count] : driver::count_alike(locks)) {
    const classfile::Place place = finding.lock->place;
    out.line(sources.location_of(place), ": ",
             Span(lock_text(finding), finding.lock->elidable ? Style::Good : Style::Plain), " in `",
             member_label(*place.method), "`", count > 1 ? fmt::format(" x{}", count) : "");
  }
}

void write_last_line(Terminal& out, const Findings& findings) {
  std::string text =
      fmt::format("{} ({})", count_of(findings.sites.size(), "site"), assumptions_text(findings));
  const auto may_be_captured = [](const Finding& each) { return each.site->verdict == Verdict::ArgEscape; };
  if (!findings.has_all_captors && llvm::any_of(findings.sites, may_be_captured)) {
    text += "; --callers 4 looks further up for callers that capture";
  }
  out.line(Span(text, Style::Faint));
}

void write_explanation(Terminal& out, const Finding& finding, source::Sources& sources, Frames frames) {
  const Story story = story_of(finding, frames);
  out.line(verdict_span(*finding.site), ": ", Span(story.headline, Style::Strong));
  write_path(out, {.outcome = "", .path = story.path, .hint = ""}, sources);
  write_remarks(out, "  ", story.remarks);
}

}  // namespace

void write_scan_summary(Terminal& out, const Findings& findings, const FirstLook& look,
                        source::Sources& sources) {
  out.line(Span(findings.title, Style::Strong),
           fmt::format(": {} in {} of {} ({})", count_of(findings.sites.size(), "allocation site"),
                       count_of(findings.results.size(), "method"),
                       count_of(findings.classes.size(), "class"), assumptions_text(findings)));
  out.line();
  write_verdict_table(out, findings.sites);
  out.line();
  write_totals(out, findings);
  write_reasons(out, findings.sites);
  out.line();
  write_first_look(out, findings, look, sources);
  out.line();
  out.line(Span("`jescape explain INPUT File.java:LINE` says why; --list, --verdict or --class lists sites.",
                Style::Faint));
}

void write_scan_list(Terminal& out, const Findings& findings, source::Sources& sources) {
  for (const Finding& finding : findings.sites) write_list_line(out, finding, sources);
  write_locks(out, findings.locks, sources);
  write_last_line(out, findings);
}

void write_explanations(Terminal& out, const driver::Explained& explained, source::Sources& sources,
                        Frames frames) {
  for (const LineCost* line : explained.lines) {
    if (driver::is_plain(*line) && !explained.costs.lines.is_measured() && !explained.findings.sites.empty())
      continue;
    write_line_cost(out, *line, explained.costs.lines, sources);
    out.line();
  }
  const Findings& findings = explained.findings;
  for (const Finding& finding : findings.sites) {
    write_explanation(out, finding, sources, frames);
    out.line();
  }
  write_locks(out, findings.locks, sources);
  if (!findings.locks.empty()) out.line();
  write_last_line(out, findings);
}

}  // namespace jescape::report
