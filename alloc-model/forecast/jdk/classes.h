// What the forecast knows about the JDK's classes and fields by their names.
#pragma once

#include <array>
#include <optional>

#include "alloc-model/forecast/c2/rules.h"
#include "alloc-model/forecast/run/value.h"
#include "classfile/program.h"

namespace jescape::alloc_model::forecasting::jdk {

inline constexpr llvm::StringLiteral object_class = "java/lang/Object", string_class = "java/lang/String",
                                     class_class = "java/lang/Class", byte_array = "[B",
                                     string_descriptor = "Ljava/lang/String;";

enum class Trait : std::uint8_t {
  Throwable,
  NeverRemoved,  ///< HotSpot keeps each instance on the heap.
  Record,
  Immutable,   ///< The arrays in its final fields never change.
  Builder,     ///< C2 fuses a chain of its appends.
  KeepsKeys,   ///< A map that is used as a cache, whose look-up of a long-lived key may always hit.
  OftenEmpty,  ///< Its constant is no special case.
  SetByJvm,    ///< The JVM writes its static finals, after the initialiser has cleared them.
  Vector,
  VectorSelector,  ///< A species, shape or operator of the Vector API.
  CatchAll,        ///< A handler of it expects no failure in particular.
  IoFailure,       ///< It comes of the environment, though some subclasses do not.
  BadInput,        ///< It and its subclasses are how a method turns down text or a number.
  BadNumber,       ///< Text that is no number is ordinary input, even to a handler that reports everything.
  Accident,        ///< It and its subclasses come of the environment, not of a method's arguments.
};

/// Of the class itself, not of its ancestors.
bool has(const Class& type, Trait trait);
/// Of the class or a superclass.
bool inherits(const Class& type, Trait trait);
/// Whether a handler of this exception of the JDK is a safety net, whatever it does.
inline bool is_accident(const Class& exception) {
  return has(exception, Trait::IoFailure) || inherits(exception, Trait::Accident);
}
/// An object of a class that was not supplied is none of the JDK's, whichever of its interfaces it is seen
/// as.
inline bool hides_missing_class(const Class& declared, const Class& seen_as) {
  return declared.is_missing() && seen_as.is_interface() && is_jdk(seen_as);
}
inline constexpr llvm::StringLiteral vector_api = "jdk/incubator/vector/";
inline bool is_vector_api(const Class& type) { return type.name.starts_with(vector_api); }
/// In java.lang, where C2 trusts final fields, and the arrays that are handled as a whole are text.
inline bool is_core(const Class& type) { return type.package() == "java/lang"; }

/// The array inside a String: `byte[]`, or `char[]` on JDK 8. Null if the JDK is damaged.
const Field* text_of(const Class& string);
/// The value that a steady state is assumed to see in a field: Latin-1 text, no assertions.
std::optional<int> assumed_value(const Field& field);
/// What a collection holds for its user, it holds as an Object, and that may change.
inline bool holds_users_object(const Field& field) { return field.descriptor == "Ljava/lang/Object;"; }
/// The nodes of a collection are of a nested class, and are as settled as the table that holds them.
inline bool holds_nodes(const Class& array) { return array.element && array.name.contains('$'); }
/// The array that a compiler gives an enum for its `values()`.
bool holds_enum_constants(const Field& field);
/// The values for which `valueOf` allocates nothing; it may be empty.
Range cached_boxes(const Class& box, const C2Rules& rules);
/// The class behind one of the interfaces by which the JDK reaches into itself. Else null.
const Class* only_implementation(classfile::Program& program, const Class& type);
/// What a call on an unknown collection, stream or buffer runs if that is of the commonest class. Else null.
const Method* usual_implementation(classfile::Program& program, const Class* type, const Method& resolved);

struct BacktraceArray {
  llvm::StringRef type;
  std::uint32_t length;
};
/// The arrays that hold the first 32 frames of a stack trace (classfile/javaClasses.cpp, BacktraceBuilder).
std::array<BacktraceArray, 5> backtrace_arrays(const C2Rules& rules);

}  // namespace jescape::alloc_model::forecasting::jdk
