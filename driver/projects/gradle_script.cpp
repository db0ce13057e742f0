#include "driver/projects/gradle_script.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "source/lexing/lexer.h"
#include "support/input_files.h"

namespace jescape::driver {

void GradleScript::read(const Path& file) {
  using source::Token;
  const auto buffer = read_file(file.string());
  if (!buffer) return;
  const std::vector<Token> code = source::lex((*buffer)->getBuffer(), source::Language::Groovy).code;
  std::vector<std::string> blocks;
  std::string statement;
  for (const auto [index, token] : llvm::enumerate(code)) {
    const Token& before = code[index == 0 ? 0 : index - 1];
    const bool continues =
        before.is(',') || before.is('(') || before.is('[') || before.is('=') || token.is('{');
    if (before.is(';') || (before.last_line != token.line && !continues)) statement.clear();
    if (token.kind == Token::Kind::Word) {
      names.insert(token.text);
      statement += token.text.str() + " ";
    } else if (token.kind == Token::Kind::Literal) {
      texts.push_back(
          {token.text.trim("\"'").str(), statement, llvm::join(blocks, "{") + (blocks.empty() ? "" : "{")});
    } else if (token.is('{')) {
      blocks.push_back(std::exchange(statement, ""));
    } else if (token.is('}') && !blocks.empty()) {
      blocks.pop_back();
      statement.clear();
    }
  }
}

bool GradleScript::mentions(llvm::ArrayRef<llvm::StringRef> parts) const {
  const auto holds_one = [&](llvm::StringRef word) {
    return llvm::any_of(parts, [&](llvm::StringRef part) { return word.contains_insensitive(part); });
  };
  return llvm::any_of(names.keys(), holds_one) ||
         llvm::any_of(texts, [&](const Text& text) { return holds_one(text.value); });
}

}  // namespace jescape::driver
