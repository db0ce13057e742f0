#include "source/lexing/declarations.h"

#include <llvm/ADT/STLExtras.h>

#include "classfile/names.h"
#include "source/line.h"

namespace jescape::source {
namespace {

/// For each opening bracket, the index of the one that closes it; else that of the last token.
std::vector<std::size_t> closers_of(llvm::ArrayRef<Token> code) {
  std::vector<std::size_t> closers(code.size(), code.size() - 1), open;
  for (const auto [at, token] : llvm::enumerate(code)) {
    if (token.is('(') || token.is('{')) open.push_back(at);
    if ((token.is(')') || token.is('}')) && !open.empty()) {
      closers[open.back()] = at;
      open.pop_back();
    }
  }
  return closers;
}

/// The last line of the Java method whose name is at `at`; nothing if none with a body is declared there.
std::optional<std::uint32_t> end_of_java_method(llvm::ArrayRef<Token> code,
                                                llvm::ArrayRef<std::size_t> closers, std::size_t at) {
  const Token& before = code[at - 1];
  if (!code[at + 1].is('(') || before.is('.') || before.text == "new" || before.text == "record")
    return std::nullopt;
  llvm::ArrayRef<Token> rest = code.drop_front(closers[at + 1] + 1);
  if (!rest.empty() && rest.front().text == "throws")
    rest = rest.drop_until([](const Token& token) { return token.is('{') || token.is(';'); });
  if (rest.empty() || !rest.front().is('{')) return std::nullopt;
  return code[closers[rest.begin() - code.begin()]].line;
}

/// Kotlin may put type parameters and a receiver between `fun` and the name.
const Token* name_after_keyword(llvm::ArrayRef<Token> code, std::size_t at) {
  if (code[at].text == "def") return &code[at + 1];
  if (code[at].text != "fun") return nullptr;
  const auto parameters = code.drop_front(at).drop_until([](const Token& token) { return token.is('('); });
  return parameters.empty() ? nullptr : parameters.begin() - 1;
}

}  // namespace

Declarations::Declarations(llvm::ArrayRef<Token> code, Language language) {
  const std::vector<std::size_t> closers = closers_of(code);
  for (std::size_t at = 0; at + 1 < code.size(); ++at) {
    if (code[at].kind != Token::Kind::Word) continue;
    if (language != Language::Java) {
      if (const Token* name = name_after_keyword(code, at))
        by_name_[name->text.trim('`')].push_back({name->line, UINT32_MAX});
    } else if (const auto last = at > 0 ? end_of_java_method(code, closers, at) : std::nullopt) {
      by_name_[code[at].text].push_back({code[at].line, *last});
    }
  }
}

std::optional<std::uint32_t> Declarations::line_of(const classfile::Method& method) const {
  const llvm::StringRef owner = method.owner->name.substr(method.owner->name.rfind('/') + 1);
  const auto found =
      by_name_.find(classfile::to_utf8(method.is_constructor() ? last_part(owner) : method.name));
  std::optional<std::uint32_t> start;
  // Kotlin's checks of the parameters come first, and have no line.
  for (std::uint32_t bci = 0; bci < method.bytecode.size() && !start; ++bci)
    start = source_line({&method, bci});
  if (found == by_name_.end() || !start) return std::nullopt;
  for (const LineRange& lines : llvm::reverse(found->second)) {
    if (lines.first <= *start && *start <= lines.last) return lines.first;
  }
  return std::nullopt;
}

}  // namespace jescape::source
