#include "gate/snapshot.h"

#include <array>

namespace jescape::gate {

llvm::StringRef name_of(CostRecord::Kind kind) {
  constexpr std::array names{"new", "library", "call", "virtual"};
  return names[static_cast<std::size_t>(kind)];
}

alloc_model::Certainty MethodRecord::certainty() const {
  const auto surest = std::ranges::min_element(costs, {}, &CostRecord::certainty);
  return surest == costs.end() ? alloc_model::Certainty::Guarded : surest->certainty;
}

Token type_token(const alloc_model::Allocation& allocation) {
  return token_of(allocation.type ? hash_name(allocation.type->name) : 0);
}

}  // namespace jescape::gate
