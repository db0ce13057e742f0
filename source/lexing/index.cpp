#include "source/lexing/index.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "source/lexing/members.h"

namespace jescape::source {
namespace {

/// Splits Java into statements. A block ends the statement that it hangs on, unless it is part of an
/// expression, as the body of a lambda is.
class StatementFinder {
 public:
  explicit StatementFinder(llvm::ArrayRef<Token> code) : code_(code), blocks_(1) {}

  /// For each line, the lines of the statements that have a token on it.
  std::vector<LineRange> run() && {
    for (std::size_t index = 0; index < code_.size(); ++index) visit(index);
    std::vector<LineRange> lines(code_.empty() ? 0 : code_.back().last_line + 1);
    for (std::size_t index = 0; index < code_.size(); ++index) {
      const LineRange statement = statements_[statement_of_[index]];
      for (std::uint32_t line = code_[index].line; line <= code_[index].last_line; ++line) {
        const std::uint32_t first = lines[line].first == 0 ? line : lines[line].first;
        lines[line] = {std::min(first, statement.first), std::max(lines[line].last, statement.last)};
      }
    }
    return lines;
  }

 private:
  struct Block {
    std::optional<std::size_t> statement;
    unsigned brackets = 0;
    /// Array initialisers that are open, whose braces count as brackets.
    unsigned initializers = 0;
    /// Switch expressions whose braces are still to come.
    unsigned switches = 0;
    /// It lies in one. What follows a switch expression gets the line of its last arm, so all is one
    /// statement.
    bool is_in_switch = false;
  };

  void visit(std::size_t index) {
    const Token& token = code_[index];
    const bool closes_block = token.is('}') && blocks_.back().initializers == 0 && blocks_.size() > 1;
    const bool closes_switch = closes_block && blocks_.back().is_in_switch;
    if (closes_block) blocks_.pop_back();
    Block& block = blocks_.back();
    const bool stands_alone = closes_block && !closes_switch && block.brackets + block.initializers == 0 &&
                              !is_one_of(index + 1, ".,;)");
    if (stands_alone || !block.statement) {
      block.statement = statements_.size();
      statements_.push_back({token.line, token.last_line});
    }
    statement_of_.push_back(*block.statement);
    statements_[*block.statement].last = token.last_line;

    if (stands_alone || (token.is(';') && block.brackets == 0 && !block.is_in_switch)) {
      block.statement.reset();
    } else if (token.is('(')) {
      ++block.brackets;
    } else if (token.is(')') && block.brackets > 0) {
      --block.brackets;
    } else if (token.is('}') && !closes_block && block.initializers > 0) {
      --block.initializers;
    } else if (token.is('{') && is_one_of(index - 1, block.initializers > 0 ? "=],{" : "=]")) {
      ++block.initializers;
    } else if (token.text == "switch" && !is_one_of(index - 1, ";{}")) {
      ++block.switches;
    } else if (token.is('{') && (block.switches > 0 || block.is_in_switch)) {
      block.switches -= block.switches > 0;
      blocks_.push_back({.statement = block.statement, .is_in_switch = true});
    } else if (token.is('{')) {
      blocks_.emplace_back();
    }
  }

  bool is_one_of(std::size_t index, llvm::StringRef symbols) const {
    return index < code_.size() && code_[index].kind == Token::Kind::Symbol &&
           symbols.contains(code_[index].text);
  }

  llvm::ArrayRef<Token> code_;
  std::vector<Block> blocks_;
  std::vector<LineRange> statements_;
  std::vector<std::size_t> statement_of_;
};

}  // namespace

llvm::StringRef last_part(llvm::StringRef name) {
  return name.drop_front(name.find_last_of("/$") + 1).drop_while(llvm::isDigit);
}

bool is_implicit(llvm::StringRef name) {
  // clang-format off
  static const llvm::StringSet<> names = {
      "<init>", "iterator", "hasNext", "next", "valueOf", "append", "toString", "ordinal", "hashCode", "equals",
      "close", "addSuppressed", "getClass", "requireNonNull", "desiredAssertionStatus", "clone", "values",
      "forName", "getMessage", "initCause", "getComponentType", "arraycopy", "TYPE", "booleanValue", "byteValue",
      "charValue", "shortValue", "intValue", "longValue", "floatValue", "doubleValue", "StringBuilder",
      "StringBuffer", "AssertionError", "IncompatibleClassChangeError", "MatchException", "NoClassDefFoundError"};
  // clang-format on
  return names.contains(name) || name.contains('$') || !llvm::isASCII(name);
}

SourceIndex::SourceIndex(llvm::ArrayRef<Token> code) : code_(code), statements_(StatementFinder(code).run()) {
  for (const Token& token : code) {
    if (token.kind == Token::Kind::Literal) continue;
    if (token.is('(') && &token != code.begin() && (&token)[-1].line != token.line)
      names_above_[token.line] = (&token)[-1].line;
    lines_[token.text.contains('\\') ? escaped : last_part(token.text.trim('`'))].push_back(token.line);
  }
}

llvm::ArrayRef<std::uint32_t> SourceIndex::lines_with(llvm::StringRef word, LineRange range) const {
  const auto found = lines_.find(word);
  if (found == lines_.end()) return {};
  const llvm::ArrayRef<std::uint32_t> lines = found->second;
  return {llvm::lower_bound(lines, range.first), llvm::upper_bound(lines, range.last)};
}

bool SourceIndex::is_in_field(std::uint32_t line) const {
  if (!field_lines_) {
    field_lines_.emplace();
    for (const SourceMember& member : split_members(code_)) {
      if (!member.is_field()) continue;
      for (const Token& token : member.tokens) field_lines_->insert(token.line);
    }
  }
  return field_lines_->contains(line);
}

bool SourceIndex::may_be_generated(const classfile::Method& method, std::uint32_t line) const {
  const LineRange here = {line, line};
  if (has("@", here) && !has(";", here)) return true;
  if (const LineRange statement = statements_at(line); has("@", statement) && !has(method.name, statement))
    return true;
  return lines_.contains("@") && is_in_field(line);
}

}  // namespace jescape::source
