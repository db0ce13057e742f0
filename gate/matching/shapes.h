// What the values of one method are, where they come from and how they are used, as hashes.
//
// Invariant: nothing here depends on lines, offsets, the order of blocks, names of locals, the sense of
// a test, casts, or the numbers in the names of lambdas and anonymous classes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "gate/matching/tokens.h"
#include "ir/function.h"

namespace jescape::gate {

/// What tells a site from the others of its type.
struct SiteShape {
  /// All the arguments of its constructor or call, its captures, or its length.
  Token arguments = 0;
  /// Each of those, the parameters, fields and calls they are made from, and what is put into the object.
  TokenSet inputs;
  /// The calls, loads and stores in which the object takes part.
  TokenSet uses;

  Hash hash() const { return mix(mix(arguments, inputs.hash()), uses.hash()); }
};

inline constexpr unsigned body_bits = 24;
inline constexpr unsigned effect_bits = 48;

class Shapes {
 public:
  /// `captures` is the number of leading parameters, `this` included, that a lambda's body gets from its
  /// host.
  explicit Shapes(const ir::Function& function, unsigned captures = 0);

  /// Changes when the method does something else.
  std::uint32_t body() const;
  /// A Bloom filter of its calls, stores, allocations and returns.
  std::uint64_t effects() const;
  /// Whether the instruction at that offset is one of those, and a method with these `effects` surely lacks
  /// it.
  bool is_new_at(std::uint32_t bci, std::uint64_t effects) const;
  /// Adds what the method does, to tell one lambda or anonymous class from another.
  void add_traits(TokenSet& traits) const;

  SiteShape site(ir::ValueId object);
  /// Where a lambda or an object of an anonymous class goes, and with what beside it.
  TokenSet context(ir::ValueId object);

 private:
  static constexpr unsigned depth = 3;

  struct Use {
    ir::ValueId user;
    std::uint32_t position;
  };

  void name_parameters(unsigned captures);
  std::optional<ir::ValueId> constructed_by(ir::ValueId call) const;
  void deepen(unsigned level);
  void index_uses();
  llvm::ArrayRef<Use> uses_of(ir::ValueId value) const;
  ir::ValueId without_casts(ir::ValueId value) const;
  llvm::ArrayRef<ir::ValueId> arguments_of(ir::ValueId object) const;
  void add_sources(ir::ValueId value, TokenSet& inputs) const;
  void add_uses(ir::ValueId object, SiteShape& shape) const;
  std::uint64_t effect_of(ir::ValueId value) const;

  const ir::Function& function_;
  /// Level 0 is the instruction alone; each further level takes in its operands at the level before.
  std::array<IdVector<ir::ValueId, Hash>, depth + 1> levels_;
  IdVector<ir::ValueId, std::uint32_t> first_use_;
  std::vector<Use> uses_;
};

/// Finds the instruction of a site.
class Allocations {
 public:
  explicit Allocations(const ir::Function& function);
  /// Nothing in unreachable code.
  std::optional<ir::ValueId> at(std::uint32_t bci) const;

 private:
  std::vector<std::pair<std::uint32_t, ir::ValueId>> by_bci_;
};

}  // namespace jescape::gate
