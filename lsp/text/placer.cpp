#include "lsp/text/placer.h"

#include <llvm/Support/ConvertUTF.h>

#include "lsp/protocol/uris.h"
#include "support/input_files.h"

namespace jescape::lsp {
namespace {

/// A file on disk may be in another encoding, in most of which a byte is a character.
std::uint32_t units_in(llvm::StringRef text) {
  llvm::SmallVector<llvm::UTF16, 128> units;
  return llvm::convertUTF8ToUTF16String(text, units) ? units.size() : text.size();
}

Buffer read_buffer(const std::string& path) {
  const auto content = read_file(path);
  llvm::StringRef text = content ? (*content)->getBuffer() : "";
  text.consume_front("\xef\xbb\xbf");
  return {uri_of_path(path), text.str()};
}

}  // namespace

const Placer::Current& Placer::current_of(const SavedText& file) {
  const auto [entry, is_new] = files_.try_emplace(&file);
  Current& current = entry->second;
  if (!is_new) return current;
  const Buffer* open = buffer_of_(file.identity);
  current.buffer = open ? *open : read_buffer(file.path);
  current.lines = source::split_lines(current.buffer.text);
  current.map.emplace(file.text, current.buffer.text, *source::language_of(file.path));
  return current;
}

std::optional<Placed> Placer::place(const Spot& spot) {
  if (!spot.file) return std::nullopt;
  const Current& current = current_of(*spot.file);
  const std::optional<std::uint32_t> line = current.map->edited_line(spot.line);
  if (!line || *line > current.lines.size()) return std::nullopt;
  const llvm::StringRef text = current.lines[*line - 1];
  const std::uint32_t indentation = text.size() - text.ltrim().size();
  return Placed{current.buffer.uri, *line - 1, indentation, units_in(text.rtrim())};
}

std::optional<std::uint32_t> Placer::compiled_line(const SavedText& file, std::uint32_t line) {
  return current_of(file).map->compiled_line(line + 1);
}

}  // namespace jescape::lsp
