// The methods of the JDK that the forecast does not simply interpret: C2's intrinsics, and the rare paths.
#pragma once

#include "classfile/class.h"

namespace jescape::alloc_model::forecasting::jdk {

enum class Intrinsic : std::uint8_t {
  None,
  Rare,           ///< A steady state never calls it.
  Growth,         ///< Rare if its receiver is long-lived.
  CapacityCheck,  ///< Does nothing if its receiver is long-lived.
  Pure,           ///< Reads its arguments; neither keeps nor allocates anything.
  Opaque,         ///< A real call that allocates nothing.
  Leaf,           ///< The same, but C2 knows that it neither throws nor stops for the collector.
  Bulk,           ///< Reads or writes the arrays that it is given as a whole.
  BulkLoop,       ///< The same in a loop of its own, so the loop around it is not unrolled.
  Raw,            ///< Unsafe and VarHandle.
  ReturnsNull,
  Lookup,  ///< What it finds by a name cannot be worked out, so a class initialiser does not try.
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
  BuilderStart,
  BuilderWithCapacity,
  BuilderAppend,
  BuilderText,
  StackTrace,
};

Intrinsic intrinsic_of(const classfile::Method& method);

/// The exception with which a method of the JDK turns its arguments down, where a run may not come to the
/// throw: in an intrinsic, a native method or a parser of numbers. Else empty.
llvm::StringRef refusal_of(const classfile::Method& method);

/// Whether it only reads a `CharSequence`, which none of the JDK's own allocates for.
bool reads_text(const classfile::Method& method);

/// Whether a method of the JDK leaves the collection or array that it gets as that operand unchanged.
bool only_reads(const classfile::MemberRef& method, bool is_receiver, std::size_t operand);

/// Whether it, or the stream that it belongs to, calls the lambdas that it gets for each element.
bool runs_its_lambdas(const classfile::Method& method);

/// The part of a call in a chain of appends that C2 can fuse.
enum class Link : std::uint8_t { None, Start, Append, End };
Link link_of(const classfile::MemberRef& call);

inline bool returns_iterator(const classfile::Method& method) {
  return method.descriptor.ends_with(")Ljava/util/Iterator;");
}
/// A record's `toString` goes through String.format, whose garbage is not followed.
inline bool formats_records(unsigned release) { return release < 21; }

struct MethodName {
  llvm::StringLiteral owner;
  llvm::StringLiteral name;
  llvm::StringLiteral descriptor;
};

inline constexpr MethodName object_to_string{"java/lang/Object", "toString", "()Ljava/lang/String;"};
inline constexpr MethodName object_hash_code{"java/lang/Object", "hashCode", "()I"};
inline constexpr MethodName object_equals{"java/lang/Object", "equals", "(Ljava/lang/Object;)Z"};
inline constexpr MethodName objects_equals{"java/util/Objects", "equals",
                                           "(Ljava/lang/Object;Ljava/lang/Object;)Z"};
inline constexpr MethodName list_growth{"java/util/ArrayList", "grow", "()[Ljava/lang/Object;"};
inline constexpr MethodName builder_growth{"java/lang/AbstractStringBuilder", "ensureCapacityInternal",
                                           "(I)V"};

/// How the descriptors of HotSpot's annotations end. Their package differs between releases.
inline constexpr llvm::StringLiteral force_inline = "/ForceInline;", dont_inline = "/DontInline;";

}  // namespace jescape::alloc_model::forecasting::jdk
