#include "source/lexing/marks.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

#include "source/lexing/mark_grammar.h"
#include "support/text.h"

namespace jescape::source {
namespace {

constexpr llvm::StringLiteral opening = " /* jescape: ";
constexpr llvm::StringLiteral closing = " */";

constexpr llvm::UTF32 replacement_character = 0xfffd;

struct Edit {
  const char* at;
  std::size_t removed;
  std::string inserted;
};

/// The length of the mark that `text` starts with, or 0.
std::size_t mark_length(llvm::StringRef text) {
  if (!text.starts_with(opening)) return 0;
  const llvm::StringRef body = text.drop_front(opening.size());
  const std::size_t end = body.find_first_of("*\r\n");
  const bool is_ours = end != llvm::StringRef::npos && end != 0 &&
                       body.drop_front(end - 1).starts_with(closing) &&
                       is_mark_text(body.take_front(end - 1));
  return is_ours ? opening.size() + end - 1 + closing.size() : 0;
}

std::vector<Edit> old_marks(llvm::StringRef text, const LexedSource& source) {
  std::vector<Edit> edits;
  const auto remove_at = [&](const char* start) {
    if (const std::size_t length = mark_length(text.drop_front(start - text.data())))
      edits.push_back({start, length, ""});
  };
  for (const Token& comment : source.comments) {
    if (!comment.text.starts_with("/*")) {
      const std::size_t last = comment.text.rfind(opening);
      if (last != llvm::StringRef::npos) remove_at(comment.text.data() + last);
    } else if (comment.text.data() != text.data()) {
      remove_at(comment.text.data() - 1);
    }
  }
  return edits;
}

/// Characters outside ASCII are written only where the file shows that it is UTF-8.
std::string comment_text(llvm::StringRef text, bool unicode) {
  std::string safe;
  for (const llvm::UTF8* next = text.bytes_begin(); next != text.bytes_end();) {
    const llvm::UTF8* start = next;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) !=
        llvm::conversionOK) {
      code = replacement_character;
      next = start + 1;
    }
    const bool harmless = code < 0x80 ? code != '*' && code != '\\' && code >= ' ' && code != 0x7f
                                      : unicode && code != replacement_character && !is_control(code);
    safe += harmless ? std::string(start, next) : fmt::format("<U+{:04X}>", code);
  }
  return safe;
}

/// The comment or literal that runs on past the end of the line; else null.
const Token* token_across(llvm::ArrayRef<Token> tokens, std::uint32_t line) {
  const Token* token =
      llvm::partition_point(tokens, [&](const Token& each) { return each.last_line <= line; });
  return token != tokens.end() && token->line <= line ? token : nullptr;
}

std::vector<Edit> new_marks(llvm::StringRef text, const LexedSource& source, const LineTexts& marks) {
  const std::vector<llvm::StringRef> lines = split_lines(text);
  std::map<const char*, std::string> by_position;
  for (const auto& [line, note] : marks) {
    if (line == 0 || line > lines.size()) continue;
    // Only the very last character of a file may be Ctrl-Z.
    const char* at = lines[line - 1].rtrim('\x1a').end();
    const Token* open = token_across(source.code, line);
    if (!open) open = token_across(source.comments, line);
    if (open) {
      at = open->text.data();
      if (at != text.data() && at[-1] == ' ') --at;
    }
    std::string& joined = by_position[at];
    if (!joined.empty()) joined += "; ";
    if (open && open->line != line) joined += fmt::format("for line {}: ", line);
    joined += note;
  }
  const bool unicode = !llvm::isASCII(text) && is_utf8(text);
  std::vector<Edit> edits;
  edits.reserve(by_position.size());
  for (const auto& [at, note] : by_position)
    edits.push_back({at, 0, opening.str() + comment_text(note, unicode) + closing.str()});
  return edits;
}

}  // namespace

bool may_have_marks(llvm::StringRef text) { return text.contains(opening); }

LexedSource lex_marked(llvm::StringRef text, Language language) {
  if (is_utf8(text)) return lex(text, language);
  std::string bare;
  for (llvm::StringRef rest = text; !rest.empty();) {
    const std::size_t length = mark_length(rest);
    if (length == 0) bare += rest.front();
    rest = rest.drop_front(std::max<std::size_t>(length, 1));
  }
  return lex(text, language, is_double_byte(bare, language));
}

std::string with_marks(llvm::StringRef text, const LexedSource& source, const LineTexts& marks) {
  std::vector<Edit> edits = old_marks(text, source);
  llvm::append_range(edits, new_marks(text, source, marks));
  llvm::stable_sort(edits, [](const Edit& left, const Edit& right) { return left.at < right.at; });
  std::string result;
  const char* copied = text.data();
  for (const Edit& edit : edits) {
    if (edit.at > copied) result.append(copied, edit.at);
    result += edit.inserted;
    copied = std::max(copied, edit.at + edit.removed);
  }
  return result.append(copied, text.end());
}

}  // namespace jescape::source
