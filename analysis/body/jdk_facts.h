// All that the analysis takes on trust about the JDK, beside the table of models.
#pragma once

#include <optional>

#include "classfile/program.h"

namespace jescape::analysis::jdk {

inline constexpr llvm::StringLiteral object_class = "java/lang/Object", string_class = "java/lang/String",
                                     class_class = "java/lang/Class", number_class = "java/lang/Number",
                                     thread_class = "java/lang/Thread",
                                     reference_class = "java/lang/ref/Reference",
                                     serializable_class = "java/io/Serializable",
                                     cloneable_class = "java/lang/Cloneable",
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
/// Of charsets and streams: one of the JDK's own, which the models describe. Narrower than `is_jdk_internal`,
/// as this lowers verdicts.
bool is_trusted(const classfile::Class& type);
/// A small variation on a map or a buffer. Each call on its superclass may reach it, so it has to be read.
bool adapts_container(const classfile::Class& type);
/// It is the name of a charset that each JDK has, and so no provider is asked for.
bool names_own_charset(const classfile::Constant& constant);

/// It is outside the JDK, and no Error.
bool is_foreign_exception(const classfile::Class& type);
/// Whether the constructor of Throwable may run code outside the JDK for an object of exactly this class.
bool overrides_stack_trace(const classfile::Class& type);
/// It only handles text or numbers, or constructs an exception from a message. The last runs
/// `fillInStackTrace`.
bool calls_nothing_back(const classfile::Method& method);
bool calls_nothing_back(const classfile::DynamicCall& call);

/// The one class behind an interface by which the JDK's packages reach into each other, or null.
const classfile::Class* sole_implementation(classfile::Program& program, const classfile::Class& interface);

/// For a call of a VarHandle that only reaches into its first coordinate, as the JDK's own do: how many
/// values follow the coordinates. A handle from elsewhere may be adapted to run any code.
std::optional<std::size_t> values_of_plain_access(const classfile::Method& caller,
                                                  const classfile::Method& access);

}  // namespace jescape::analysis::jdk
