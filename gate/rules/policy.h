// What a team asks of the gate: the `[gate]` table of jescape.toml.
//
// Invariant: a key that is not understood is an error, so a typo cannot loosen the gate.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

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

enum class ChangeKind : std::uint8_t { Escapes, Allocates, Promise, NewAllocation };

/// The stable spellings: `escapes`, `allocates`, `promise`, `new-allocation`.
llvm::StringRef name_of(ChangeKind kind);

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
  /// Of `class#method`.
  Pattern method;
  std::optional<ChangeKind> change;
  /// Of the object's type.
  std::optional<Pattern> type;
  std::string reason;
};

struct Policy {
  /// Empty: all. Promises hold in every package.
  std::vector<Pattern> packages;
  /// The entry points of the hot paths.
  std::vector<Pattern> hot;
  std::vector<Acceptance> accepted;
};

/// These take the values of the top-level keys `gate` and `hot`. Errors start with `FILE:LINE:`.
llvm::Error read_policy(const toml::node& table, llvm::StringRef file, Policy& policy);
llvm::Error read_hot(const toml::node& patterns, llvm::StringRef file, Policy& policy);

}  // namespace jescape::gate
