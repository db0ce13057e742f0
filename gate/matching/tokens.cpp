#include "gate/matching/tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace jescape::gate {

Hash hash_text(llvm::StringRef text) { return llvm::xxh3_64bits(text); }

Hash mix(Hash left, Hash right) {
  // The finaliser of SplitMix64, on a sum that tells left from right.
  Hash value = left * 0x9e3779b97f4a7c15 + right + 1;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

namespace {

/// Clojure writes `fn__123` and Kotlin `lambda-0`; the others put the number after a dollar sign.
bool is_counter(llvm::StringRef before, char letter) {
  return llvm::isDigit(letter) &&
         (before.ends_with("$") || before.ends_with("__") || before.ends_with("lambda-"));
}

}  // namespace

bool is_numbered(llvm::StringRef name) {
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (is_counter(name.take_front(at), name[at])) return true;
  }
  return false;
}

std::string without_numbers(llvm::StringRef name) {
  std::string plain;
  plain.reserve(name.size());
  for (const char letter : name) {
    if (!is_counter(plain, letter)) plain += letter;
  }
  return plain;
}

Hash hash_name(llvm::StringRef name) {
  return is_numbered(name) ? hash_text(without_numbers(name)) : hash_text(name);
}

void TokenSet::insert(Token token) {
  auto* place = llvm::lower_bound(tokens_, token);
  if (place != tokens_.end() && *place == token) return;
  tokens_.insert(place, token);
  if (tokens_.size() > capacity) tokens_.pop_back();
}

bool TokenSet::may_contain(Token token) const {
  return is_beyond(token) || llvm::is_contained(tokens_, token);
}

double TokenSet::share_in(const TokenSet& other, double if_empty) const {
  unsigned compared = 0;
  unsigned found = 0;
  for (const Token token : tokens_) {
    if (other.is_beyond(token)) break;
    ++compared;
    found += llvm::is_contained(other.tokens_, token) ? 1 : 0;
  }
  return compared == 0 ? if_empty : static_cast<double>(found) / compared;
}

Hash TokenSet::hash() const {
  Hash value = 0;
  for (const Token token : tokens_) value = mix(value, token);
  return value;
}

}  // namespace jescape::gate
