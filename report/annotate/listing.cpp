#include "report/annotate/listing.h"

#include <fmt/core.h>

#include "driver/costs/chosen_lines.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

/// A remark under a line is wrapped to this many columns.
constexpr std::size_t remark_width = 100;

class Listing {
 public:
  Listing(Terminal& out, const source::SourceFile& file, const LineCosts& costs)
      : out_(out), file_(file), costs_(costs), digits_(std::to_string(file.lines.size()).size()) {}

  void write_heading() {
    out_.line(Span(file_.disk_path.empty() ? file_.relative_path : file_.disk_path, Style::Strong));
    out_.line(Span("  " + figures("cost", costs_.is_measured() ? "total" : "a call"), Style::Faint));
  }

  void write_gap() { out_.line(Span(empty_margin() + ":", Style::Faint)); }

  void write_line(std::uint32_t line, const LineNote& note) {
    const bool stands_out = note.cost && driver::stands_out(*note.cost, costs_);
    const std::string text = file_.line_text(line);
    out_.write(Span(stands_out ? "> " : "  ", Style::Bad),
               Span(note.cost ? figures(cell(note.cost->blamed), cell(note.cost->total)) : figures("", ""),
                    stands_out ? Style::Bad : Style::Plain),
               Span(fmt::format("  {:>{}} |{}", line, digits_, text.empty() ? "" : " "), Style::Faint),
               Span(text, stands_out ? Style::Strong : Style::Plain));
    const char* separator = "  // ";
    for (const Span& verdict : note.verdicts)
      out_.write(Span(std::exchange(separator, "; "), Style::Faint), verdict);
    out_.line();
    if (stands_out) write_remarks(*note.cost);
  }

 private:
  static std::string cell(const driver::Amount& amount) {
    return amount.bytes() > 0 ? format_bytes(amount.bytes()) : "";
  }

  /// An estimate knows no callers, and so has one figure.
  std::string figures(llvm::StringRef cost, llvm::StringRef total) const {
    return costs_.is_measured() ? fmt::format("{:>8}  {:>8}", cost, total) : fmt::format("{:>8}", total);
  }

  std::string empty_margin() const { return fmt::format("  {}  {:>{}} ", figures("", ""), "", digits_); }

  void write_remarks(const LineCost& line) {
    if (costs_.is_measured())
      write_remark("cost: ", figure_text(line.blamed, costs_) +
                                 (is_rough(line.blamed) ? "; too few samples to trust" : ""));
    write_remark("what: ", diagnosis_text(line));
    if (!line.advice.empty()) write_remark("help: ", advice_text(line.advice.front(), costs_.basis()));
  }

  void write_remark(const char* label, llvm::StringRef text) {
    for (; !text.empty(); label = "      ") {
      const std::size_t end =
          text.size() > remark_width ? text.rfind(' ', remark_width) : llvm::StringRef::npos;
      out_.line(Span(empty_margin() + "= ", Style::Faint), Span(label, Style::Accent), text.take_front(end));
      text = text.substr(end).ltrim();
    }
  }

  Terminal& out_;
  const source::SourceFile& file_;
  const LineCosts& costs_;
  std::size_t digits_;
};

}  // namespace

void write_listing(Terminal& out, const source::SourceFile& file, const LineNotes& notes,
                   const LineCosts& costs, unsigned context) {
  Listing listing(out, file, costs);
  listing.write_heading();
  const LineNote nothing;
  std::uint32_t printed = 0;
  for (std::uint32_t line = 1; line <= file.lines.size(); ++line) {
    const auto nearest = notes.lower_bound(line - std::min(line, context));
    if (nearest == notes.end() || nearest->first > std::uint64_t{line} + context) continue;
    if (printed != 0 && printed + 1 != line) listing.write_gap();
    printed = line;
    const auto here = notes.find(line);
    listing.write_line(line, here == notes.end() ? nothing : here->second);
  }
  out.line();
}

}  // namespace jescape::report
