#include "gate/baseline/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace jescape::gate::words {

namespace {

constexpr llvm::StringRef digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
constexpr unsigned digit_bits = 6;

}  // namespace

std::string encode_name(llvm::StringRef name) {
  std::string word;
  for (const unsigned char byte : name.bytes()) {
    if (byte <= ' ' || byte == 0x7f || byte == '%' || byte == '#') {
      word += {'%', llvm::hexdigit(byte >> 4), llvm::hexdigit(byte & 15)};
    } else {
      word += static_cast<char>(byte);
    }
  }
  return word;
}

std::optional<std::string> decode_name(llvm::StringRef word) {
  std::string name;
  for (std::size_t at = 0; at < word.size(); ++at) {
    auto byte = static_cast<std::uint8_t>(word[at]);
    if (byte == '%') {
      if (at + 2 >= word.size() || !llvm::tryGetHexFromNibbles(word[at + 1], word[at + 2], byte))
        return std::nullopt;
      at += 2;
    }
    name += static_cast<char>(byte);
  }
  if (name.empty() || !llvm::json::isUTF8(name)) return std::nullopt;
  return name;
}

std::string encode_bits(std::uint64_t value, unsigned bits) {
  std::string word;
  for (; bits != 0; bits -= digit_bits) word += digits[value >> (bits - digit_bits) & 63];
  return word;
}

std::optional<std::uint64_t> decode_bits(llvm::StringRef word, unsigned bits) {
  if (word.size() * digit_bits != bits) return std::nullopt;
  std::uint64_t value = 0;
  for (const char letter : word) {
    const std::size_t digit = digits.find(letter);
    if (digit == llvm::StringRef::npos) return std::nullopt;
    value = value << digit_bits | digit;
  }
  return value;
}

std::string encode_tokens(const TokenSet& set) {
  std::string word;
  for (const Token token : set.tokens()) word += encode_bits(token, token_bits);
  return word;
}

std::optional<TokenSet> decode_tokens(llvm::StringRef word) {
  constexpr std::size_t width = token_bits / digit_bits;
  TokenSet set;
  for (; !word.empty(); word = word.drop_front(width)) {
    const auto token = decode_bits(word.take_front(width), token_bits);
    if (!token) return std::nullopt;
    set.insert(static_cast<Token>(*token));
  }
  return set;
}

}  // namespace jescape::gate::words
