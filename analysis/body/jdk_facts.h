// All that the analysis takes on trust about the JDK, beside the table of models.
#pragma once

#include <optional>

#include "classfile/class.h"

namespace jescape::analysis::jdk {

inline constexpr llvm::StringLiteral object_class = "java/lang/Object", string_class = "java/lang/String",
                                     class_class = "java/lang/Class", number_class = "java/lang/Number",
                                     thread_class = "java/lang/Thread",
                                     reference_class = "java/lang/ref/Reference",
                                     serializable_class = "java/io/Serializable",
                                     stream_stage_class = "java/util/stream/AbstractPipeline";

inline bool is_of_streams(const classfile::Class& type) { return type.package() == "java/util/stream"; }

/// `Integer.valueOf(int)` or a sibling.
bool is_boxing(const classfile::MemberRef& called);
/// This `clone` gives an object of the receiver's class, as those of Object and of the maps do.
bool clones_own_class(const classfile::Method& clone);
/// The one reference that a String holds, or null.
const classfile::Field* contents_of(const classfile::Class& string);
/// Whether the new string may take over the array of a part, as it does when the other part is empty.
bool may_reuse_contents(const classfile::DynamicCall& concatenation);
/// Native code sets it, final or not.
bool is_set_natively(const classfile::Field& field);
/// One of the JDK's own, which keep nothing. Narrower than `is_jdk_internal`, as this lowers verdicts.
bool is_own_charset(const classfile::Class& type);

/// For a call of a VarHandle that only reaches into its first coordinate, as the JDK's own do: how many
/// values follow the coordinates. A handle from elsewhere may be adapted to run any code.
std::optional<std::size_t> values_of_plain_access(const classfile::Method& caller,
                                                  const classfile::Method& access);

}  // namespace jescape::analysis::jdk
