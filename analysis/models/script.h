// The language of the models; docs/models.md is its manual.
//
// Invariant: a Script is well-formed. The C++ compiler checks its verbs, their operands, its reasons and its
// variables. What it names in a JDK is checked when it is compiled for a method.
#pragma once

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "analysis/results.h"

namespace jescape::analysis::script {

using Word = std::string_view;
using Words = std::vector<Word>;

enum class Verb : std::uint8_t {
  Copy,
  Load,
  Store,
  New,
  Some,
  Stage,
  Constant,
  Shared,
  Clone,
  Call,
  Peers,
  Apply,
  Catch,
  Escape,
  Unknown,
  Expose,
  Trust,
  Return,
  Throw,
};

struct Statement {
  Verb verb = Verb::Copy;
  /// The variable that gets the result, if any.
  Word target = {};
  /// The type, field or method that it names.
  Word name = {};
  Reason reason = Reason::None;
  /// The variables that it reads. Those of a Store are the holder and the value.
  Words operands = {};
  Words classes = {};
};

/// The made-up fields of a stream.
inline constexpr std::array<Word, 4> stream_fields = {"items", "parts", "source", "foreign"};

constexpr bool is_numbered_argument(Word word) {
  return word.size() == 2 && word[0] == 'a' && word[1] >= '0' && word[1] <= '9';
}

/// The pieces that are not empty.
constexpr Words split(Word text, char separator) {
  Words pieces;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find(separator, begin), text.size());
    if (end > begin) pieces.push_back(text.substr(begin, end - begin));
  }
  return pieces;
}

namespace syntax {

/// What follows the verb at once.
enum class Name : std::uint8_t { None, Type, Method, Reason };
enum class Target : std::uint8_t { Never, Optional, Always };

struct Form {
  Word word;
  Verb verb;
  Target target;
  Name name;
  std::size_t min_operands;
  std::size_t max_operands;
};

inline constexpr std::size_t many = 9;
inline constexpr std::array<Form, 16> forms = {{
    {"new", Verb::New, Target::Always, Name::Type, 0, 0},
    {"some", Verb::Some, Target::Always, Name::Type, 0, 0},
    {"stage", Verb::Stage, Target::Always, Name::None, 0, 0},
    {"constant", Verb::Constant, Target::Always, Name::Type, 0, 0},
    {"shared", Verb::Shared, Target::Always, Name::Type, 0, 0},
    {"clone", Verb::Clone, Target::Always, Name::None, 1, 1},
    {"call", Verb::Call, Target::Optional, Name::Method, 0, many},
    {"peers", Verb::Peers, Target::Never, Name::Method, 2, 2},
    {"apply", Verb::Apply, Target::Optional, Name::None, 1, many},
    {"catch", Verb::Catch, Target::Always, Name::None, 0, 0},
    {"escape", Verb::Escape, Target::Never, Name::Reason, 1, many},
    {"unknown", Verb::Unknown, Target::Never, Name::Reason, 0, 0},
    {"expose", Verb::Expose, Target::Never, Name::None, 1, 2},
    {"trust", Verb::Trust, Target::Never, Name::None, 2, 2},
    {"return", Verb::Return, Target::Never, Name::None, 1, 1},
    {"throw", Verb::Throw, Target::Never, Name::None, 1, 1},
}};

/// The reasons that a script may give.
inline constexpr std::array<std::pair<Word, Reason>, 5> reasons = {{
    {"static-field", Reason::StaticField},
    {"thread", Reason::Thread},
    {"interned", Reason::Interned},
    {"unknown-callee", Reason::UnknownCallee},
    {"reflection", Reason::Reflection},
}};

/// In a constant expression, this is where the C++ compiler stops.
constexpr void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

constexpr bool has(Word word, char letter) { return word.find(letter) != Word::npos; }
constexpr bool is_class(Word word) { return has(word, '/') || word.starts_with('['); }
constexpr bool is_local(Word word) {
  return !is_numbered_argument(word) && word != "last" && word != "rest" && word != "_";
}

/// Reads `holder.FIELD`.
constexpr void read_access(Word access, Statement& statement) {
  const std::size_t dot = access.find('.');
  const Word field = statement.name = access.substr(dot + 1);
  statement.operands.push_back(access.substr(0, dot));
  require(field == "[]" || field == "*" || has(field, '#') || std::ranges::count(stream_fields, field) > 0,
          "no such field");
}

constexpr void read_name(Word word, Name kind, Statement& statement) {
  statement.name = word;
  require(kind != Name::Type || is_class(word) || word == "result", "expected a type");
  require(kind != Name::Method || (has(word, '.') && has(word, '(')), "expected a method");
  if (kind != Name::Reason) return;
  const auto reason = std::ranges::find(reasons, word, &std::pair<Word, Reason>::first);
  require(reason != reasons.end(), "no such reason");
  statement.reason = reason->second;
}

constexpr void read_command(const Form& form, const Words& words, Statement& statement) {
  statement.verb = form.verb;
  require(form.target != Target::Always || !statement.target.empty(), "the result needs a variable");
  require(form.target != Target::Never || statement.target.empty(), "the verb has no result");
  std::size_t next = 1;
  if (form.name != Name::None) {
    require(next < words.size(), "wrong number of operands");
    read_name(words[next++], form.name, statement);
  }
  while (next < words.size() && !is_class(words[next])) statement.operands.push_back(words[next++]);
  while (next < words.size() && is_class(words[next])) statement.classes.push_back(words[next++]);
  const std::size_t count = statement.operands.size();
  require(next == words.size() && count >= form.min_operands && count <= form.max_operands &&
              statement.classes.empty() == (form.verb != Verb::Expose),
          "wrong number of operands");
}

constexpr Statement read_statement(Word text) {
  Words words = split(text, ' ');
  require(!words.empty(), "empty statement");
  Statement statement;
  if (words.size() > 2 && words[1] == "=") {
    statement.target = words[0];
    words.erase(words.begin(), words.begin() + 2);
  }
  const auto form = std::ranges::find(forms, words[0], &Form::word);
  if (form != forms.end()) {
    read_command(*form, words, statement);
    return statement;
  }
  require(!statement.target.empty() && words.size() == 1, "no such verb");
  if (has(statement.target, '.')) {
    statement.verb = Verb::Store;
    read_access(statement.target, statement);
    statement.target = {};
    statement.operands.push_back(words[0]);
  } else if (has(words[0], '.')) {
    statement.verb = Verb::Load;
    read_access(words[0], statement);
  } else {
    statement.operands.push_back(words[0]);
  }
  return statement;
}

/// A misspelt variable is one that is never set, or one that is never read.
constexpr void check_variables(const std::vector<Statement>& statements) {
  Words set;
  Words read;
  for (const Statement& statement : statements) {
    for (const Word operand : statement.operands) {
      require(!is_local(operand) || std::ranges::count(set, operand) > 0,
              "a variable is read before it is set");
      require(operand != "_" || statement.verb == Verb::Call, "only a call takes `_`");
      read.push_back(operand);
    }
    if (statement.target.empty()) continue;
    require(is_local(statement.target) && !has(statement.target, '.'), "only a local variable can be set");
    set.push_back(statement.target);
  }
  for (const Word local : set) require(std::ranges::count(read, local) > 0, "a variable is never read");
}

}  // namespace syntax

/// Each passage is whole statements, joined by commas, so that scripts can share it.
using Passages = std::array<Word, 8>;

/// Throws std::invalid_argument, with the rule that is broken.
constexpr std::vector<Statement> parse(const Passages& passages) {
  std::vector<Statement> statements;
  for (const Word passage : passages) {
    for (const Word text : split(passage, ',')) statements.push_back(syntax::read_statement(text));
  }
  syntax::check_variables(statements);
  return statements;
}

class Script {
 public:
  template <std::convertible_to<Word>... Texts>
  consteval Script(const Texts&... passages) : passages_{passages...} {
    parse(passages_);
  }

  std::vector<Statement> statements() const { return parse(passages_); }

 private:
  Passages passages_;
};

}  // namespace jescape::analysis::script
