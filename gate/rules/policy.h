// What a team asks of the gate: the `[gate]` table of jescape.toml.
//
// Invariant: a key that is not understood is an error, so a typo cannot loosen the gate.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace toml {
inline namespace v3 {
class node;  // NOLINT(readability-identifier-naming)
}
}  // namespace toml

namespace jescape::gate {

enum class ChangeKind : std::uint8_t { Escapes, Allocates, Promise, AllocatesMore };

/// The stable spellings: `escapes`, `allocates`, `promise`, `allocates-more`.
llvm::StringRef name_of(ChangeKind kind);

enum class Level : std::uint8_t { Off, Report, Fail };

/// Text in which `*` stands for any characters, and all else for itself: names hold `[`, `$` and `<`.
struct Pattern {
  std::string text;
  /// `jescape.toml:12`.
  std::string origin;

  bool matches(llvm::StringRef name) const;
  /// The package itself, or one above it.
  bool covers_package(llvm::StringRef package) const;
};

/// A finding that the team has looked at and lets pass.
struct Acceptance {
  /// Of the finding's method or its hot entry point, and of the method that caused it. At least one is given.
  std::optional<Pattern> method;
  std::optional<Pattern> cause;
  std::optional<ChangeKind> change;
  bool is_for_hot_paths = false;
  /// Of the object's type.
  std::optional<Pattern> type;
  std::string reason;

  const Pattern& subject() const { return method ? *method : *cause; }
};

struct Policy {
  /// Empty: all. Promises hold in every package.
  std::vector<Pattern> packages;
  /// The entry points of the hot paths.
  std::vector<Pattern> hot;
  std::vector<Acceptance> accepted;
  /// By ChangeKind.
  std::array<Level, 4> levels = {Level::Fail, Level::Fail, Level::Fail, Level::Report};
  /// Of what adds to the cost of a hot path.
  Level hot_level = Level::Fail;

  Level level_of(ChangeKind kind) const { return levels[static_cast<std::size_t>(kind)]; }
};

/// These take the values of the top-level keys `gate` and `hot`. Errors start with `FILE:LINE:`.
llvm::Error read_policy(const toml::node& table, llvm::StringRef file, Policy& policy);
llvm::Error read_hot(const toml::node& patterns, llvm::StringRef file, Policy& policy);

}  // namespace jescape::gate
