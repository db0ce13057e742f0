#include "source/matching/java.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "source/matching/dead_code.h"

namespace jescape::source {
namespace {

using Use = CompiledNames::Use;
namespace access = classfile::access;

/// Spelled in a class file as it is here.
bool is_plain(llvm::StringRef name) {
  return llvm::isASCII(name) && name.find_first_of("$\\") == llvm::StringRef::npos;
}

class MemberChecker {
 public:
  MemberChecker(const SourceMember& member, const SourceIndex& index, const CompiledNames& compiled)
      : member_(member), index_(index), compiled_(compiled) {}

  std::string run(bool with_modifiers) && {
    if (member_[0].text == "import" || member_[0].text == "package") return "";
    member_.opens_class ? check_class(with_modifiers) : check_declaration(with_modifiers);
    if (member_.opens_class || !compiled_.has_lines()) return std::move(edit_);
    find_locals();
    const std::vector<bool> dead = may_be_dead(member_, index_, compiled_);
    for (std::size_t at = 0; at < member_.size() && edit_.empty(); ++at) {
      if (!dead[at] && member_[at].kind == Token::Kind::Word) at = check_word(at);
    }
    return std::move(edit_);
  }

 private:
  void fail(std::size_t at, const char* verb, llvm::StringRef name, const char* otherwise = "do not") {
    if (edit_.empty() && is_plain(name))
      edit_ =
          fmt::format("line {} {} `{}`, and the classes {}", member_[at].line, verb, name.str(), otherwise);
  }

  std::uint16_t modifiers_before(std::size_t end) const {
    std::uint16_t flags = 0;
    for (const Token& token : llvm::ArrayRef(member_.tokens).take_front(end))
      flags |=
          (token.text == "final" ? access::final_ : 0) | (token.text == "private" ? access::private_ : 0);
    return flags;
  }

  /// One of the declarations of that name must have those of the modifiers in `mask` that are written.
  template <typename Declared>
  void check_declared(std::size_t at, const llvm::StringMap<std::vector<const Declared*>>& declared,
                      std::uint16_t mask) {
    const auto found = declared.find(member_[at].text);
    if (found == declared.end()) return fail(at, "declares", member_[at].text);
    const auto fits = [&](const Declared* each) {
      return ((each->flags ^ modifiers_before(at)) & mask) == 0;
    };
    if (llvm::none_of(found->second, fits))
      fail(at, "declares", member_[at].text, "have it with other modifiers");
  }

  void check_class(bool with_modifiers) {
    for (std::size_t at = 0; at < member_.size(); ++at) {
      const llvm::StringRef word = member_[at].text;
      if (!llvm::is_contained({"class", "interface", "enum", "record"}, word)) continue;
      // An annotation processor may make a class final.
      const bool is_as_written = with_modifiers && word == "class" && !member_.is_annotated;
      return check_declared(at + 1, compiled_.classes, is_as_written ? access::final_ : 0);
    }
  }

  void check_declaration(bool with_modifiers) {
    const std::size_t end = member_.name_end();
    const std::size_t name = end - 1;
    if (!member_.is_name(name) || !member_.may_end_type(name - 1) ||
        compiled_.classes.contains(member_[name].text))
      return;
    if (member_[end].is('(')) {
      check_declared(name, compiled_.methods, with_modifiers ? access::final_ | access::private_ : 0);
    } else if (member_.is_field()) {
      check_declared(name, compiled_.fields, 0);
    }
  }

  /// Every name that may be declared in the member: after a type, after another variable, or before an arrow.
  void find_locals() {
    for (std::size_t at = 0; at < member_.size(); ++at) {
      const Token& next = member_[at + 1];
      const bool is_listed = (member_[at - 1].is(',') && !next.is('.') && !next.is('(')) ||
                             (member_[at - 1].is('(') && next.is(','));
      if (member_.may_end_type(at - 1) || is_listed || member_.is_pair(at + 1, "->") ||
          member_.is_pair(at + 2, "->"))
        locals_.insert(member_[at].text);
    }
  }

  bool is_compiled(Use use, llvm::StringRef name, std::size_t at) const {
    // An annotation processor may move the initialiser of a field.
    const LineRange lines = may_be_moved_ ? LineRange{0, UINT32_MAX} : index_.statements_at(member_[at].line);
    return compiled_.uses(use, name, lines) || compiled_.hides_uses(lines);
  }

  /// Returns the index of the last token that it has dealt with.
  std::size_t check_word(std::size_t at) {
    const llvm::StringRef word = member_[at].text;
    if (word == "new" && !member_[at - 1].is(':')) return check_new(at);
    if (word == "throw" && !compiled_.has_code(index_.statements_at(member_[at].line))) fail(at, "has", word);
    if (!member_.is_name(at)) {
      check_number(at);
      return at;
    }
    if (member_[at + 1].is('(')) check_call(at);
    if (member_.is_assignment(at + 1)) check_assignment(at);
    return at;
  }

  std::size_t check_new(std::size_t at) {
    std::size_t name = at + 1;
    while (member_[name + 1].is('.')) name += 2;
    const bool may_be_array = !member_[name + 1].is('(');
    if (member_.is_name(name) && !is_compiled(Use::Create, member_[name].text, at) &&
        !is_compiled(Use::Create, "", at) && !(may_be_array && is_compiled(Use::Create, "[", at))) {
      fail(at, "creates", member_[name].text);
    }
    return name;
  }

  /// One that stands alone as a length, an index, a result or an outer argument is not folded into another.
  void check_number(std::size_t at) {
    const Token& before = member_[at - 1];
    const Token& next = member_[at + 1];
    const bool stands_alone = (before.is('[') && next.is(']')) || (before.text == "return" && next.is(';')) ||
                              (before.is('(') && member_.is_name(at - 2) && (next.is(',') || next.is(')'))) ||
                              (before.is(',') && next.is(')'));
    const llvm::StringRef word = member_[at].text;
    const llvm::StringRef number = word == "true" ? "1" : word == "false" ? "0" : word;
    const bool is_small_decimal =
        number.size() <= 6 && llvm::all_of(number, llvm::isDigit) && (number == "0" || number.front() != '0');
    if (stands_alone && is_small_decimal && !is_compiled(Use::Number, number, at)) fail(at, "has", word);
  }

  void check_call(std::size_t at) {
    const llvm::StringRef name = member_[at].text;
    // Constructors, record patterns and the constants of enums look like calls.
    if (llvm::isUpper(name.front()) || compiled_.classes.contains(name)) return;
    const bool is_constant = llvm::any_of(compiled_.fields.lookup(name), [](const classfile::Field* field) {
      return field->has(access::enum_);
    });
    const bool is_declaration = member_.may_end_type(at - 1) && compiled_.methods.contains(name);
    if (!is_constant && !is_declaration && !is_compiled(Use::Call, name, at)) fail(at, "calls", name);
  }

  void check_assignment(std::size_t at) {
    const llvm::StringRef name = member_[at].text;
    const bool is_qualified = member_[at - 1].is('.') && !member_.may_end_type(at - 1);
    // In the compact constructor of a record, it is a parameter.
    const bool is_component = llvm::any_of(compiled_.fields.lookup(name), [](const classfile::Field* field) {
      return is_record(*field->owner);
    });
    if ((is_qualified || (!locals_.contains(name) && !is_component)) && !is_compiled(Use::Write, name, at))
      fail(at, "sets", name);
  }

  const SourceMember& member_;
  const SourceIndex& index_;
  const CompiledNames& compiled_;
  const bool may_be_moved_ = member_.is_annotated && member_.is_field();
  llvm::StringSet<> locals_;
  std::string edit_;
};

}  // namespace

std::string uncompiled_java(llvm::ArrayRef<Token> code, const SourceIndex& index,
                            const CompiledNames& compiled, bool with_modifiers) {
  for (const SourceMember& member : split_members(code)) {
    if (std::string edit = MemberChecker(member, index, compiled).run(with_modifiers); !edit.empty())
      return edit;
  }
  return "";
}

}  // namespace jescape::source
