#include "report/annotate/patch.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace jescape::report {
namespace {

constexpr std::size_t context = 3;

/// With their line feeds, which alone end a line in a patch.
std::vector<llvm::StringRef> patch_lines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

/// As git spells it.
std::string header_name(const std::string& path) {
  const auto needs_escape = [](unsigned char byte) {
    return byte < ' ' || byte > '~' || byte == '"' || byte == '\\';
  };
  if (llvm::none_of(path, needs_escape)) return llvm::is_contained(path, ' ') ? path + "\t" : path;
  std::string quoted;
  for (const unsigned char byte : path)
    quoted += needs_escape(byte) ? fmt::format("\\{:03o}", byte) : std::string(1, byte);
  return '"' + quoted + '"';
}

class PatchWriter {
 public:
  PatchWriter(Terminal& out, llvm::StringRef before, llvm::StringRef after)
      : out_(out),
        on_screen_(out.has_color() || out.stream().is_displayed()),
        before_(patch_lines(before)),
        after_(patch_lines(after)) {
    after_.resize(before_.size());
  }

  void write_hunks() {
    for (std::size_t change = next_change(0); change < before_.size();) {
      const std::size_t first = change - std::min(change, context);
      std::size_t last = change;
      while ((change = next_change(last + 1)) < before_.size() && change <= last + 2 * context + 1)
        last = change;
      write_hunk(first, std::min(last + context + 1, before_.size()));
    }
  }

 private:
  std::size_t next_change(std::size_t line) const {
    while (line < before_.size() && before_[line] == after_[line]) ++line;
    return line;
  }

  void write_hunk(std::size_t first, std::size_t end) {
    out_.line(Span(fmt::format("@@ -{0},{1} +{0},{1} @@", first + 1, end - first), Style::Accent));
    for (std::size_t line = first; line < end; ++line) {
      if (before_[line] == after_[line]) {
        write_line(" ", before_[line], Style::Plain);
      } else {
        write_line("-", before_[line], Style::Bad);
        write_line("+", after_[line], Style::Good);
      }
    }
  }

  void write_line(const std::string& sign, llvm::StringRef line, Style style) {
    if (on_screen_) return out_.line(Span(sign + line.rtrim("\r\n").str(), style));
    out_.stream() << sign << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  }

  Terminal& out_;
  bool on_screen_;
  std::vector<llvm::StringRef> before_;
  std::vector<llvm::StringRef> after_;
};

}  // namespace

void write_patch(Terminal& out, llvm::StringRef path, llvm::StringRef before, llvm::StringRef after) {
  if (before == after) return;
  out.line(Span("--- " + header_name("a/" + path.str()), Style::Strong));
  out.line(Span("+++ " + header_name("b/" + path.str()), Style::Strong));
  PatchWriter(out, before, after).write_hunks();
}

}  // namespace jescape::report
