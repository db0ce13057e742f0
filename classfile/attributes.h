// Attributes that are decoded on demand. A malformed one counts as absent.
#pragma once

#include <optional>
#include <vector>

#include "classfile/class.h"

namespace jescape::classfile {

class ByteReader;

/// The content of the first attribute of that name in an attribute table of `owner`.
std::optional<Bytes> find_attribute(const Class& owner, Bytes table, llvm::StringRef name);

/// Each attribute of a table but those of that name, with its own name's index and its length.
std::vector<Bytes> attributes_except(const Class& owner, Bytes table, llvm::StringRef name);

std::optional<std::uint32_t> line_of(Place place);
/// The name of the local variable in `slot` at that place; empty if unknown.
llvm::StringRef local_name(Place place, std::uint32_t slot);
/// The name of a parameter, where `this` is number 0 of an instance method; empty if unknown.
llvm::StringRef parameter_name(const Method& method, std::uint32_t index);

/// Reads one annotation (JVMS 4.7.16) and gives its descriptor. If it is malformed, the reader fails.
llvm::StringRef read_annotation(const Class& owner, ByteReader& reader);
/// The descriptors of a member's annotations, visible or not.
std::vector<llvm::StringRef> annotations_of(const Member& member);

/// The string, or the array of strings, in an element of those of its annotations whose descriptor is wanted.
std::vector<llvm::StringRef> annotation_strings(const Member& member, bool (*is_wanted)(llvm::StringRef),
                                                llvm::StringRef element);

/// Whether an attribute table has a run-time annotation that is not the JDK's, on itself or on a parameter.
bool has_foreign_annotation(const Class& owner, Bytes table);
/// Whether a run-time annotation in an attribute table, or the default that it declares, has `type` as a
/// value.
bool annotation_names(const Class& owner, Bytes table, const Class& type);

/// The value of a static field's ConstantValue attribute, or null.
const Constant* constant_value(const Field& field);

/// Names of classes. Empty where the attribute is absent.
std::vector<llvm::StringRef> permitted_subclasses(const Class& type);
std::vector<llvm::StringRef> nest_members(const Class& type);
llvm::StringRef nest_host(const Class& type);
/// Anonymous, or declared inside a method.
bool is_local_class(const Class& type);

}  // namespace jescape::classfile
