#include "source/matching/match.h"

#include <fmt/core.h>

#include <array>
#include <set>

#include "classfile/names.h"
#include "source/labels.h"
#include "source/lexing/index.h"
#include "source/line.h"
#include "support/text.h"

namespace jescape::source {
namespace {

using classfile::Class;
using classfile::Method;

bool is_lambda_body(const Method& method) { return method.name.contains("lambda$"); }

bool has_finally(const ir::Function& function) {
  return llvm::any_of(function.blocks, [](const ir::Block& block) {
    return !block.handlers.empty() && !block.handlers.back().caught;
  });
}

class Matcher {
 public:
  Matcher(const LexedSource& source, Language language, ir::Functions& functions)
      : index_(source.code), language_(language), functions_(functions) {}

  SourceMatch run(llvm::ArrayRef<const Class*> classes) && {
    for (const Class* type : classes) {
      if (type->has(classfile::access::synthetic)) continue;
      for (const Method& method : type->methods) {
        const bool generated = method.has(classfile::access::synthetic) && !is_lambda_body(method);
        const ir::Function* function = generated ? nullptr : functions_.of(method);
        if (function && match_.mismatch.empty()) check(*function);
      }
    }
    if (match_.mismatch.empty()) check_shift(file_votes_, "the code");
    return std::move(match_);
  }

 private:
  static constexpr std::uint32_t max_shift = 64;
  /// For each shift, how many names stand that far from their line.
  using Votes = std::array<unsigned, 2 * max_shift + 1>;

  /// What must be written for an instruction.
  struct Anchor {
    std::uint32_t line = 0;
    /// Empty if any code will do.
    llvm::StringRef word;
    /// On that very line, not just in its statement.
    bool exact = false;

    auto key() const { return std::tuple(line, word, exact); }
    bool operator<(const Anchor& other) const { return key() < other.key(); }
  };

  void check(const ir::Function& function) {
    const Method& method = *function.method;
    // Since Java 8, compilers give each call the line of its name.
    constexpr std::uint16_t java_8 = 52;
    const bool calls_have_lines = language_ == Language::Java && method.owner->major_version >= java_8;
    // ecj puts a `return` that passes through a `finally` on the last line of that.
    const bool returns_stray = has_finally(function);
    std::set<Anchor> anchors;
    for (const ir::Instruction& instruction : function.instructions) {
      const std::optional<llvm::StringRef> word =
          returns_stray && instruction.op == ir::Op::Return ? "" : word_for(method, instruction);
      const std::optional<std::uint32_t> line = word ? source_line({&method, instruction.bci}) : std::nullopt;
      if (line) anchors.insert({*line, *word, calls_have_lines && instruction.op == ir::Op::Invoke});
    }
    Votes votes = {};
    for (const auto& [line, word, exact] : anchors) {
      if (is_misplaced_enum_code(method, line) || is_misplaced_reference(method, line)) {
        match_.generated_lines.insert(line);
        continue;
      }
      // scalac puts the constructor of an object on the line after it.
      if (!index_.has_code(line) && language_ == Language::Scala && word.empty() &&
          method.name.starts_with("<"))
        continue;
      if (!index_.has_code(line)) {
        return fail(
            fmt::format("`{}` has code on line {}, where the file has none", member_label(method), line));
      }
      if (word.empty()) continue;
      if (language_ != Language::Java) {
        vote(line, word, votes);
      } else if (!index_.has(word, exact ? index_.call_at(line) : index_.statements_at(line))) {
        miss(method, line, word);
      }
    }
    check_shift(votes, "`" + member_label(method) + "`");
  }

  /// ecj puts `values` and `valueOf` on line 1, and a constant on the first line of its comment.
  bool is_misplaced_enum_code(const Method& method, std::uint32_t line) const {
    if (language_ != Language::Java || !method.owner->has(classfile::access::enum_)) return false;
    if (method.is_class_initializer()) return !index_.has_code(line);
    const bool is_generated =
        (method.name == "values" && method.descriptor.starts_with("()")) ||
        (method.name == "valueOf" && method.descriptor.starts_with("(Ljava/lang/String;)"));
    return is_generated && !(index_.has_code(line) && index_.has("enum", index_.statements_at(line)));
  }

  /// ecj makes a lambda of some method references, and puts it on line 1.
  bool is_misplaced_reference(const Method& method, std::uint32_t line) const {
    return language_ == Language::Java && line == 1 && is_lambda_body(method) &&
           (!index_.has_code(line) || index_.has("package", {line, line}) ||
            index_.has("import", {line, line}));
  }

  /// Nothing for an instruction whose line tells nothing.
  std::optional<llvm::StringRef> word_for(const Method& method, const ir::Instruction& instruction) const {
    const auto written = [](llvm::StringRef name) { return is_implicit(name) ? "" : name; };
    switch (instruction.op) {
      case ir::Op::New: {
        const Class& type = *instruction.class_operand;
        return type.has(classfile::access::enum_) ? "" : written(last_part(type.name));
      }
      case ir::Op::Invoke:
        // A record pattern calls accessors.
        if (is_record(functions_.program().owner_of(*instruction.member))) return "";
        return written(instruction.member->name);
      case ir::Op::GetField: return written(instruction.member->name);
      case ir::Op::GetStatic:
        // ecj lists an enum's constants on the line of its name.
        return method.is_class_initializer() && method.owner->has(classfile::access::enum_)
                   ? ""
                   : written(instruction.member->name);
      case ir::Op::InvokeDynamic:
        return language_ == Language::Java &&
                       instruction.dynamic->kind == classfile::DynamicCall::Kind::Concat
                   ? "+"
                   : "";
      case ir::Op::Return: return language_ == Language::Java ? word_of_return(method, instruction) : "";
      case ir::Op::NewArray:
      case ir::Op::MonitorEnter: return "";
      default: return std::nullopt;
    }
  }

  static llvm::StringRef word_of_return(const Method& method, const ir::Instruction& instruction) {
    const bool may_be_implicit = instruction.operand_count == 0 || is_lambda_body(method) ||
                                 is_record(*method.owner) || is_implicit(method.name);
    return may_be_implicit ? "" : "return";
  }

  void miss(const Method& method, std::uint32_t line, llvm::StringRef word) {
    if (index_.may_be_generated(method, line)) {
      match_.generated_lines.insert(line);
    } else {
      fail(fmt::format("`{}` uses `{}` on line {}, where the file does not", member_label(method), word.str(),
                       line));
    }
  }

  // Kotlin and Scala leave too many calls unwritten for one absent name to mean anything. There the sign
  // of another version is that the names fit better some lines away.
  void vote(std::uint32_t line, llvm::StringRef word, Votes& votes) {
    std::uint32_t previous = 0;
    for (const std::uint32_t found :
         index_.lines_with(word, {line - std::min(line, max_shift), line + max_shift})) {
      if (std::exchange(previous, found) == found) continue;
      ++votes[found + max_shift - line];
      ++file_votes_[found + max_shift - line];
    }
  }

  void check_shift(const Votes& votes, const std::string& what) {
    const auto* best = std::ranges::max_element(votes);
    const bool whole_file = &votes == &file_votes_;
    if (*best < 2 * votes[max_shift] + (whole_file ? 1 : 4)) return;
    const std::int64_t shift = best - &votes[max_shift];
    fail(fmt::format("{} stands {} {} than in the classes", what, count_of(std::abs(shift), "line"),
                     shift > 0 ? "lower" : "higher"));
  }

  void fail(std::string why) {
    if (match_.mismatch.empty()) match_.mismatch = std::move(why);
  }

  SourceIndex index_;
  Language language_;
  ir::Functions& functions_;
  Votes file_votes_ = {};
  SourceMatch match_;
};

}  // namespace

SourceMatch match_source(const LexedSource& source, Language language, llvm::ArrayRef<const Class*> classes,
                         ir::Functions& functions) {
  return Matcher(source, language, functions).run(classes);
}

}  // namespace jescape::source
