// Short hashes that stand for pieces of code, and small sets of them.
//
// Invariant: baselines store these, so they are the same on every machine and run. Changing how one is
// made needs a new `baseline_format`.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace jescape::gate {

using Hash = std::uint64_t;

Hash hash_text(llvm::StringRef text);
Hash mix(Hash left, Hash right);

/// Whether the name holds a number that a compiler handed out in order: `Outer$1`, `lambda$run$0`.
bool is_numbered(llvm::StringRef name);
/// `Outer$2` and `Outer$1` are both `Outer$`.
std::string without_numbers(llvm::StringRef name);
Hash hash_name(llvm::StringRef name);

using Token = std::uint32_t;
inline constexpr unsigned token_bits = 18;

inline Token token_of(Hash hash) { return static_cast<Token>(hash >> (64 - token_bits)); }

/// Keeps the lowest `capacity` tokens, which are a fair sample of a larger set.
class TokenSet {
 public:
  static constexpr std::size_t capacity = 12;

  void insert(Token token);
  bool empty() const { return tokens_.empty(); }
  /// False only if the token was surely never inserted.
  bool may_contain(Token token) const;
  /// Ascending.
  llvm::ArrayRef<Token> tokens() const { return tokens_; }

  /// The share of these tokens that `other` has too; `if_empty` when there are none.
  double share_in(const TokenSet& other, double if_empty) const;
  Hash hash() const;

 private:
  /// A full set says nothing about tokens above its last.
  bool is_beyond(Token token) const { return tokens_.size() == capacity && token > tokens_.back(); }

  llvm::SmallVector<Token, 4> tokens_;
};

}  // namespace jescape::gate
