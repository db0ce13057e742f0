#include "classfile/constant_pool.h"

#include "classfile/descriptor.h"
#include "classfile/loading/byte_reader.h"
#include "classfile/loading/lambda_shape.h"
#include "classfile/publish.h"

namespace jescape::classfile {

struct ConstantPool::Bootstrap {
  std::uint16_t handle_index = 0;
  Bytes argument_indexes;
  mutable std::atomic<const Constant*> arguments{nullptr};
};

namespace {

DynamicCall::Kind kind_of(const DynamicCall& call) {
  const llvm::StringRef owner = call.bootstrap->owner;
  if (owner == "java/lang/invoke/StringConcatFactory") return DynamicCall::Kind::Concat;
  if (owner == "java/lang/runtime/ObjectMethods") return DynamicCall::Kind::RecordMethod;
  if (owner == "java/lang/runtime/SwitchBootstraps") return DynamicCall::Kind::PatternSwitch;
  return lambda_shape(call) ? DynamicCall::Kind::Lambda : DynamicCall::Kind::Other;
}

Constant number(Constant::Kind kind, std::int64_t bits) {
  Constant constant;
  constant.kind = kind;
  constant.bits = bits;
  return constant;
}

std::optional<Constant> text(Constant::Kind kind, std::optional<llvm::StringRef> value) {
  if (!value) return std::nullopt;
  Constant constant;
  constant.kind = kind;
  constant.text = *value;
  return constant;
}

}  // namespace

bool ConstantPool::attach(const Class& owner, Bytes bootstrap_methods, Arena& arena) {
  owner_ = &owner;
  arena_ = &arena;
  if (bootstrap_methods.empty()) return true;
  ByteReader reader(bootstrap_methods);
  bootstrap_count_ = reader.u16();
  if (bootstrap_count_ > reader.remaining() / 4) return false;
  const auto bootstraps = arena.make_array<Bootstrap>(bootstrap_count_);
  for (Bootstrap& bootstrap : bootstraps) {
    bootstrap.handle_index = reader.u16();
    bootstrap.argument_indexes = reader.take(2 * reader.u16());
  }
  bootstraps_ = bootstraps.data();
  return !reader.failed();
}

template <typename T, typename Decode>
const T* ConstantPool::cached(std::uint16_t index, Decode decode) const {
  using Slot = std::atomic<const void*>;
  Slot* slots =
      publish_once(decoded_, [&] { return static_cast<Slot*>(arena_->allocate(size() * sizeof(Slot))); });
  return static_cast<const T*>(publish_once(slots[index], decode));
}

Bytes ConstantPool::entry(std::uint16_t index) const {
  if (tag(index) == PoolTag::None) return {};
  const std::uint8_t* start = file_ + offsets_[index];
  return {start, pool_entry_sizes[*start] + utf8(index).value_or("").size()};
}

std::optional<llvm::StringRef> ConstantPool::class_name(std::uint16_t index) const {
  if (tag(index) != PoolTag::Class) return std::nullopt;
  const auto name = utf8(u16_at(index, 1));
  if (!name || name->empty() || (name->front() == '[' && !is_field_descriptor(*name))) return std::nullopt;
  return name;
}

/// Of an entry whose second half is the index of a NameAndType.
std::optional<ConstantPool::Signature> ConstantPool::signature_of(std::uint16_t index, bool of_method) const {
  const std::uint16_t pair = u16_at(index, 3);
  if (tag(pair) != PoolTag::NameAndType) return std::nullopt;
  const llvm::StringRef name = utf8(u16_at(pair, 1)).value_or("");
  const llvm::StringRef descriptor = utf8(u16_at(pair, 3)).value_or("");
  if (name.empty() || !(of_method ? is_method_descriptor(descriptor) : is_field_descriptor(descriptor))) {
    return std::nullopt;
  }
  return Signature{name, descriptor};
}

const MemberRef* ConstantPool::member_ref(std::uint16_t index, bool of_method) const {
  return cached<MemberRef>(index, [&]() -> const MemberRef* {
    const auto owner = class_name(u16_at(index, 1));
    const auto signature = signature_of(index, of_method);
    if (!owner || !signature) return nullptr;
    return arena_->make<MemberRef>(*owner, signature->name, signature->descriptor,
                                   tag(index) == PoolTag::InterfaceMethodref);
  });
}

const MemberRef* ConstantPool::field_ref(std::uint16_t index) const {
  return tag(index) == PoolTag::Fieldref ? member_ref(index, false) : nullptr;
}

const MemberRef* ConstantPool::method_ref(std::uint16_t index) const {
  const PoolTag found = tag(index);
  return found == PoolTag::Methodref || found == PoolTag::InterfaceMethodref ? member_ref(index, true)
                                                                             : nullptr;
}

std::optional<Constant> ConstantPool::decode_constant(std::uint16_t index) const {
  using Kind = Constant::Kind;
  using llvm::support::endian::read32be, llvm::support::endian::read64be;
  const std::uint8_t* value = file_ + offsets_[index] + 1;
  switch (tag(index)) {
    case PoolTag::Integer: return number(Kind::Int, static_cast<std::int32_t>(read32be(value)));
    case PoolTag::Float: return number(Kind::Float, read32be(value));
    case PoolTag::Long: return number(Kind::Long, static_cast<std::int64_t>(read64be(value)));
    case PoolTag::Double: return number(Kind::Double, static_cast<std::int64_t>(read64be(value)));
    case PoolTag::String: return text(Kind::String, utf8(u16_at(index, 1)));
    case PoolTag::Class: return text(Kind::Class, class_name(index));
    case PoolTag::MethodType: {
      const auto descriptor = utf8(u16_at(index, 1));
      return is_method_descriptor(descriptor.value_or("")) ? text(Kind::MethodType, descriptor)
                                                           : std::nullopt;
    }
    case PoolTag::Dynamic: {
      const auto signature = signature_of(index, false);
      return signature ? text(Kind::Dynamic, signature->descriptor) : std::nullopt;
    }
    case PoolTag::MethodHandle: {
      Constant handle;
      handle.kind = Kind::MethodHandle;
      handle.handle_kind = HandleKind{*value};
      if (handle.handle_kind < HandleKind::GetField || handle.handle_kind > HandleKind::InvokeInterface)
        break;
      const std::uint16_t target = u16_at(index, 2);
      handle.member = handle.handle_kind < HandleKind::InvokeVirtual ? field_ref(target) : method_ref(target);
      if (handle.member) return handle;
      break;
    }
    default: break;
  }
  return std::nullopt;
}

const Constant* ConstantPool::constant(std::uint16_t index) const {
  const PoolTag found = tag(index);
  const bool loadable = (found >= PoolTag::Integer && found <= PoolTag::String) ||
                        (found >= PoolTag::MethodHandle && found <= PoolTag::Dynamic);
  if (!loadable) return nullptr;
  return cached<Constant>(index, [&]() -> const Constant* {
    const auto decoded = decode_constant(index);
    return decoded ? arena_->make<Constant>(*decoded) : nullptr;
  });
}

std::optional<llvm::ArrayRef<Constant>> ConstantPool::arguments_of(const Bootstrap& bootstrap) const {
  const std::size_t count = bootstrap.argument_indexes.size() / 2;
  if (count == 0) return llvm::ArrayRef<Constant>();
  const Constant* first = publish_once(bootstrap.arguments, [&]() -> const Constant* {
    llvm::SmallVector<Constant, 8> arguments;
    for (ByteReader indexes(bootstrap.argument_indexes); indexes.remaining() > 0;) {
      const Constant* argument = constant(indexes.u16());
      if (!argument) return nullptr;
      arguments.push_back(*argument);
    }
    return arena_->copy(arguments).data();
  });
  if (!first) return std::nullopt;
  return llvm::ArrayRef(first, count);
}

std::optional<llvm::StringRef> ConstantPool::dynamic_call_descriptor(std::uint16_t index) const {
  const auto signature = tag(index) == PoolTag::InvokeDynamic ? signature_of(index, true) : std::nullopt;
  if (!signature) return std::nullopt;
  return signature->descriptor;
}

const DynamicCall* ConstantPool::dynamic_call(std::uint16_t index) const {
  if (tag(index) != PoolTag::InvokeDynamic || u16_at(index, 1) >= bootstrap_count_) return nullptr;
  return cached<DynamicCall>(index, [&]() -> const DynamicCall* {
    const Bootstrap& bootstrap = bootstraps_[u16_at(index, 1)];
    const Constant* handle = constant(bootstrap.handle_index);
    const auto signature = signature_of(index, true);
    const auto arguments = arguments_of(bootstrap);
    if (!handle || !handle->member || !signature || !arguments) return nullptr;
    auto* call = arena_->make<DynamicCall>(DynamicCall::Kind::Other, index, owner_, signature->name,
                                           signature->descriptor, handle->member, *arguments);
    call->kind = kind_of(*call);
    return call;
  });
}

}  // namespace jescape::classfile
