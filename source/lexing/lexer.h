// Tells code from comments and literals in Java, Kotlin and Scala, in any encoding that extends ASCII.
//
// Invariant: unless `problem` is set, a comment put between two tokens does not change the program.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace jescape::source {

/// Groovy is read well enough for the strings of a build script, and no file is taken for it.
enum class Language : std::uint8_t { Java, Kotlin, Scala, Groovy };

/// By the extension, in any letter case.
std::optional<Language> language_of(llvm::StringRef path);

struct Token {
  enum class Kind : std::uint8_t { Word, Symbol, Literal, Comment };
  Kind kind = Kind::Symbol;
  /// A Symbol is one character. A Literal includes the code inside its templates.
  llvm::StringRef text;
  /// Where it starts and ends, counted from 1.
  std::uint32_t line = 0;
  std::uint32_t last_line = 0;

  bool is(char symbol) const { return kind == Kind::Symbol && text.front() == symbol; }
};

struct LexedSource {
  /// Without the comments.
  std::vector<Token> code;
  std::vector<Token> comments;
  /// Why the text cannot be trusted to have been read as the compiler reads it; else empty.
  std::string problem;
};

LexedSource lex(llvm::StringRef text, Language language, bool double_byte = false);

/// In GBK, Big5 and Shift JIS, the second byte of a character may be that of a backslash; in Latin-1 that is
/// a backslash, and may escape a quote.
bool is_double_byte(llvm::StringRef text, Language language);

bool is_utf8(llvm::StringRef text);

/// The lines without their breaks, which are LF, CRLF or CR.
std::vector<llvm::StringRef> split_lines(llvm::StringRef text);

/// The package that the file declares, with slashes.
std::string declared_package(const LexedSource& source);

}  // namespace jescape::source
