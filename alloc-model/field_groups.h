// The fields that HotSpot gives to the objects of a class: those that it declares, and those that the JVM
// adds.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "classfile/class.h"

namespace jescape::alloc_model {

/// The first letter of each field's descriptor.
using FieldGroup = llvm::SmallVector<char, 32>;

/// Of one class, without its superclasses.
struct FieldGroups {
  FieldGroup plain;
  /// Those marked `@Contended`, by their group. Each group is padded.
  llvm::SmallVector<FieldGroup, 0> contended;
  /// The class itself is marked.
  bool is_contended = false;
  /// Before JDK 15 the JVM counts on the place of one of its references, and so packs nothing.
  bool has_fixed_order = false;
  /// The JVM adds what differs from one object or one release to the next.
  bool is_open = false;
};

/// `@Contended` counts in the JDK, and elsewhere only with `pads_all_classes`.
FieldGroups field_groups_of(const classfile::Class& type, unsigned jdk, bool pads_all_classes);

}  // namespace jescape::alloc_model
