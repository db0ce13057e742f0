// Java, cut into the members of its classes without being parsed.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <vector>

#include "source/lexing/lexer.h"

namespace jescape::source {

/// An import, the header of a class, a field, a method or an initialiser; without its annotations.
class SourceMember {
 public:
  /// Out of range, a token that matches nothing. So `at - 1` is safe.
  const Token& operator[](std::size_t at) const { return at < tokens.size() ? tokens[at] : nothing; }
  std::size_t size() const { return tokens.size(); }

  /// A word that is no number and no keyword, but for the primitive types.
  bool is_name(std::size_t at) const;
  /// Whether the token may end a type, so that a name after it is declared.
  bool may_end_type(std::size_t at) const;
  /// The two symbols, with nothing between them: `&&`, `->`.
  bool is_pair(std::size_t at, llvm::StringRef pair) const;
  /// `=`, and not `==`.
  bool is_assignment(std::size_t at) const { return (*this)[at].is('=') && !is_pair(at, "=="); }
  /// The index of the bracket that closes the one at `at`.
  std::size_t closing(std::size_t at) const;

  /// The index of what follows the name that it declares: `(`, `=`, `;` or `{`.
  std::size_t name_end() const;
  bool is_field() const { return (*this)[name_end()].is('=') || (*this)[name_end()].is(';'); }

  std::vector<Token> tokens;
  bool is_annotated = false;
  bool opens_class = false;

 private:
  static constexpr Token nothing = {.kind = Token::Kind::Comment, .text = ""};
};

/// A local or anonymous class stays part of the member that it is written in.
std::vector<SourceMember> split_members(llvm::ArrayRef<Token> code);

}  // namespace jescape::source
