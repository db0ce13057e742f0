// How a baseline spells names and hashes, both ways.
//
// Invariant: a word holds no space or control character, and decodes to what was encoded.
#pragma once

#include <optional>
#include <string>

#include "gate/matching/tokens.h"

namespace jescape::gate::words {

inline constexpr llvm::StringRef magic = "jescape-baseline";

/// Writes spaces, control characters, `#` and `%` as `%20` and so on.
std::string encode_name(llvm::StringRef name);
std::optional<std::string> decode_name(llvm::StringRef word);

/// Six bits to a character.
std::string encode_bits(std::uint64_t value, unsigned bits);
std::optional<std::uint64_t> decode_bits(llvm::StringRef word, unsigned bits);

std::string encode_tokens(const TokenSet& set);
std::optional<TokenSet> decode_tokens(llvm::StringRef word);

}  // namespace jescape::gate::words
