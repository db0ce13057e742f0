#include "report/terminal.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace jescape::report {
namespace {

const char* escape_of(Style style) {
  switch (style) {
    case Style::Plain: break;
    case Style::Strong: return "\x1b[1m";
    case Style::Faint: return "\x1b[2m";
    case Style::Good: return "\x1b[32m";
    case Style::Caution: return "\x1b[33m";
    case Style::Bad: return "\x1b[31m";
    case Style::Accent: return "\x1b[36m";
  }
  return "";
}

}  // namespace

std::size_t width_of(llvm::StringRef text) {
  if (is_plain_ascii(text)) return text.size();
  const std::string shown = printable(text);
  const int width = llvm::sys::unicode::columnWidthUTF8(shown);
  return width < 0 ? shown.size() : width;
}

void Terminal::put(const Span& span) {
  const bool styled = color_ && span.style != Style::Plain && !span.text.empty();
  if (styled) out_ << escape_of(span.style);
  if (is_plain_ascii(span.text)) {
    out_ << span.text;
  } else {
    out_ << printable(span.text);
  }
  if (styled) out_ << "\x1b[0m";
}

void Table::print(Terminal& out, unsigned indent) const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (auto [width, cell] : llvm::zip(widths, row)) width = std::max(width, width_of(cell.text));
  }
  for (const auto& row : rows_) {
    // Spaces wait for text to follow them, so that no line ends in any.
    std::size_t spaces = indent;
    for (const auto& [width, side, cell] : llvm::zip(widths, alignment_, row)) {
      const std::size_t padding = width - width_of(cell.text);
      if (side == 'r') spaces += padding;
      if (!cell.text.empty()) {
        out.stream().indent(std::exchange(spaces, 0));
        out.write(cell);
      }
      spaces += (side == 'r' ? 0 : padding) + (width == 0 ? 0 : 2);
    }
    out.line();
  }
}

}  // namespace jescape::report
