#include "alloc-model/field_groups.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "classfile/attributes.h"
#include "classfile/constant_pool.h"
#include "classfile/loading/byte_reader.h"

namespace jescape::alloc_model {
namespace {

using classfile::Class;
using llvm::StringRef;

/// From HotSpot's classfile/javaClasses.hpp.
StringRef injected_fields(const Class& type, unsigned jdk) {
  if (type.name == "java/lang/invoke/CallSite") {
    // Updates of older releases moved the JVM's two fields here from the context, too.
    auto is_context = [](const classfile::Field& field) { return field.name == "context"; };
    return jdk > 8 && llvm::none_of(type.fields, is_context) ? "JJ" : "";
  }
  return llvm::StringSwitch<StringRef>(type.name)
      .Cases("java/lang/ClassLoader", "java/lang/Module", "J")
      .Case("java/lang/InternalError", jdk >= 14 ? "Z" : "")
      .Case("java/lang/StackFrameInfo", "S")
      .Case("java/lang/String", jdk >= 13 ? "B" : "")
      .Case("java/lang/Thread", jdk >= 19 ? "JIZS" : "")
      .Case("java/lang/VirtualThread", jdk >= 24 ? "J" : "")
      .Case("java/lang/invoke/MemberName", jdk > 8 ? "J" : "JJL")
      .Default("");
}

/// A `Class` holds the static fields, and a chunk holds frames. The others change with most releases.
constexpr StringRef open_classes[] = {"java/lang/Class", "jdk/internal/vm/StackChunk",
                                      "java/lang/invoke/ResolvedMethodName",
                                      "java/lang/invoke/MethodHandleNatives$CallSiteContext"};

/// Flight Recorder gives a start and a duration to each such class as it is loaded, recording or not.
bool is_recorder_event(const Class& type) {
  if (type.is_abstract()) return false;
  for (const Class* above = type.super; above; above = above->super) {
    if (above->name == "jdk/jfr/Event" || above->name == "jdk/internal/event/Event") return true;
  }
  return false;
}

/// The name of the group in a `@Contended` among these attributes; empty if it names none.
std::optional<StringRef> contended_group(const Class& owner, classfile::Bytes attributes, unsigned jdk) {
  const StringRef wanted = jdk <= 8 ? "Lsun/misc/Contended;" : "Ljdk/internal/vm/annotation/Contended;";
  if (attributes.empty()) return std::nullopt;
  classfile::ByteReader reader(
      classfile::find_attribute(owner, attributes, "RuntimeVisibleAnnotations").value_or(classfile::Bytes()));
  for (unsigned left = reader.u16(); left > 0 && !reader.failed(); --left) {
    const std::size_t start = reader.offset();
    if (classfile::read_annotation(owner, reader) != wanted || reader.failed()) continue;
    // Its type, the number of its elements, and the name and tag of the only one.
    constexpr std::size_t value_offset = 7;
    return owner.pool->utf8(classfile::ByteReader(reader.since(start), value_offset).u16()).value_or("");
  }
  return std::nullopt;
}

}  // namespace

FieldGroups field_groups_of(const Class& type, unsigned jdk, bool pads_all_classes) {
  const bool may_be_padded = type.pool && (pads_all_classes || classfile::is_jdk(type));
  FieldGroups groups;
  groups.is_open = llvm::is_contained(open_classes, type.name);
  groups.has_fixed_order = jdk < 15 && type.name == "java/lang/ClassLoader";
  groups.is_contended = may_be_padded && contended_group(type, type.attributes, jdk);
  llvm::SmallVector<StringRef> names;
  for (const classfile::Field& field : type.fields) {
    if (field.is_static()) continue;
    const auto name = may_be_padded ? contended_group(type, field.attributes, jdk) : std::nullopt;
    if (!name) {
      groups.plain.push_back(field.descriptor.front());
      continue;
    }
    const std::size_t index = name->empty() ? names.size() : llvm::find(names, *name) - names.begin();
    if (index == names.size()) {
      names.push_back(*name);
      groups.contended.emplace_back();
    }
    groups.contended[index].push_back(field.descriptor.front());
  }
  llvm::append_range(groups.plain, injected_fields(type, jdk));
  if (is_recorder_event(type)) groups.plain.append(2, 'J');
  return groups;
}

}  // namespace jescape::alloc_model
