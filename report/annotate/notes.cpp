#include "report/annotate/notes.h"

#include <fmt/core.h>

#include "classfile/names.h"
#include "driver/costs/chosen_lines.h"
#include "report/forecast/wording.h"
#include "report/wording.h"
#include "source/line.h"

namespace jescape::report {
namespace {

using alloc_model::Fate;
using analysis::SiteKind;

/// A line with its comment keeps to this, unless the cost and one brief verdict need more.
constexpr std::size_t line_width = 120;
constexpr std::size_t comment_frame = llvm::StringLiteral(" /* jescape:  */").size();
constexpr llvm::StringLiteral separator = "; ";

/// What comes first on a line.
enum class Interest : std::uint8_t { Avoidable, OnHeap, Lock, Removed, OnThrow };

struct Verdict {
  Interest interest;
  Style style;
  std::string full;
  /// Without the object.
  std::string brief;
};

/// The type is one word, so that a person's remark is not taken for it.
std::string short_label(const analysis::Site& site) {
  std::string type = classfile::simple_name(*site.type);
  std::ranges::replace_if(type, [](char letter) { return llvm::StringRef(" ;,()").contains(letter); }, '?');
  switch (site.kind) {
    case SiteKind::New:
    case SiteKind::Array: break;
    case SiteKind::Lambda: return type + " lambda";
    case SiteKind::Concat: return type + " concat";
    case SiteKind::Box: return type + " box";
    case SiteKind::Call: return type + " result";
  }
  return "new " + type;
}

/// That an object which escapes is on the heap goes without saying.
std::string fate_suffix(const Finding& finding) {
  const Fate fate = finding.fate->fate;
  if (fate == Fate::CouldBeOnStack) return ", heap[" + name_of(finding.fate->cause.obstacle).str() + "]";
  if (fate == Fate::Heap && finding.site->verdict != analysis::Verdict::NoEscape) return "";
  return ", " + fate_text(fate).str();
}

Interest interest_of(const Finding& finding) {
  const Fate fate = finding.fate->fate;
  if (fate == Fate::ScalarReplaced) return Interest::Removed;
  if (fate == Fate::CouldBeOnStack) return Interest::Avoidable;
  return finding.site->reason == analysis::Reason::Thrown ? Interest::OnThrow : Interest::OnHeap;
}

Verdict verdict_of(const Finding& finding) {
  const analysis::Site& site = *finding.site;
  const Interest interest = interest_of(finding);
  const std::string label = verdict_label(site.verdict, site.reason), fate = fate_suffix(finding);
  return {interest, interest == Interest::OnThrow ? Style::Faint : style_of(site.verdict),
          label + " " + short_label(site) + fate, label + fate};
}

/// In one wording, and as many as there is room for, but at least one.
std::vector<Span> worded(llvm::ArrayRef<Verdict> verdicts, std::string Verdict::* wording, std::size_t room) {
  std::vector<Span> notes;
  std::size_t width = 0, left_out = 0;
  for (const Verdict& verdict : verdicts) {
    const auto is_alike = [&](const Verdict& other) { return other.*wording == verdict.*wording; };
    if (llvm::find_if(verdicts, is_alike) != &verdict) continue;
    const std::size_t count = llvm::count_if(verdicts, is_alike);
    const std::string text = verdict.*wording + (count > 1 ? fmt::format(" x{}", count) : "");
    width += width_of(text) + (notes.empty() ? 0 : separator.size());
    if (notes.empty() || width <= room) {
      notes.emplace_back(text, verdict.style);
    } else {
      left_out += count;
    }
  }
  if (left_out > 0) notes.emplace_back(fmt::format("+{} more", left_out), Style::Faint);
  return notes;
}

std::string joined(std::string text, llvm::ArrayRef<Span> notes) {
  for (const Span& note : notes) text += (text.empty() ? "" : separator.str()) + note.text;
  return text;
}

std::vector<Span> fitted(std::vector<Verdict> verdicts, std::size_t room) {
  llvm::stable_sort(verdicts,
                    [](const Verdict& left, const Verdict& right) { return left.interest < right.interest; });
  std::vector<Span> full = worded(verdicts, &Verdict::full, SIZE_MAX);
  return width_of(joined("", full)) <= room ? full : worded(verdicts, &Verdict::brief, room);
}

/// "COST 2.0 GiB (41%) [eager-log]", "total 96 MiB (2%)", "~96 B/call".
std::string cost_comment(const LineCost& line, const LineCosts& costs) {
  const std::string idiom = line.advice.empty() ? "" : " [" + name_of(line.advice.front().idiom).str() + "]";
  if (!costs.is_measured()) return "~" + format_bytes(line.total.bytes()) + "/call" + idiom;
  const bool is_blamed = line.blamed.bytes() > 0;
  const driver::Amount& amount = is_blamed ? line.blamed : line.total;
  const char* cost_label = driver::stands_out(line, costs) ? "COST" : "cost";
  return fmt::format("{} {} ({}){}", is_blamed ? cost_label : "total", amount_text(amount, costs.basis()),
                     format_share(amount.bytes(), costs.whole().bytes()), idiom);
}

}  // namespace

LineNotes notes_of(const FileFindings& findings, const driver::CheckedSource& source,
                   llvm::ArrayRef<const LineCost*> lines, const LineCosts& costs) {
  const auto is_written = [&](std::uint32_t line) {
    return line != 0 && line <= findings.file->lines.size() && !source.generated_lines.contains(line);
  };
  LineNotes notes;
  for (const LineCost* cost : lines) {
    if (is_written(cost->line.line)) notes[cost->line.line].cost = cost;
  }

  std::map<std::uint32_t, std::vector<Verdict>> verdicts;
  const auto add = [&](classfile::Place place, Verdict verdict) {
    const std::uint32_t line = source::source_line(place).value_or(0);
    if (costs.is_measured() ? notes.contains(line) : is_written(line))
      verdicts[line].push_back(std::move(verdict));
  };
  for (const Finding& each : findings.sites) {
    if (each.fate->fate != Fate::NotReached) add(each.site->place, verdict_of(each));
  }
  for (const LockFinding& each : findings.locks)
    add(each.lock->place, {Interest::Lock, Style::Accent, lock_text(each), lock_text(each)});

  // Old comments take no room, or annotating again would change them.
  const std::string bare = source::with_marks(findings.file->text, source.lexed, {});
  const std::vector<llvm::StringRef> bare_lines = source::split_lines(bare);
  for (auto& [line, all] : verdicts) {
    LineNote& note = notes[line];
    std::size_t taken = comment_frame + (line <= bare_lines.size() ? width_of(bare_lines[line - 1]) : 0);
    if (note.cost) taken += cost_comment(*note.cost, costs).size() + separator.size();
    note.verdicts = fitted(std::move(all), line_width - std::min(taken, line_width));
  }
  return notes;
}

source::LineTexts comments_of(const LineNotes& notes, const LineCosts& costs) {
  source::LineTexts comments;
  for (const auto& [line, note] : notes)
    comments[line] = joined(note.cost ? cost_comment(*note.cost, costs) : "", note.verdicts);
  return comments;
}

}  // namespace jescape::report
