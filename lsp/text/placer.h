// Finds the lines of compiled texts in the files as they are now: in the editor's buffer, or else on disk.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>

#include "lsp/text/line_map.h"
#include "lsp/text/saved_texts.h"

namespace jescape::lsp {

/// A file that is open in the editor.
struct Buffer {
  /// As the client spells it.
  std::string uri;
  std::string text;
};

/// The code of one line, as the protocol counts: from 0, and in units of UTF-16.
struct Placed {
  llvm::StringRef uri;
  std::uint32_t line = 0;
  std::uint32_t start = 0;
  std::uint32_t end = 0;
};

/// It is for one answer: no buffer may change while it lives.
class Placer {
 public:
  /// Gives the buffer of a SavedText::identity, or null.
  using BufferOf = std::function<const Buffer*(const std::string& identity)>;
  explicit Placer(BufferOf buffer_of) : buffer_of_(std::move(buffer_of)) {}

  /// Nothing if the line has changed since.
  std::optional<Placed> place(const Spot& spot);
  /// The line of `file` that stands at the protocol's `line`.
  std::optional<std::uint32_t> compiled_line(const SavedText& file, std::uint32_t line);

 private:
  struct Current {
    Buffer buffer;
    std::vector<llvm::StringRef> lines;
    std::optional<LineMap> map;
  };
  const Current& current_of(const SavedText& file);

  BufferOf buffer_of_;
  std::map<const SavedText*, Current> files_;
};

}  // namespace jescape::lsp
