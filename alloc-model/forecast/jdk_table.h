// The methods of the JDK that the forecast does not simply interpret: C2's intrinsics, and the rare paths.
#pragma once

#include <optional>

#include "classfile/class.h"

namespace jescape::alloc_model::c2 {

enum class Intrinsic : std::uint8_t {
  None,
  Rare,           ///< A steady state never calls it.
  Growth,         ///< Rare if its receiver is long-lived.
  CapacityCheck,  ///< Does nothing if its receiver is long-lived.
  Pure,           ///< Reads its arguments; neither keeps nor allocates anything.
  Opaque,         ///< A real call that allocates nothing.
  Bulk,           ///< Reads or writes the arrays that it is given as a whole.
  Raw,            ///< Unsafe and VarHandle.
  ReturnsNull,
  IdentityHash,
  GetClass,
  Clone,
  CopyOf,
  ArrayCopy,
  NewArray,
  NewBytes,
  ComponentType,
  Superclass,
  EnumConstants,
  NewEntry,
  Removal,
  ListAdd,
  Box,
  Minimum,
  Maximum,
  Absolute,
  FloorMod,
  Sum,
  Difference,
  LeadingZeros,
  DecimalLength,
  StringHash,
  BuilderMethod,
  StackTrace,
};

Intrinsic intrinsic_of(const classfile::Method& method);

/// The value that a steady state is assumed to see in a field: Latin-1 text, no assertions.
std::optional<int> assumed_value(const classfile::Field& field);

/// Whether a method of the JDK leaves the collection or array that it gets as that operand unchanged.
bool only_reads(const classfile::MemberRef& method, bool is_receiver, std::size_t operand);

/// Whether the arrays in the final fields of the class never change.
bool is_immutable(const classfile::Class& type);

}  // namespace jescape::alloc_model::c2
