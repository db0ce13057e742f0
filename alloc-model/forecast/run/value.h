// The abstract values of the forecast's interpreter.
//
// A value answers two questions that must be kept apart. What can happen at run time (its range, its objects)
// decides which branches the profile has seen. What C2 knows while it compiles (`folded`) decides which
// indexes and lengths are constants.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Allocator.h>

#include <cstdint>

#include "alloc-model/forecast/run/ids.h"
#include "classfile/class.h"

namespace jescape::alloc_model::forecasting {

using classfile::Class;
using classfile::Field;
using classfile::Method;
using classfile::Place;

template <typename T>
void add_once(llvm::SmallVectorImpl<T>& items, std::type_identity_t<T> item) {
  if (!llvm::is_contained(items, item)) items.push_back(item);
}

/// Both ends included. A float or double is known only if its bits are exact.
struct Range {
  std::int64_t low;
  std::int64_t high;

  static constexpr Range of(std::int64_t value) { return {value, value}; }
  bool is_exact() const { return low == high; }
  bool is_empty() const { return low > high; }
  bool contains(Range other) const { return low <= other.low && other.high <= high; }
  std::uint64_t width() const { return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low); }
  Range hull(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  Range within(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  bool operator==(const Range&) const = default;
};

inline constexpr Range any_int{INT32_MIN, INT32_MAX}, any_long{INT64_MIN, INT64_MAX},
    any_length{0, INT32_MAX};

/// What an unknown value depends on.
using Taint = std::uint8_t;
inline constexpr Taint from_input = 1, from_state = 2;
/// The other bits tell the first parameters of the root apart.
inline constexpr std::size_t first_parameter_bit = 2, traced_parameters = 6;

constexpr Taint from_parameter(std::size_t index) {
  return from_input | (index < traced_parameters ? 1U << (first_parameter_bit + index) : 0);
}

struct Object;

struct Value {
  enum class Kind : std::uint8_t { Unset, Number, Reference };
  struct Referents {
    /// If set, it may also be any unknown instance of this type.
    const Class* bound;
    const Object* const* objects;
  };

  Kind kind = Kind::Unset;
  Taint taint = 0;
  /// C2 knows the constant, or the object and its class.
  bool folded : 1 = false;
  bool may_be_null : 1 = false;
  /// Nothing changes the object after its class is initialised.
  bool settled : 1 = false;
  std::uint8_t object_count = 0;
  /// If it is a loop, the value is folded only if C2 unrolls that.
  ScopeId loop = ScopeId::Root;
  /// One more than the index of the root's parameter that it is, or 0.
  std::uint16_t parameter = 0;
  union {
    Range range = {};
    Referents referents;
  };
  /// The field from which an unknown value was read.
  const Field* source = nullptr;

  static Value number(Range range, Taint taint = 0) {
    Value value;
    value.kind = Kind::Number;
    value.taint = taint;
    value.range = range;
    return value;
  }
  static Value constant(std::int64_t bits) {
    Value value = number(Range::of(bits));
    value.folded = true;
    return value;
  }
  static Value instance_of(const Class* bound, Taint taint) {
    Value value;
    value.kind = Kind::Reference;
    value.taint = taint;
    value.may_be_null = true;
    value.referents = {bound, nullptr};
    return value;
  }
  static Value null() { return instance_of(nullptr, 0); }
  static Value of(const Object& object);

  bool is_set() const { return kind != Kind::Unset; }
  bool is_reference() const { return kind == Kind::Reference; }
  const Class* bound() const { return is_reference() ? referents.bound : nullptr; }
  llvm::ArrayRef<const Object*> objects() const {
    return is_reference() ? llvm::ArrayRef(referents.objects, object_count) : llvm::ArrayRef<const Object*>();
  }
  bool may_be_object() const { return object_count > 0 || bound(); }
  const Object* sole_object() const { return object_count == 1 && !bound() ? objects().front() : nullptr; }
  bool has_fresh_object() const;

  /// Keeps it folded only as far as `other` is.
  void depend_on(const Value& other) {
    folded = folded && other.folded;
    depend_on(other.loop);
  }
  /// An outer loop has the lower id, and is unrolled only if those inside it are.
  void depend_on(ScopeId unrolled) {
    if (unrolled != ScopeId::Root && (loop == ScopeId::Root || unrolled < loop)) loop = unrolled;
  }
};

/// An object made during the run, one that a class initialiser left behind, or a stand-in for many.
struct Object {
  const Class* type = nullptr;
  /// The allocation that made it during this run; None if it is long-lived.
  NodeId node = NodeId::None;
  /// Its fields or elements are `cell_count` values: in the Path from `first_cell` on, or `frozen`. With
  /// neither they are unknown.
  std::uint32_t first_cell = none;
  std::uint32_t cell_count = 0;
  const Value* frozen = nullptr;
  /// One cell stands for all elements of the array.
  bool has_joint_cell = false;
  bool is_many = false;
  /// Its class is unknown, and `type` has the same layout or is a supertype.
  bool is_guess = false;
  /// A StringBuilder that C2 turns into a concatenation. Its one cell is its length.
  bool is_fused = false;
  /// A string constant or its array, which hold `text`.
  bool is_literal = false;
  /// Which evaluation of a class initialiser made it; see Statics.
  std::uint8_t level = 0;
  /// How many safepoints the run had passed when it was made.
  std::uint32_t safepoints = 0;
  Value length = {};
  llvm::StringRef text = {};
  /// The array of a string constant. For the class of a primitive type, that of its arrays.
  const Object* contents = nullptr;
  /// What a java.lang.Class object stands for.
  const Class* mirrored = nullptr;
  /// The first static final field that holds it.
  const Field* constant = nullptr;
  /// Stands for it and all its kind: the objects of its node, or else of its class.
  const Object* summary = nullptr;
  /// Itself, so that a Value can point at a set of one.
  const Object* self = nullptr;

  bool is_fresh() const { return node != NodeId::None; }
};

inline Value Value::of(const Object& object) {
  Value value;
  value.kind = Kind::Reference;
  value.folded = !object.is_many;
  value.object_count = 1;
  value.referents = {nullptr, &object.self};
  return value;
}

inline bool Value::has_fresh_object() const {
  for (const Object* object : objects())
    if (object->is_fresh()) return true;
  return false;
}

using Values = llvm::ArrayRef<Value>;

inline Taint taint_of(Values values) {
  Taint taint = 0;
  for (const Value& value : values) taint |= value.taint;
  return taint;
}

/// Whether the two allow the same numbers or objects.
inline bool same_contents(const Value& left, const Value& right) {
  if (left.kind != right.kind) return false;
  if (!left.is_reference()) return left.range == right.range;
  return left.may_be_null == right.may_be_null && left.bound() == right.bound() &&
         left.object_count == right.object_count &&
         (left.referents.objects == right.referents.objects || left.objects() == right.objects());
}

enum class Truth : std::uint8_t { False, True, Unknown };
Truth are_identical(const Value& left, const Value& right);

/// Joins values. The sets of objects that it makes live until `reset`.
class Lattice {
 public:
  void reset(const Class& top) {
    top_ = &top;
    memory_.Reset();
  }

  Object& make(const Object& model) {
    auto* object = new (memory_) Object(model);
    object->self = object;
    return *object;
  }

  /// An object that `make` gave.
  static Object& own(const Object& object) { return const_cast<Object&>(object); }

  /// Says whether `into` now allows more. If the two differ, it also takes on the taint of the `test`.
  bool join(Value& into, const Value& other, Taint test = 0);
  /// As `join`, but a range that grows leaps to a limit, so that loops come to an end.
  bool widen(Value& into, const Value& other);
  void set_objects(Value& value, llvm::ArrayRef<const Object*> objects);

 private:
  void join_references(Value& into, const Value& other);

  const Class* top_ = nullptr;
  llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 1 << 16> memory_;
};

}  // namespace jescape::alloc_model::forecasting
