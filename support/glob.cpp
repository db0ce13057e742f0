#include "support/glob.h"

namespace jescape {

bool glob_matches(llvm::StringRef pattern, llvm::StringRef text) {
  const std::size_t first_star = pattern.find('*');
  if (first_star == llvm::StringRef::npos) return pattern == text;
  const std::size_t last_star = pattern.rfind('*');
  if (!text.consume_front(pattern.take_front(first_star)) ||
      !text.consume_back(pattern.drop_front(last_star + 1)))
    return false;
  // Between two stars, the earliest place for a piece leaves the most for the rest.
  for (llvm::StringRef rest = pattern.slice(first_star + 1, last_star); !rest.empty();) {
    const auto [piece, later] = rest.split('*');
    const std::size_t found = text.find(piece);
    if (found == llvm::StringRef::npos) return false;
    text = text.drop_front(found + piece.size());
    rest = later;
  }
  return true;
}

}  // namespace jescape
