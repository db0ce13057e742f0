// What declared types say about the objects in a field, a parameter or a result.
#pragma once

#include "analysis/body/flow.h"
#include "classfile/program.h"
#include "support/arena.h"
#include "support/side_table.h"

namespace jescape::analysis {

/// Safe to use from any thread.
class Types {
 public:
  Types(classfile::Program& program, Arena& arena);

  /// The type of what `field` holds in an object of type `holder`.
  const Class& of_field(const Field& field, const Class& holder);
  /// Null for a primitive or void.
  const Class* of_result(const Method& method);
  /// With `this` first, and null for each primitive.
  llvm::ArrayRef<const Class*> of_parameters(const Method& method);

  /// It holds an object of its own class, as in a list's node.
  static bool is_link(const Field& field);
  /// The topmost superclass of `type`, or itself, that has a link; or null.
  const Class* linked_family(const Class& type);

  /// Where the nodes of a list or a tree have many links to each other, one of those stands for all. Else
  /// `field`.
  const Field& merged_link(const Field& field);

  /// Its objects hold characters or numbers, and nothing that a program can put there.
  bool is_leaf(const Class& type) const { return &type == &string || is_primitive_array(type); }
  static bool is_primitive_array(const Class& type) { return type.is_array() && !type.element; }
  /// Whether an object of that type, or of a subtype unless `exact`, can have `field`.
  bool may_have(const Class& type, bool exact, const Field& field) const;
  /// The reason for which every object of exactly this class escapes as it is made, or None.
  Reason escape_at_birth(const Class& type) const;

  const Class& object;
  const Class& string;
  /// The array inside a string; null if the JDK lacks it.
  const Field* const string_contents;
  const Method* const to_string;
  const Method* const hash_code;
  const Method* const equals;
  const Method* const finalize;

 private:
  classfile::Program& program_;
  const Class& thread_;
  const Class& reference_;
  Arena& arena_;
  SideTable<const llvm::ArrayRef<const Class*>> parameter_types_;
  SideTable<const Class> field_types_;
  SideTable<const Class> result_types_;
  SideTable<const Class> families_;
  SideTable<const Field> links_;
};

/// No other class can be an instance of it.
bool has_no_subtypes(const Class& type);
/// Whether an object of that type, or of a subtype unless `exact`, can pass a cast to `target`.
bool may_pass_cast(const Class& type, bool exact, const Class& target);

}  // namespace jescape::analysis
