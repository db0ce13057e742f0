// Text for people, with or without colour.
//
// Invariant: whatever goes through `write` or `line` stays text. Control characters, line breaks among
// them, come out as escapes such as `\x1b`, so a class file cannot move the cursor or forge a line.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/text.h"

namespace jescape::report {

enum class Style : std::uint8_t { Plain, Strong, Faint, Good, Caution, Bad, Accent };

struct Span {
  Span(std::string content, Style look = Style::Plain) : text(std::move(content)), style(look) {}
  Span(llvm::StringRef content, Style look = Style::Plain) : text(content), style(look) {}
  Span(const char* content, Style look = Style::Plain) : text(content), style(look) {}

  std::string text;
  Style style;
};

class Terminal {
 public:
  Terminal(llvm::raw_ostream& out, bool color) : out_(out), color_(color) {}

  /// Each part is a string or a Span: `out.line("found ", Span(name, Style::Strong))`.
  template <typename... Parts>
  void write(const Parts&... parts) {
    (put(parts), ...);
  }
  template <typename... Parts>
  void line(const Parts&... parts) {
    write(parts...);
    out_ << '\n';
  }

  llvm::raw_ostream& stream() { return out_; }
  bool has_color() const { return color_; }

 private:
  void put(const Span& span);

  llvm::raw_ostream& out_;
  bool color_;
};

/// How many columns a Terminal takes for it.
std::size_t width_of(llvm::StringRef text);

/// Rows in columns, two spaces apart.
class Table {
 public:
  /// A letter for each column: `l` aligns it left, `r` right.
  explicit Table(llvm::StringRef alignment) : alignment_(alignment) {}

  void add(std::vector<Span> row) { rows_.push_back(std::move(row)); }
  void print(Terminal& out, unsigned indent = 2) const;

 private:
  std::string alignment_;
  std::vector<std::vector<Span>> rows_;
};

}  // namespace jescape::report
