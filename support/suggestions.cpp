#include "support/suggestions.h"

#include <algorithm>
#include <set>

namespace jescape {
namespace {

constexpr std::size_t max_suggestions = 5;
/// Distances cost the product of the lengths, and a class file allows very long names.
constexpr std::size_t compared_length = 200;

unsigned distance(llvm::StringRef word, llvm::StringRef name) {
  word = word.take_back(compared_length);
  name = name.take_back(compared_length);
  unsigned best = word.edit_distance_insensitive(name);
  const std::size_t separator = name.find_last_of("./");
  if (separator != llvm::StringRef::npos && word.find_first_of("./") == llvm::StringRef::npos) {
    best = std::min(best, word.edit_distance_insensitive(name.drop_front(separator + 1)));
  }
  constexpr unsigned distance_of_a_part = 3;
  return name.contains_insensitive(word) ? std::min(best, distance_of_a_part) : best;
}

}  // namespace

std::vector<std::string> nearest_names(llvm::StringRef word, llvm::ArrayRef<std::string> names) {
  std::set<std::pair<unsigned, llvm::StringRef>> nearest;
  for (const std::string& name : names) {
    nearest.emplace(distance(word, name), name);
    if (nearest.size() > max_suggestions) nearest.erase(std::prev(nearest.end()));
  }
  std::vector<std::string> result;
  for (const auto& [edits, name] : nearest) {
    if (edits <= nearest.begin()->first + 2) result.emplace_back(name);
  }
  return result;
}

std::string did_you_mean(llvm::StringRef word, llvm::ArrayRef<std::string> names) {
  const std::vector<std::string> nearest = nearest_names(word, names);
  if (nearest.empty() || distance(word, nearest.front()) > 2 + word.size() / 6) return "";
  return "; did you mean `" + nearest.front() + "`?";
}

}  // namespace jescape
