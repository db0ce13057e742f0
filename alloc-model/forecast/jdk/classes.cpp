#include "alloc-model/forecast/jdk/classes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "classfile/attributes.h"
#include "classfile/hierarchy.h"
#include "support/glob.h"

namespace jescape::alloc_model::forecasting::jdk {
namespace {

struct ClassRow {
  Trait trait;
  llvm::StringLiteral pattern;
};

constexpr ClassRow class_rows[] = {
    {Trait::Throwable, "java/lang/Throwable"},
    {Trait::NeverRemoved, "java/lang/Thread"},
    {Trait::NeverRemoved, "java/lang/ref/Reference"},
    {Trait::Record, "java/lang/Record"},
    {Trait::Immutable, "java/lang/String"},
    {Trait::Immutable, "java/util/ImmutableCollections*"},
    {Trait::Immutable, "java/math/Big*"},
    {Trait::Builder, "java/lang/StringBuilder"},
    {Trait::Builder, "java/lang/StringBuffer"},
    {Trait::KeepsKeys, "java/util/concurrent/ConcurrentHashMap"},
    {Trait::KeepsKeys, "java/util/TreeMap"},
    {Trait::OftenEmpty, "java/util/Optional*"},
    {Trait::SetByJvm, "jdk/internal/misc/UnsafeConstants"},
    {Trait::Vector, "jdk/incubator/vector/*Vector"},
    {Trait::Vector, "jdk/incubator/vector/VectorMask"},
    {Trait::Vector, "jdk/incubator/vector/VectorShuffle"},
    {Trait::VectorSelector, "jdk/incubator/vector/VectorSpecies"},
    {Trait::VectorSelector, "jdk/incubator/vector/VectorShape"},
    {Trait::VectorSelector, "jdk/incubator/vector/VectorOperators$*"},
    {Trait::CatchAll, "java/lang/Throwable"},
    {Trait::CatchAll, "java/lang/Exception"},
    {Trait::CatchAll, "java/lang/RuntimeException"},
    {Trait::IoFailure, "java/io/IOException"},
    {Trait::BadInput, "java/lang/IllegalArgumentException"},
    {Trait::BadInput, "java/lang/ArithmeticException"},
    {Trait::BadInput, "java/net/MalformedURLException"},
    {Trait::BadInput, "java/net/URISyntaxException"},
    {Trait::BadInput, "java/text/ParseException"},
    {Trait::BadInput, "java/time/DateTimeException"},
    {Trait::BadNumber, "java/lang/NumberFormatException"},
    {Trait::Accident, "java/lang/Error"},
    {Trait::Accident, "java/lang/InterruptedException"},
    {Trait::Accident, "java/lang/ReflectiveOperationException"},
    {Trait::Accident, "java/lang/SecurityException"},
    {Trait::Accident, "java/io/UnsupportedEncodingException"},
    {Trait::Accident, "java/security/GeneralSecurityException"},
    {Trait::Accident, "java/util/ConcurrentModificationException"},
};

}  // namespace

bool has(const Class& type, Trait trait) {
  return llvm::any_of(class_rows, [&](const ClassRow& row) {
    return row.trait == trait && glob_matches(row.pattern, type.name);
  });
}

bool inherits(const Class& type, Trait trait) {
  for (const Class* ancestor = &type; ancestor; ancestor = ancestor->super)
    if (has(*ancestor, trait)) return true;
  return false;
}

const Field* text_of(const Class& string) {
  const Field* bytes = string.declared_field("value", "[B");
  return bytes ? bytes : string.declared_field("value", "[C");
}

std::optional<int> assumed_value(const Field& field) {
  if (field.is_reference()) return std::nullopt;
  if (field.name == "$assertionsDisabled") return 1;
  if (!is_core(*field.owner)) return std::nullopt;
  if (field.name == "COMPACT_STRINGS") return 1;
  return field.name == "coder" ? std::optional(0) : std::nullopt;
}

bool holds_enum_constants(const Field& field) {
  return field.is_static() && field.has(classfile::access::synthetic) && field.name.ends_with("$VALUES");
}

Range cached_boxes(const Class& box, const C2Rules& rules) {
  return llvm::StringSwitch<Range>(box.name)
      .Cases("java/lang/Float", "java/lang/Double", {1, 0})
      .Case("java/lang/Byte", any_long)
      .Case("java/lang/Integer", {INT8_MIN, rules.largest_cached_integer})
      .Default({INT8_MIN, INT8_MAX});
}

const Class* only_implementation(classfile::Program& program, const Class& type) {
  // Its package differs between releases.
  if (!type.name.ends_with("/JavaLangAccess") || !is_jdk(type)) return nullptr;
  for (const llvm::StringRef name : classfile::nest_members(program.find("java/lang/System")))
    if (const Class& member = program.find(name); classfile::is_subtype(member, type)) return &member;
  return nullptr;
}

const Method* usual_implementation(classfile::Program& program, const Class* type, const Method& resolved) {
  const llvm::StringRef name =
      llvm::StringSwitch<llvm::StringRef>(type ? type->name : "")
          .Cases("java/lang/Iterable", "java/util/Collection", "java/util/List", "java/util/ArrayList")
          .Cases("java/util/Queue", "java/util/Deque", "java/util/ArrayDeque")
          .Case("java/util/Set", "java/util/HashSet")
          .Case("java/util/Map", "java/util/HashMap")
          .Cases("java/util/SortedSet", "java/util/NavigableSet", "java/util/TreeSet")
          .Cases("java/util/SortedMap", "java/util/NavigableMap", "java/util/TreeMap")
          .Case("java/util/concurrent/ConcurrentMap", "java/util/concurrent/ConcurrentHashMap")
          .Case("java/util/stream/Stream", "java/util/stream/ReferencePipeline$Head")
          .Case("java/util/stream/IntStream", "java/util/stream/IntPipeline$Head")
          .Case("java/util/stream/LongStream", "java/util/stream/LongPipeline$Head")
          .Case("java/util/stream/DoubleStream", "java/util/stream/DoublePipeline$Head")
          .Case("java/lang/CharSequence", "java/lang/String")
          .Case("java/nio/ByteBuffer", "java/nio/HeapByteBuffer")
          .Case("java/nio/CharBuffer", "java/nio/HeapCharBuffer")
          .Case("java/nio/IntBuffer", "java/nio/HeapIntBuffer")
          .Case("java/nio/LongBuffer", "java/nio/HeapLongBuffer")
          .Default("");
  // The elements decide what these do.
  if (name.empty() || llvm::is_contained({"equals", "hashCode"}, resolved.name)) return nullptr;
  const Method* usual = classfile::select_method(program.find(name), resolved);
  return usual && !usual->is_abstract() ? usual : nullptr;
}

std::array<BacktraceArray, 5> backtrace_arrays(const C2Rules& rules) {
  constexpr std::uint32_t frames = 32;
  return {{{"[Ljava/lang/Object;", rules.backtrace_slots},
           {"[S", frames},
           {"[I", frames},
           {"[Ljava/lang/Class;", frames},
           {"[J", frames}}};
}

}  // namespace jescape::alloc_model::forecasting::jdk
