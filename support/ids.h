// Indices that cannot be mixed up: each kind is an `enum class` over 32 bits, and indexes only its own
// tables.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <type_traits>

namespace jescape {

template <typename T>
concept Id = std::is_enum_v<T> && std::is_same_v<std::underlying_type_t<T>, std::uint32_t>;

template <Id I>
constexpr std::uint32_t index_of(I id) {
  return static_cast<std::uint32_t>(id);
}

/// The id of any kind, or the plain index, that stands for nothing.
struct NoId {
  constexpr operator std::uint32_t() const { return ~0U; }
  template <Id I>
  constexpr operator I() const {
    return I{~0U};
  }
  template <Id I>
  friend constexpr bool operator==(I id, NoId) {
    return id == I{~0U};
  }
};

/// The first `count` ids, in order.
template <Id I>
auto ids_below(std::uint32_t count) {
  return llvm::enum_seq(I{0}, I{count}, llvm::force_iteration_on_noniterable_enum);
}

template <Id I, typename T, unsigned Inline = 0>
class IdVector : public llvm::SmallVector<T, Inline> {
  using Base = llvm::SmallVector<T, Inline>;

 public:
  using Base::Base;

  T& operator[](I id) { return Base::operator[](index_of(id)); }
  const T& operator[](I id) const { return Base::operator[](index_of(id)); }
  /// Those that it has now.
  auto ids() const { return ids_below<I>(this->size()); }
  I next_id() const { return I(this->size()); }
  I add(const T& item) {
    this->push_back(item);
    return I(this->size() - 1);
  }
};

}  // namespace jescape
