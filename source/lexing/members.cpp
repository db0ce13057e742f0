#include "source/lexing/members.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace jescape::source {
namespace {

bool is_keyword(llvm::StringRef word) {
  // clang-format off
  static const llvm::StringSet<> keywords = {
      "abstract", "assert", "break", "case", "catch", "class", "continue", "default", "do", "else", "enum",
      "extends", "false", "final", "finally", "for", "if", "implements", "import", "instanceof", "interface",
      "native", "new", "null", "package", "permits", "private", "protected", "public", "return", "static",
      "strictfp", "super", "switch", "synchronized", "this", "throw", "throws", "transient", "true", "try",
      "volatile", "when", "while", "yield"};
  // clang-format on
  return keywords.contains(word);
}

std::size_t closing_in(llvm::ArrayRef<Token> code, std::size_t at) {
  for (int depth = 0; at < code.size(); ++at) {
    depth += code[at].is('(') - code[at].is(')');
    if (depth == 0) break;
  }
  return at;
}

/// The index of the last token of the annotation at `at`.
std::size_t annotation_end(llvm::ArrayRef<Token> code, std::size_t at) {
  for (++at; at + 2 < code.size() && code[at + 1].is('.') && code[at + 2].kind == Token::Kind::Word;) at += 2;
  return at + 1 < code.size() && code[at + 1].is('(') ? closing_in(code, at + 1) : at;
}

/// Whether the member so far is the header of a class.
bool declares_class(const SourceMember& member) {
  for (std::size_t at = 0; at < member.name_end(); ++at) {
    const llvm::StringRef word = member[at].text;
    if (word == "class" || word == "interface" || word == "enum") return true;
    if (word == "record" && member.is_name(at + 1) && (member[at + 2].is('(') || member[at + 2].is('<')))
      return true;
  }
  return false;
}

}  // namespace

bool SourceMember::is_name(std::size_t at) const {
  const Token& token = (*this)[at];
  return token.kind == Token::Kind::Word && !llvm::isDigit(token.text.front()) && !is_keyword(token.text);
}

bool SourceMember::may_end_type(std::size_t at) const {
  return is_name(at) || (*this)[at].is(']') || ((*this)[at].is('>') && !is_pair(at - 1, "->")) ||
         is_pair(at - 1, "..");
}

bool SourceMember::is_pair(std::size_t at, llvm::StringRef pair) const {
  const Token& first = (*this)[at];
  const Token& second = (*this)[at + 1];
  return first.is(pair[0]) && second.is(pair[1]) && first.text.end() == second.text.begin();
}

std::size_t SourceMember::name_end() const {
  return llvm::find_if(tokens,
                       [](const Token& token) {
                         return token.is('(') || token.is('=') || token.is(';') || token.is('{');
                       }) -
         tokens.begin();
}

std::size_t SourceMember::closing(std::size_t at) const { return closing_in(tokens, at); }

std::vector<SourceMember> split_members(llvm::ArrayRef<Token> code) {
  std::vector<SourceMember> members(1);
  int depth = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Token& token = code[at];
    const Token& next = code[std::min(at + 1, code.size() - 1)];
    SourceMember& member = members.back();
    if (token.is('@') && next.text != "interface") {
      member.is_annotated = true;
      at = annotation_end(code, at);
      continue;
    }
    member.opens_class = depth == 0 && token.is('{') && declares_class(member);
    const bool closes_class = depth == 0 && token.is('}');
    member.tokens.push_back(token);
    if (!member.opens_class && !closes_class)
      depth += (token.is('{') || token.is('(')) - (token.is('}') || token.is(')'));
    const bool goes_on = next.kind == Token::Kind::Symbol && !llvm::StringRef("@{}<").contains(next.text);
    if (member.opens_class || closes_class || (depth == 0 && (token.is(';') || (token.is('}') && !goes_on))))
      members.emplace_back();
  }
  return members;
}

}  // namespace jescape::source
