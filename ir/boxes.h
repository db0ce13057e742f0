// The eight primitive types, and the classes and methods that box them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>

namespace jescape::ir {

struct Box {
  /// The descriptor of the primitive type.
  llvm::StringLiteral primitive;
  llvm::StringLiteral class_name;
  llvm::StringLiteral value_of_descriptor;
  llvm::StringLiteral unbox_name;
  llvm::StringLiteral unbox_descriptor;

  bool is_number() const { return primitive != "Z" && primitive != "C"; }
};

inline constexpr std::array<Box, 8> boxes{{
    {"Z", "java/lang/Boolean", "(Z)Ljava/lang/Boolean;", "booleanValue", "()Z"},
    {"C", "java/lang/Character", "(C)Ljava/lang/Character;", "charValue", "()C"},
    {"B", "java/lang/Byte", "(B)Ljava/lang/Byte;", "byteValue", "()B"},
    {"S", "java/lang/Short", "(S)Ljava/lang/Short;", "shortValue", "()S"},
    {"I", "java/lang/Integer", "(I)Ljava/lang/Integer;", "intValue", "()I"},
    {"J", "java/lang/Long", "(J)Ljava/lang/Long;", "longValue", "()J"},
    {"F", "java/lang/Float", "(F)Ljava/lang/Float;", "floatValue", "()F"},
    {"D", "java/lang/Double", "(D)Ljava/lang/Double;", "doubleValue", "()D"},
}};

/// By the primitive's descriptor, or by the class's name. Null for anything else.
inline const Box* find_box(llvm::StringRef name) {
  for (const Box& box : boxes)
    if (name == box.primitive || name == box.class_name) return &box;
  return nullptr;
}

}  // namespace jescape::ir
