#include "source/matching/dead_code.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace jescape::source {
namespace {

class DeadCodeFinder {
 public:
  DeadCodeFinder(const SourceMember& member, const SourceIndex& index, const CompiledNames& compiled)
      : member_(member), index_(index), compiled_(compiled), dead_(member.size()) {}

  std::vector<bool> run() && {
    std::size_t rest = member_.size();
    for (std::size_t at = 0; at < rest; ++at) {
      if (member_.is_name(at)) note_declaration(at);
      const std::size_t end = condition_end(at);
      if (end != 0 && may_be_constant_before(end, member_[end].is(')'))) rest = std::min(rest, end);
      const llvm::StringRef word = member_[at].text;
      if (word == "try" && member_[at + 1].is('{') && member_[at + 2].is('}')) rest = std::min(rest, at);
      if ((word == "for" || word == "while") && member_[at + 1].is('(')) mark_loop(at);
    }
    mark(rest, member_.size());
    return std::move(dead_);
  }

 private:
  void mark(std::size_t first, std::size_t end) {
    for (end = std::min(end, dead_.size()); first < end; ++first) dead_[first] = true;
  }

  void mark_loop(std::size_t at) {
    const std::size_t end = member_.closing(at + 1);
    if (member_[at].text == "while") return mark(at, member_[end + 1].is(';') ? end : at);
    std::size_t update = end;
    while (update > at && !member_[update].is(';')) --update;
    if (update > at) mark(update, end);
  }

  /// Where the operand ends on which the token at `at` branches; 0 if it does not.
  std::size_t condition_end(std::size_t at) const {
    const Token& token = member_[at];
    if (member_.is_pair(at, "&&") || member_.is_pair(at, "||")) return at;
    if (token.is('?')) return member_[at - 1].is('<') || member_[at - 1].is(',') ? 0 : at;
    if (token.text == "if" && member_[at + 1].is('(')) return member_.closing(at + 1);
    if (token.text != "assert") return 0;
    while (at < member_.size() && !member_[at].is(':') && !member_[at].is(';')) ++at;
    return member_[at].is(':') ? at : 0;
  }

  /// Its type may be qualified.
  bool is_final(std::size_t name) const {
    std::size_t type = name - 1;
    while (member_[type - 1].is('.')) type -= 2;
    return member_[type - 1].text == "final";
  }

  /// A local constant is `final`, and is set where it is declared to something that is constant.
  void note_declaration(std::size_t at) {
    const Token& next = member_[at + 1];
    const bool is_declared = (member_.is_name(at - 1) || member_[at - 1].is(']')) && !next.is('(');
    if (!is_declared) return;
    std::size_t end = at;
    while (end < member_.size() && !member_[end].is(';')) ++end;
    const bool declares_several = llvm::any_of(llvm::ArrayRef(member_.tokens).slice(at, end - at),
                                               [](const Token& token) { return token.is(','); });
    if (is_final(at) && next.is('=') && (declares_several || may_be_constant_before(end, false))) {
      variables_.erase(member_[at].text);
    } else {
      variables_.insert(member_[at].text);
    }
  }

  bool is_variable(std::size_t at) const {
    using Use = CompiledNames::Use;
    const Token& token = member_[at];
    if (member_[at + 1].is('(') || member_[at + 1].is('[') ||
        llvm::is_contained({"null", "instanceof", "new"}, token.text))
      return true;
    if (!member_.is_name(at) || member_[at + 1].is('.')) return false;
    const bool is_qualified = member_[at - 1].is('.');
    if (is_qualified ? token.text == "length" && variables_.contains(member_[at - 2].text)
                     : variables_.contains(token.text))
      return true;
    const auto own = compiled_.fields.find(token.text);
    if (own != compiled_.fields.end()) {
      if (llvm::any_of(own->second, [](const classfile::Field* field) {
            return field->is_final() && !field->is_reference();
          }))
        return false;
      if (!is_qualified && llvm::none_of(own->second, std::mem_fn(&classfile::Field::is_final))) return true;
    }
    return compiled_.uses(Use::Read, token.text, index_.statements_at(token.line));
  }

  /// Reads the operand backwards, to the operator or the bracket that it follows.
  bool may_be_constant_before(std::size_t end, bool closes_bracket) const {
    int depth = 0;
    for (std::size_t at = end; at-- > 0;) {
      const Token& token = member_[at];
      if (member_.is_pair(at - 1, "&&") || member_.is_pair(at - 1, "||")) return true;
      depth += token.is(')') - token.is('(');
      if (depth < 0 || (!closes_bracket && depth == 0 && starts_expression(at))) return true;
      if (token.kind == Token::Kind::Word && is_variable(at)) return false;
    }
    return false;
  }

  bool starts_expression(std::size_t at) const {
    const Token& token = member_[at];
    if (token.kind == Token::Kind::Word)
      return llvm::is_contained({"return", "throw", "assert", "yield", "case", "when", "else", "do"},
                                token.text);
    if (token.is('=')) {
      return !member_.is_pair(at, "==") &&
             llvm::none_of(std::array{"==", "!=", "<=", ">="},
                           [&](const char* pair) { return member_.is_pair(at - 1, pair); });
    }
    return member_.is_pair(at - 1, "->") ||
           (token.kind == Token::Kind::Symbol && llvm::StringRef(",;:?{}[").contains(token.text));
  }

  const SourceMember& member_;
  const SourceIndex& index_;
  const CompiledNames& compiled_;
  /// The parameters and local variables so far that are no constants.
  llvm::StringSet<> variables_;
  std::vector<bool> dead_;
};

}  // namespace

std::vector<bool> may_be_dead(const SourceMember& member, const SourceIndex& index,
                              const CompiledNames& compiled) {
  return DeadCodeFinder(member, index, compiled).run();
}

}  // namespace jescape::source
