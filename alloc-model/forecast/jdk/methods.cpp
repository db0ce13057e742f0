#include "alloc-model/forecast/jdk/methods.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "ir/boxes.h"

namespace jescape::alloc_model::forecasting::jdk {
namespace {

/// Owners and methods are lists of words. `*` is every method, and a method may go on with the start of its
/// descriptor. The first row that matches counts.
struct Row {
  llvm::StringLiteral owners;
  llvm::StringLiteral methods;
  Intrinsic intrinsic;
};

using enum Intrinsic;

// clang-format off
constexpr Row rows[] = {
    {"java/lang/Object", "hashCode", IdentityHash},
    {"java/lang/Object", "getClass", GetClass},
    {"java/lang/Object", "clone", Clone},
    {"java/lang/System", "identityHashCode", IdentityHash},
    {"java/lang/System", "arraycopy", ArrayCopy},
    {"java/lang/System", "getSecurityManager", ReturnsNull},
    {"java/lang/System", "nanoTime currentTimeMillis", Leaf},
    {"java/lang/Math java/lang/StrictMath", "min(II min(JJ", Minimum},
    {"java/lang/Math java/lang/StrictMath", "max(II max(JJ", Maximum},
    {"java/lang/Math java/lang/StrictMath", "abs(I abs(J", Absolute},
    {"java/lang/Math java/lang/StrictMath", "floorMod", FloorMod},
    {"java/lang/Math java/lang/StrictMath", "addExact", Sum},
    {"java/lang/Math java/lang/StrictMath", "subtractExact", Difference},
    {"java/lang/Math java/lang/StrictMath", "*", Pure},
    {"java/lang/Integer java/lang/Long", "numberOfLeadingZeros", LeadingZeros},
    {"java/lang/Integer java/lang/Long jdk/internal/util/DecimalDigits", "stringSize", DecimalLength},
    {"java/lang/Integer java/lang/Long jdk/internal/util/DecimalDigits",
     "getChars getCharsLatin1 uncheckedGetCharsLatin1 formatUnsignedInt formatUnsignedLong0", Bulk},
    {"java/lang/Float java/lang/Double",
     "floatToIntBits floatToRawIntBits intBitsToFloat doubleToLongBits doubleToRawLongBits longBitsToDouble", Pure},
    {"java/lang/Character", "toLowerCase toUpperCase toTitleCase digit getType getNumericValue isDigit isLetter "
     "isLetterOrDigit isWhitespace isSpaceChar isLowerCase isUpperCase isAlphabetic isJavaIdentifierStart "
     "isJavaIdentifierPart", Pure},
    {"java/lang/Class", "getComponentType componentType", ComponentType},
    {"java/lang/Class", "getSuperclass", Superclass},
    {"java/lang/Class", "getEnumConstantsShared", EnumConstants},
    {"java/lang/Class", "isInstance isAssignableFrom isArray isPrimitive isInterface getModifiers "
     "getName getSimpleName desiredAssertionStatus enumConstantDirectory", Pure},
    {"java/lang/Thread", "currentThread currentCarrierThread", Pure},
    {"java/lang/ref/Reference", "get refersTo refersTo0 reachabilityFence", Pure},
    {"java/lang/reflect/Array", "getLength", Pure},
    {"java/lang/reflect/Array", "newArray", NewArray},
    {"java/lang/Throwable", "fillInStackTrace(I", StackTrace},
    {"java/util/Arrays", "copyOf([Ljava/lang/Object;ILjava copyOfRange([Ljava/lang/Object;IILjava", CopyOf},
    {"java/util/Arrays", "equals([B[B equals([C[C", Bulk},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", Bulk},
    {"jdk/internal/util/ArraysSupport", "vectorizedHashCode", BulkLoop},
    {"jdk/internal/misc/Unsafe", "allocateUninitializedArray", NewBytes},
    {"jdk/internal/misc/Unsafe sun/misc/Unsafe", "allocateInstance getUnsafe", None},
    {"jdk/internal/misc/Unsafe sun/misc/Unsafe jdk/internal/misc/ScopedMemoryAccess java/lang/invoke/VarHandle", "*", Raw},

    {"java/lang/String", "hashCode", StringHash},
    {"java/lang/String", "intern", Opaque},
    {"java/lang/StringBuilder java/lang/StringBuffer", "<init>(I)", BuilderWithCapacity},
    {"java/lang/StringBuilder java/lang/StringBuffer", "<init>", BuilderStart},
    {"java/lang/StringBuilder java/lang/StringBuffer", "append", BuilderAppend},
    {"java/lang/StringBuilder java/lang/StringBuffer", "toString", BuilderText},
    {"java/lang/StringLatin1", "hashCode", BulkLoop},
    {"java/lang/StringLatin1", "equals compareTo indexOf lastIndexOf indexOfChar inflate([BI[ getChars "
     "regionMatchesCI compareToCI", Bulk},
    {"java/lang/StringCoding", "hasNegatives countPositives implEncodeISOArray implEncodeAsciiArray", Bulk},
    {"java/lang/StringUTF16", "compress([CII)[B compress([BII)[B coderFromArrayLen", None},
    {"java/lang/StringUTF16", "compress", Bulk},
    {"java/lang/StringUTF16", "*", Rare},
    {"java/lang/AbstractStringBuilder", "inflate inflateToUTF16", Rare},
    {"java/lang/StringLatin1", "toLowerCaseEx toUpperCaseEx", Rare},

    {"java/util/HashMap$TreeNode java/util/concurrent/ConcurrentHashMap$TreeNode "
     "java/util/concurrent/ConcurrentHashMap$TreeBin java/util/concurrent/ConcurrentHashMap$ForwardingNode "
     "java/lang/VirtualThread java/lang/SecurityManager", "*", Rare},
    {"java/util/HashMap java/util/concurrent/ConcurrentHashMap", "treeifyBin untreeify helpTransfer fullAddCount", Rare},
    {"java/util/concurrent/ConcurrentHashMap$Traverser", "pushState", Rare},
    {"java/util/concurrent/atomic/Striped64", "longAccumulate doubleAccumulate", Rare},
    {"java/util/concurrent/locks/AbstractQueuedSynchronizer", "acquire(Ljava addWaiter doAcquireShared", Rare},
    {"java/util/concurrent/ThreadLocalRandom", "localInit", Rare},
    {"java/lang/ThreadLocal", "setInitialValue createMap", Rare},
    {"java/lang/ClassValue", "getFromBackup", Rare},
    {"java/util/ArrayList java/util/Vector java/util/ArrayDeque java/util/PriorityQueue", "grow doubleCapacity", Growth},
    {"java/util/HashMap java/util/IdentityHashMap java/util/WeakHashMap java/util/Hashtable", "resize rehash", Growth},
    {"java/util/concurrent/ConcurrentHashMap", "initTable transfer tryPresize", Growth},
    {"java/lang/AbstractStringBuilder", "newCapacity expandCapacity", Growth},
    {"java/util/HashMap java/util/LinkedHashMap", "newNode", NewEntry},
    {"java/util/HashMap", "remove clear", Removal},
    {"java/util/ArrayList", "add(Ljava/lang/Object;[Ljava/lang/Object;I)", ListAdd},
    {"java/util/BitSet java/io/ByteArrayOutputStream", "ensureCapacity", CapacityCheck},

    {"java/lang/Class", "forName getMethod getDeclaredMethod getField getDeclaredField getConstructor "
     "getDeclaredConstructor", Lookup},
    {"java/lang/invoke/MethodHandles$Lookup", "findVarHandle findStaticVarHandle findVirtual findStatic", Lookup},
    {"java/lang/invoke/MethodHandles", "arrayElementVarHandle byteArrayViewVarHandle byteBufferViewVarHandle", Lookup},
    {"java/util/logging/Logger", "getLogger", Lookup},
    {"java/nio/charset/Charset", "forName", Lookup},
};

struct Refusal {
  llvm::StringLiteral owners;
  llvm::StringLiteral methods;
  llvm::StringLiteral exception;
};

constexpr Refusal refusals[] = {
    {"java/lang/Math java/lang/StrictMath", "addExact subtractExact multiplyExact divideExact floorDivExact "
     "ceilDivExact incrementExact decrementExact negateExact absExact toIntExact", "java/lang/ArithmeticException"},
    {"java/lang/Byte java/lang/Short java/lang/Integer java/lang/Long", "parseByte parseShort parseInt parseLong "
     "parseUnsignedInt parseUnsignedLong decode valueOf(Ljava", "java/lang/NumberFormatException"},
    {"java/lang/System", "arraycopy", "java/lang/ArrayIndexOutOfBoundsException"},
    {"java/lang/reflect/Array", "getLength", "java/lang/IllegalArgumentException"},
};
// clang-format on

bool lists(llvm::StringRef words, llvm::StringRef word) {
  return words.contains(word) && llvm::is_contained(llvm::split(words, ' '), word);
}

bool matches(llvm::StringRef pattern, const classfile::Method& method) {
  if (pattern == "*") return !method.is_class_initializer();
  return pattern.consume_front(method.name) &&
         (pattern.empty() || (pattern.front() == '(' && method.descriptor.starts_with(pattern)));
}

bool matches_any(llvm::StringRef patterns, const classfile::Method& method) {
  return llvm::any_of(llvm::split(patterns, ' '),
                      [&](llvm::StringRef pattern) { return matches(pattern, method); });
}

llvm::ArrayRef<const Row*> rows_of(llvm::StringRef owner) {
  static const auto by_owner = [] {
    llvm::StringMap<std::vector<const Row*>> index;
    for (const Row& row : rows)
      for (const llvm::StringRef name : llvm::split(row.owners, ' ')) index[name].push_back(&row);
    return index;
  }();
  const auto found = by_owner.find(owner);
  if (found == by_owner.end()) return {};
  return found->second;
}

}  // namespace

Intrinsic intrinsic_of(const classfile::Method& method) {
  if (!is_jdk(*method.owner)) return None;
  if (method.name == "valueOf") {
    const ir::Box* box = ir::find_box(method.owner->name);
    if (box && box->primitive != "Z" && method.descriptor == box->value_of_descriptor) return Box;
  }
  for (const Row* row : rows_of(method.owner->name))
    if (matches_any(row->methods, method)) return row->intrinsic;
  return None;
}

llvm::StringRef refusal_of(const classfile::Method& method) {
  for (const Refusal& row : refusals)
    if (lists(row.owners, method.owner->name) && matches_any(row.methods, method)) return row.exception;
  return {};
}

bool reads_text(const classfile::Method& method) {
  return method.owner->name == "java/lang/CharSequence" && matches_any("length charAt isEmpty", method);
}

bool only_reads(const classfile::MemberRef& method, bool is_receiver, std::size_t operand) {
  if (!method.owner.starts_with("java/") && !method.owner.starts_with("[")) return false;
  if (is_receiver) {
    return lists(
        "get getOrDefault getFirst getLast peek size isEmpty contains containsKey containsValue containsAll "
        "indexOf iterator stream forEach subList toArray clone equals hashCode toString entrySet keySet "
        "values",
        method.name);
  }
  if (method.name == "arraycopy") return operand == 0;
  if (method.name == "<init>")
    return method.owner.starts_with("java/util/") || method.owner == "java/lang/String";
  return lists("binarySearch stream toString hashCode equals copyOf copyOfRange of join max min",
               method.name) ||
         (operand > 0 && lists("addAll putAll containsAll", method.name));
}

bool runs_its_lambdas(const classfile::Method& method) {
  if (!is_java_api(*method.owner)) return false;
  return method.owner->name.starts_with("java/util/stream/") ||
         (method.owner->is_interface() &&
          lists("forEach forEachRemaining removeIf replaceAll sort", method.name));
}

Link link_of(const classfile::MemberRef& call) {
  if (call.name == "toString") return Link::End;
  const llvm::StringRef parameters = call.descriptor.take_front(call.descriptor.find(')') + 1);
  if (call.name == "<init>" && lists("() (I) (Ljava/lang/String;)", parameters)) return Link::Start;
  return call.name == "append" && lists("(C) (I) (Ljava/lang/String;)", parameters) ? Link::Append
                                                                                    : Link::None;
}

}  // namespace jescape::alloc_model::forecasting::jdk
