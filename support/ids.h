// Indices that cannot be mixed up: each kind is an `enum class` over 32 bits, and indexes only its own
// tables.
#pragma once

#include <llvm/ADT/ArrayRef.h>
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
inline constexpr NoId none;

// Ids of one kind step as pointers do.
template <Id I>
constexpr I operator+(I id, std::uint32_t steps) {
  return I{index_of(id) + steps};
}
template <Id I>
constexpr I operator-(I id, std::uint32_t steps) {
  return I{index_of(id) - steps};
}
template <Id I>
constexpr std::uint32_t operator-(I later, I earlier) {
  return index_of(later) - index_of(earlier);
}
template <Id I>
constexpr I& operator++(I& id) {
  return id = id + 1;
}

/// The first `count` ids, in order.
template <Id I>
auto ids_below(std::uint32_t count) {
  return llvm::enum_seq(I{0}, I{count}, llvm::force_iteration_on_noniterable_enum);
}

/// A container or view that only ids of one kind can index.
template <Id I, typename Base>
class IndexedBy : public Base {
 public:
  using Base::Base;
  IndexedBy() = default;
  IndexedBy(const Base& items) : Base(items) {}

  decltype(auto) operator[](I id) { return Base::operator[](index_of(id)); }
  decltype(auto) operator[](I id) const { return Base::operator[](index_of(id)); }
  /// Those that it has now.
  auto ids() const { return ids_below<I>(this->size()); }
  /// Each id with its item.
  auto entries() const { return llvm::zip_first(ids(), *this); }
  I next_id() const { return I(this->size()); }
  I last_id() const { return I(this->size() - 1); }
  I add(const typename Base::value_type& item) {
    this->push_back(item);
    return last_id();
  }
};

template <Id I, typename T, unsigned Inline = 0>
using IdVector = IndexedBy<I, llvm::SmallVector<T, Inline>>;
template <Id I, typename T>
using IdArrayRef = IndexedBy<I, llvm::ArrayRef<T>>;
template <Id I, typename T>
using MutableIdArrayRef = IndexedBy<I, llvm::MutableArrayRef<T>>;

}  // namespace jescape
