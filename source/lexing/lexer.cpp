#include "source/lexing/lexer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <utility>

namespace jescape::source {
namespace {

constexpr int end_of_text = -1;
/// Stands for any character outside ASCII.
constexpr int non_ascii = 0x80;
/// Of a double-byte character.
constexpr int least_second_byte = 0x40;

bool is_line_break(int character) { return character == '\n' || character == '\r'; }
bool is_word_character(int character) {
  return character == non_ascii || character == '_' || character == '$' ||
         (character > 0 && llvm::isAlnum(static_cast<char>(character)));
}

/// A position in the text that yields characters as the compiler sees them.
class Cursor {
 public:
  Cursor(llvm::StringRef text, Language language, bool double_byte)
      : text_(text), unicode_escapes_(language == Language::Java), double_byte_(double_byte) {
    if (text.starts_with("\xef\xbb\xbf")) offset_ = 3;
    decode();
  }

  int peek() const { return character_; }
  std::size_t offset() const { return offset_; }
  std::uint32_t line() const { return line_; }

  void advance() {
    if (character_ == end_of_text) return;
    const char byte = text_[offset_];
    offset_ += length_;
    if (byte == '\n' || (byte == '\r' && !text_.substr(offset_).starts_with("\n"))) ++line_;
    after_odd_backslash_ = byte == '\\' && length_ == 1 && !after_odd_backslash_;
    decode();
  }

  bool accept(llvm::StringRef expected) {
    if (character_ != expected.front()) return false;
    Cursor ahead = *this;
    for (const char character : expected) {
      if (ahead.peek() != character) return false;
      ahead.advance();
    }
    *this = ahead;
    return true;
  }

 private:
  void decode() {
    length_ = 1;
    if (offset_ >= text_.size()) {
      character_ = end_of_text;
      return;
    }
    character_ = std::min<int>(text_.bytes_begin()[offset_], non_ascii);
    if (character_ == non_ascii && double_byte_ && offset_ + 1 < text_.size() &&
        text_.bytes_begin()[offset_ + 1] >= least_second_byte) {
      length_ = 2;
    } else if (character_ == '\\' && unicode_escapes_ && !after_odd_backslash_) {
      decode_escape();
    }
  }

  /// JLS 3.3: `\u0022` is a quote, wherever it stands.
  void decode_escape() {
    const std::size_t digits = text_.find_first_not_of('u', offset_ + 1);
    unsigned code = 0;
    if (digits == offset_ + 1 || text_.substr(digits, 4).getAsInteger(16, code)) return;
    character_ = static_cast<int>(std::min<unsigned>(code, non_ascii));
    length_ = std::min(digits + 4, text_.size()) - offset_;
  }

  llvm::StringRef text_;
  bool unicode_escapes_;
  bool double_byte_;
  bool after_odd_backslash_ = false;
  int character_ = end_of_text;
  std::size_t offset_ = 0;
  std::size_t length_ = 1;
  std::uint32_t line_ = 1;
};

class Lexer {
 public:
  Lexer(llvm::StringRef text, Language language, bool double_byte)
      : text_(text), language_(language), cursor_(text, language, double_byte) {}

  LexedSource run() && {
    while (cursor_.peek() != end_of_text) {
      if (cursor_.peek() <= ' ') {
        cursor_.advance();
        continue;
      }
      const std::size_t start = cursor_.offset();
      line_ = cursor_.line();
      const Token::Kind kind = skip_token();
      while (!open_.empty()) skip_inside_string();
      auto& tokens = kind == Token::Kind::Comment ? result_.comments : result_.code;
      tokens.push_back({kind, text_.slice(start, cursor_.offset()), line_, cursor_.line()});
    }
    return std::move(result_);
  }

 private:
  /// A string that has not ended yet. Templates nest them.
  struct OpenString {
    bool multiline = false;
    bool has_escapes = false;
    bool has_templates = false;
    /// How many braces are open in the template that the cursor is in.
    unsigned braces = 0;
  };

  /// With comments that nest, and prefixes to strings.
  bool extends_java_syntax() const { return language_ == Language::Kotlin || language_ == Language::Scala; }

  Token::Kind skip_token() {
    const int first = cursor_.peek();
    if (is_word_character(first)) {
      while (is_word_character(cursor_.peek())) cursor_.advance();
      // Scala's `s"..."` and Kotlin's `$$"..."` are one token. A Kotlin keyword may be taken in with no harm.
      const bool prefixes = extends_java_syntax() && open_string(/*interpolated=*/true);
      return prefixes ? Token::Kind::Literal : Token::Kind::Word;
    }
    if (skip_comment()) return Token::Kind::Comment;
    if (open_string(language_ == Language::Kotlin) || skip_character_literal()) return Token::Kind::Literal;
    const std::size_t start = cursor_.offset();
    cursor_.advance();
    if (first == '`') {
      while (cursor_.peek() != end_of_text && !is_line_break(cursor_.peek()) && !cursor_.accept("`"))
        cursor_.advance();
      return Token::Kind::Word;
    }
    if (first == '\\' && language_ != Language::Scala) note_problem("a stray backslash");
    if (first == '<' && starts_xml(start)) note_problem("an XML literal");
    return Token::Kind::Symbol;
  }

  bool starts_xml(std::size_t offset) const {
    return language_ == Language::Scala && offset > 0 &&
           llvm::StringRef(" \t\r\n({").contains(text_[offset - 1]) && cursor_.peek() > 0 &&
           llvm::isAlpha(static_cast<char>(cursor_.peek()));
  }

  bool skip_comment() {
    if (cursor_.accept("//")) {
      while (cursor_.peek() != end_of_text && !is_line_break(cursor_.peek())) cursor_.advance();
      return true;
    }
    if (!cursor_.accept("/*")) return false;
    for (unsigned depth = 1; depth > 0;) {
      if (cursor_.accept("*/")) {
        --depth;
      } else if (extends_java_syntax() && cursor_.accept("/*")) {
        ++depth;
      } else if (cursor_.peek() == end_of_text) {
        note_problem("a comment that does not end");
        break;
      } else {
        cursor_.advance();
      }
    }
    return true;
  }

  /// Leaves Scala's `'symbol` and `'{ quote }` alone.
  bool skip_character_literal() {
    Cursor ahead = cursor_;
    if (!ahead.accept("'")) return false;
    if (language_ == Language::Groovy) {
      while (ahead.peek() != end_of_text && !is_line_break(ahead.peek()) && !ahead.accept("'"))
        ahead.advance();
      cursor_ = ahead;
      return true;
    }
    const bool escaped = ahead.accept("\\");
    const bool wide = ahead.peek() == non_ascii;
    ahead.advance();
    while ((escaped || wide) && is_word_character(ahead.peek())) ahead.advance();
    if (!ahead.accept("'")) return false;
    cursor_ = ahead;
    return true;
  }

  bool open_string(bool interpolated) {
    const bool multiline = cursor_.accept(R"(""")");
    if (!multiline && !cursor_.accept("\"")) return false;
    open_.push_back({multiline, !multiline || language_ == Language::Java, interpolated});
    return true;
  }

  void skip_inside_string() {
    OpenString& string = open_.back();
    const int character = cursor_.peek();
    if (character == end_of_text || (is_line_break(character) && !string.multiline && string.braces == 0)) {
      note_problem("a string that does not end");
      open_.clear();
    } else if (string.braces > 0) {
      string.braces += (character == '{') - (character == '}');
      skip_token();
    } else if (cursor_.accept(string.multiline ? R"(""")" : "\"")) {
      // In a raw string, the last three of a run of quotes are the end.
      while (!string.has_escapes && cursor_.peek() == '"') cursor_.advance();
      open_.pop_back();
    } else if (string.has_templates && cursor_.accept("${")) {
      string.braces = 1;
    } else if (!skip_escape(string)) {
      cursor_.advance();
    }
  }

  bool skip_escape(const OpenString& string) {
    const bool dollar_escapes = string.has_templates && language_ == Language::Scala;
    if (dollar_escapes && (cursor_.accept("$$") || cursor_.accept("$\""))) return true;
    if (!string.has_escapes || !cursor_.accept("\\")) return false;
    if (!dollar_escapes || cursor_.peek() != '$') cursor_.advance();
    return true;
  }

  void note_problem(llvm::StringRef what) {
    if (result_.problem.empty()) result_.problem = "line " + std::to_string(line_) + " has " + what.str();
  }

  llvm::StringRef text_;
  Language language_;
  Cursor cursor_;
  std::uint32_t line_ = 1;
  std::vector<OpenString> open_;
  LexedSource result_;
};

bool fits_double_bytes(llvm::StringRef text) {
  bool expects_second = false;
  for (const unsigned char byte : text) {
    if (expects_second && byte < least_second_byte) return false;
    expects_second = !expects_second && byte >= non_ascii;
  }
  return !expects_second;
}

}  // namespace

std::optional<Language> language_of(llvm::StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".java") return Language::Java;
  if (extension == ".kt") return Language::Kotlin;
  if (extension == ".scala") return Language::Scala;
  return std::nullopt;
}

bool is_utf8(llvm::StringRef text) { return llvm::json::isUTF8(text); }

bool is_double_byte(llvm::StringRef text, Language language) {
  if (is_utf8(text)) return false;
  // The likelier reading comes first, since a text can be well-formed in both.
  const bool likelier = fits_double_bytes(text);
  return lex(text, language, likelier).problem.empty() ? likelier : !likelier;
}

LexedSource lex(llvm::StringRef text, Language language, bool double_byte) {
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}) || text.take_front(2).contains('\0')) {
    return {.code = {}, .comments = {}, .problem = "it is saved as UTF-16"};
  }
  return Lexer(text, language, double_byte).run();
}

std::vector<llvm::StringRef> split_lines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_until(is_line_break));
    text = text.drop_front(lines.back().size());
    text.consume_front("\r");
    text.consume_front("\n");
  }
  return lines;
}

std::string declared_package(const LexedSource& source) {
  std::string package;
  llvm::ArrayRef<Token> rest = source.code;
  rest = rest.drop_until([](const Token& token) { return token.text == "package" || token.is('{'); });
  // Scala may spread the name over several clauses.
  while (rest.size() > 1 && (rest[0].text == "package" || rest[0].is('.')) && rest[1].text != "object") {
    package += (package.empty() ? "" : "/") + rest[1].text.trim('`').str();
    rest = rest.drop_front(2);
  }
  return package;
}

}  // namespace jescape::source
