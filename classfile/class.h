// Classes, their members, and the symbolic references in their constant pools.
//
// Invariants: all of these are made by a Program, live as long as it does, and are read-only once
// it has handed them out, so pointers compare for identity. Names are as in the class file (slashes,
// modified UTF-8); classfile/names.h spells them for people. Threads hand out ids and addresses in
// any order: sort by name, never by id or pointer.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <atomic>
#include <cstdint>

namespace jescape::classfile {

struct Class;
struct Lambda;
class ConstantPool;

using Bytes = llvm::ArrayRef<std::uint8_t>;

namespace access {
inline constexpr std::uint16_t public_ = 0x1, private_ = 0x2, protected_ = 0x4, static_ = 0x8, final_ = 0x10,
                               synchronized = 0x20, volatile_ = 0x40, bridge = 0x40, varargs = 0x80,
                               transient = 0x80, native = 0x100, interface = 0x200, abstract = 0x400,
                               synthetic = 0x1000, annotation = 0x2000, enum_ = 0x4000, module = 0x8000;
}

struct Access {
  std::uint16_t flags = 0;

  bool has(std::uint16_t any) const { return (flags & any) != 0; }
  bool is_public() const { return has(access::public_); }
  bool is_private() const { return has(access::private_); }
  bool is_package_private() const { return !has(access::public_ | access::protected_ | access::private_); }
  bool is_static() const { return has(access::static_); }
  bool is_final() const { return has(access::final_); }
  bool is_abstract() const { return has(access::abstract); }
};

struct Member : Access {
  /// Dense among fields, or among methods: the key for a SideTable.
  std::uint32_t id = 0;
  const Class* owner = nullptr;
  llvm::StringRef name;
  llvm::StringRef descriptor;
  /// The attribute table from its count on; classfile/attributes.h decodes the rarer ones on demand.
  Bytes attributes;
  /// A hash of the name and descriptor.
  std::uint32_t signature_hash = 0;
};

struct Field : Member {
  bool is_reference() const { return descriptor.front() == 'L' || descriptor.front() == '['; }
};

struct Method : Member {
  /// Empty for abstract and native methods, and for those of a lambda's class.
  Bytes bytecode;
  /// Eight bytes an entry, as in the class file.
  Bytes exception_table;
  /// The Code attribute's own attribute table, from its count on.
  Bytes code_attributes;
  std::uint16_t max_stack = 0;
  std::uint16_t max_locals = 0;

  bool is_native() const { return has(access::native); }
  bool is_synchronized() const { return has(access::synchronized); }
  bool is_constructor() const { return name == "<init>"; }
  bool is_class_initializer() const { return name == "<clinit>"; }
};

enum class ClassKind : std::uint8_t {
  Ordinary,  ///< Read from a class file.
  Array,     ///< Final if its elements are; extends Object, implements Cloneable and Serializable.
  Lambda,    ///< Made for one `invokedynamic`: final, with a field for each capture.
  Missing,   ///< Named, but absent or damaged. It has no members, and null for `super`.
};

/// Where a class came from. An array takes its element's origin, and a lambda its host's.
enum class Origin : std::uint8_t { Input, Library, Jdk };

struct Class : Access {
  ClassKind kind = ClassKind::Ordinary;
  Origin origin = Origin::Library;
  /// It, or one of its supertypes, is Missing.
  bool incomplete = false;
  /// It declares or inherits a `finalize()` that does something.
  bool has_finalizer = false;
  std::uint16_t major_version = 0;
  std::uint32_t id = 0;
  /// `java/lang/String`, or for an array its descriptor.
  llvm::StringRef name;
  /// Empty without debug information.
  llvm::StringRef source_file;
  const Class* super = nullptr;
  llvm::ArrayRef<const Class*> interfaces;
  /// Of an array of references; else null.
  const Class* element = nullptr;
  llvm::ArrayRef<Field> fields;
  llvm::ArrayRef<Method> methods;
  /// Of an Ordinary class.
  const ConstantPool* pool = nullptr;
  Bytes attributes;
  /// Of a Lambda class.
  const Lambda* lambda = nullptr;

  /// What makes look-ups fast. Only classfile/ reads it.
  struct Shortcuts {
    /// Hash tables of one more than an index into `fields` and `methods`.
    llvm::ArrayRef<std::uint16_t> field_table, method_table;
    /// Every superinterface, direct or not, unless there are too many to list.
    llvm::ArrayRef<const Class*> all_interfaces;
    bool too_many_interfaces = false;
    /// It, or one of its superclasses, is Missing.
    bool missing_superclass = false;
    /// The number of superclasses, and one of them, chosen so that any is reached in O(log depth) steps.
    std::uint32_t depth = 0;
    const Class* jump = nullptr;
  } shortcuts;

  bool is_interface() const { return has(access::interface); }
  bool is_array() const { return kind == ClassKind::Array; }
  bool is_missing() const { return kind == ClassKind::Missing; }
  /// `java/lang`; empty for the unnamed package.
  llvm::StringRef package() const { return name.take_front(name.rfind('/') + 1).rtrim('/'); }
  const Method* declared_method(llvm::StringRef method_name, llvm::StringRef descriptor) const;
  const Field* declared_field(llvm::StringRef field_name, llvm::StringRef descriptor) const;
};

// These go by name, so that they also hold where the JDK is the input.

/// Only the JDK can define classes in these packages.
inline bool is_java_api(const Class& type) { return type.name.starts_with("java/"); }
inline bool is_jdk_internal(const Class& type) {
  return type.name.starts_with("sun/") || type.name.starts_with("jdk/internal/");
}
inline bool is_jdk(const Class& type) {
  return type.origin == Origin::Jdk || is_java_api(type) || is_jdk_internal(type);
}

/// A Fieldref, Methodref or InterfaceMethodref, with a valid descriptor. Program resolves it on first use.
struct MemberRef {
  llvm::StringRef owner;
  llvm::StringRef name;
  llvm::StringRef descriptor;
  bool owner_is_interface = false;
  mutable std::atomic<bool> is_resolved{false};
  mutable std::atomic<const Class*> resolved_owner{nullptr};
  mutable std::atomic<const Member*> resolved{nullptr};
};

/// The reference kinds of JVMS 5.4.3.5.
enum class HandleKind : std::uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

/// A loadable constant.
struct Constant {
  enum class Kind : std::uint8_t {
    Int,
    Float,
    Long,
    Double,
    String,
    Class,
    MethodType,
    MethodHandle,
    Dynamic
  };
  Kind kind = Kind::Int;
  HandleKind handle_kind = HandleKind::GetField;
  /// The value of an Int or Long, or the bits of a Float or Double.
  std::int64_t bits = 0;
  /// A String's text, a Class's name, or the descriptor of a MethodType or of a Dynamic's value.
  llvm::StringRef text;
  const MemberRef* member = nullptr;
};

/// An `invokedynamic` constant with its bootstrap method.
struct DynamicCall {
  enum class Kind : std::uint8_t {
    Lambda,         ///< LambdaMetafactory, with well-formed arguments; see Program::lambda_class.
    Concat,         ///< StringConcatFactory.
    RecordMethod,   ///< ObjectMethods: `name` is toString, hashCode or equals.
    PatternSwitch,  ///< SwitchBootstraps.
    Other,
  };
  Kind kind = Kind::Other;
  std::uint16_t pool_index = 0;
  const Class* host = nullptr;
  llvm::StringRef name;
  llvm::StringRef descriptor;
  const MemberRef* bootstrap = nullptr;
  llvm::ArrayRef<Constant> arguments;
  mutable std::atomic<const Class*> lambda_class{nullptr};
};

/// What the methods of a Lambda class do: pass the captures, then their arguments, to `implementation`.
/// The class has one method for the interface's, and one for each bridge. Its first interface is the
/// functional one.
struct Lambda {
  const DynamicCall* call = nullptr;
  HandleKind kind = HandleKind::InvokeStatic;
  const MemberRef* implementation = nullptr;
  /// The method's descriptor with generic types filled in, to which arguments are cast.
  llvm::StringRef instantiated_descriptor;
};

/// One instruction.
struct Place {
  const Method* method = nullptr;
  std::uint32_t bci = 0;

  bool operator==(const Place&) const = default;
};

}  // namespace jescape::classfile
