#include "report/markdown.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "support/text.h"

namespace jescape::report {
namespace {

constexpr std::size_t max_span_bytes = 200;
constexpr std::size_t max_sentence_bytes = 600;
constexpr std::size_t max_block_bytes = 3'000;

std::string shortened(std::string text, std::size_t limit) {
  if (text.size() <= limit) return text;
  while ((text[limit] & 0xc0) == 0x80) --limit;
  return text.substr(0, limit) + "...";
}

/// A run of backticks that the text does not hold.
std::string fence_for(llvm::StringRef text, std::size_t at_least) {
  std::string fence(at_least, '`');
  while (text.contains(fence)) fence += '`';
  return fence;
}

/// A word or a figure, of which Markdown makes nothing.
bool is_plain(llvm::StringRef word) {
  const llvm::StringRef bare = word.ltrim('(').rtrim(",;:)");
  return bare.find_first_not_of("0123456789.,%<-") == llvm::StringRef::npos ||
         llvm::all_of(bare,
                      [](char letter) { return llvm::isAlnum(letter) || letter == '\'' || letter == '-'; });
}

}  // namespace

std::string code_span(llvm::StringRef raw) {
  const std::string text = shortened(printable(raw), max_span_bytes);
  const std::string fence = fence_for(text, 1);
  return fence.size() == 1 ? fence + text + fence : fence + " " + text + " " + fence;
}

std::string code_block(llvm::StringRef language, llvm::StringRef raw) {
  const std::string text = shortened(raw.rtrim().str(), max_block_bytes);
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", fence_for(text, 3), language.str(), text);
}

std::string sentence(llvm::StringRef text) {
  std::string markdown;
  bool is_name = true;
  const std::string whole = shortened(text.str(), max_sentence_bytes);
  for (const llvm::StringRef part : llvm::split(whole, '`')) {
    is_name = !is_name;
    if (is_name) {
      if (!part.empty()) markdown += code_span(part);
      continue;
    }
    for (llvm::StringRef word : llvm::split(part, ' ')) {
      markdown += (word.data() == part.data() ? "" : " ") + (is_plain(word) ? word.str() : code_span(word));
    }
  }
  return markdown;
}

}  // namespace jescape::report
