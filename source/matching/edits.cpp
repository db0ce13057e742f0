#include "source/matching/edits.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "source/labels.h"
#include "source/matching/java.h"
#include "source/matching/match.h"
#include "support/text.h"

namespace jescape::source {
namespace {

using Use = CompiledNames::Use;

std::string unwritten_operand(const SourceIndex& index, const CompiledNames& compiled) {
  for (const auto& [method, line, word] : compiled.operands()) {
    if (!index.has_code(line) || index.may_be_generated(*method, line) ||
        index.has(word, index.statements_at(line)))
      continue;
    return fmt::format("`{}` uses `{}` on line {}, where the file does not", member_label(*method),
                       word.str(), line);
  }
  return "";
}

bool may_set(const CompiledNames& compiled, llvm::StringRef property, LineRange lines) {
  const auto calls_setter = [&](llvm::StringRef stem) {
    return compiled.uses(Use::Call, "set" + stem.take_front().upper() + stem.substr(1).str(), lines);
  };
  return compiled.uses(Use::Write, property, lines) || compiled.hides_uses(lines) || calls_setter(property) ||
         (property.starts_with("is") && calls_setter(property.drop_front(2)));
}

/// In Kotlin and Scala a call may be inlined or renamed, but a statement that sets a property of the file's
/// own classes leaves a store or a call of the setter.
std::string uncompiled_assignment(llvm::ArrayRef<Token> code, const CompiledNames& compiled) {
  llvm::StringMap<unsigned> declarations;
  for (const auto& [keyword, name] : llvm::zip(code, code.drop_front())) {
    if (keyword.text == "var") ++declarations[name.text];
  }
  std::string brackets;
  for (std::size_t at = 1; at + 2 < code.size(); ++at) {
    const Token& name = code[at];
    const Token& before = code[at - 1];
    if (before.is('(') || before.is('[') || before.is('{')) brackets += before.text;
    if ((before.is(')') || before.is(']') || before.is('}')) && !brackets.empty()) brackets.pop_back();
    const bool starts_statement =
        brackets.ends_with('{') && (before.is('{') || before.is(';') || before.last_line < name.line);
    if (!starts_statement || !code[at + 1].is('=') || code[at + 2].is('=') || code[at + 2].is('>')) continue;
    if (!compiled.fields.contains(name.text) || declarations.lookup(name.text) != 1) continue;
    // The store comes after its value, which may take many lines.
    if (!may_set(compiled, name.text, {name.line, UINT32_MAX}))
      return fmt::format("line {} sets `{}`, and the classes do not", name.line, name.text.str());
  }
  return "";
}

}  // namespace

std::string find_edit(const LexedSource& source, Language language,
                      llvm::ArrayRef<const classfile::Class*> classes, ir::Functions& functions,
                      bool is_newer) {
  if (source.code.empty() || (language != Language::Java && !is_newer)) return "";
  const CompiledNames compiled(classes);
  std::string edit;
  if (language == Language::Java) {
    const SourceIndex index(source.code);
    edit = uncompiled_java(source.code, index, compiled, is_newer);
    if (edit.empty() && is_newer) edit = unwritten_operand(index, compiled);
  } else if (compiled.has_lines()) {
    edit = uncompiled_assignment(source.code, compiled);
  }
  return edit.empty() && is_newer ? match_source(source, language, classes, functions).mismatch : edit;
}

std::string first_declared_class(const LexedSource& source, Language language) {
  int depth = 0;
  for (std::size_t at = 0; at + 1 < source.code.size(); ++at) {
    const Token& token = source.code[at];
    depth += (token.is('{') || token.is('(')) - (token.is('}') || token.is(')'));
    // An expected class may turn out to be an alias, and what follows a package's block is in another
    // package.
    if (token.text == "expect" || (token.text == "package" && at != 0 && language == Language::Scala))
      return "";
    const bool declares = language == Language::Java
                              ? llvm::is_contained({"class", "interface", "enum", "record"}, token.text)
                              : llvm::is_contained({"class", "interface", "object", "trait"}, token.text);
    const bool is_part_of_a_name =
        at != 0 && (source.code[at - 1].is('.') || source.code[at - 1].is(':') ||
                    source.code[at - 1].text == "package" || source.code[at - 1].text == "import");
    const Token& name = source.code[at + 1];
    if (depth == 0 && declares && !is_part_of_a_name && name.kind == Token::Kind::Word)
      return name.text.contains('`') || name.text.contains('\\') || name.text.ends_with("_")
                 ? ""
                 : name.text.str();
    if (token.is('{') && language == Language::Scala) return "";
  }
  return "";
}

}  // namespace jescape::source
