// A class's constant pool, decoded entry by entry on first use. Safe to use from any thread.
#pragma once

#include <array>
#include <optional>

#include "classfile/class.h"

namespace jescape {
class Arena;
}

namespace jescape::classfile {

/// The kinds of entry (JVMS 4.4).
enum class PoolTag : std::uint8_t {
  None = 0,
  Utf8 = 1,
  Integer = 3,
  Float,
  Long,
  Double,
  Class,
  String,
  Fieldref,
  Methodref,
  InterfaceMethodref,
  NameAndType,
  MethodHandle = 15,
  MethodType,
  Dynamic,
  InvokeDynamic,
  Module,
  Package,
};

/// By tag, the bytes of an entry, not counting a Utf8's text; 0 for an unknown tag.
inline constexpr std::array<std::uint8_t, 256> pool_entry_sizes = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5,
                                                                   5, 5, 0, 0, 4, 3, 5, 5, 3, 3};

/// Each accessor answers null, or nothing, for an index that is out of range or holds anything else.
/// One index always gives the same pointer.
class ConstantPool {
 public:
  /// `offsets` has the place in `file` of each entry, which must lie within it whole; 0 for an unusable
  /// index.
  ConstantPool(const std::uint8_t* file, llvm::ArrayRef<std::uint32_t> offsets)
      : file_(file), offsets_(offsets) {}
  /// Must precede any call that returns a pointer. False if the BootstrapMethods attribute is malformed.
  bool attach(const Class& owner, Bytes bootstrap_methods, Arena& arena);

  /// One more than the highest index.
  std::uint16_t size() const { return offsets_.size(); }
  PoolTag tag(std::uint16_t index) const {
    return index < offsets_.size() && offsets_[index] != 0 ? PoolTag{file_[offsets_[index]]} : PoolTag::None;
  }
  std::optional<llvm::StringRef> utf8(std::uint16_t index) const {
    if (tag(index) != PoolTag::Utf8) return std::nullopt;
    return llvm::StringRef(reinterpret_cast<const char*>(file_ + offsets_[index] + 3), u16_at(index, 1));
  }
  /// As it stands in the file, tag included; empty for an unusable index.
  Bytes entry(std::uint16_t index) const;
  std::optional<llvm::StringRef> class_name(std::uint16_t index) const;
  const MemberRef* field_ref(std::uint16_t index) const;
  const MemberRef* method_ref(std::uint16_t index) const;
  const Constant* constant(std::uint16_t index) const;
  const DynamicCall* dynamic_call(std::uint16_t index) const;
  /// The descriptor of an InvokeDynamic entry, without decoding the rest.
  std::optional<llvm::StringRef> dynamic_call_descriptor(std::uint16_t index) const;

 private:
  struct Bootstrap;
  struct Signature {
    llvm::StringRef name, descriptor;
  };

  std::uint16_t u16_at(std::uint16_t index, unsigned offset) const {
    const std::uint8_t* at = file_ + offsets_[index] + offset;
    return at[0] << 8 | at[1];
  }
  template <typename T, typename Decode>
  const T* cached(std::uint16_t index, Decode decode) const;
  std::optional<Signature> signature_of(std::uint16_t index, bool of_method) const;
  const MemberRef* member_ref(std::uint16_t index, bool of_method) const;
  std::optional<Constant> decode_constant(std::uint16_t index) const;
  std::optional<llvm::ArrayRef<Constant>> arguments_of(const Bootstrap& bootstrap) const;

  const std::uint8_t* file_;
  llvm::ArrayRef<std::uint32_t> offsets_;
  const Class* owner_ = nullptr;
  Arena* arena_ = nullptr;
  const Bootstrap* bootstraps_ = nullptr;
  std::uint16_t bootstrap_count_ = 0;
  /// What each index decoded to; allocated on first use.
  mutable std::atomic<std::atomic<const void*>*> decoded_{nullptr};
};

}  // namespace jescape::classfile
