// A class's constant pool, decoded entry by entry on first use. Safe to use from any thread.
#pragma once

#include <optional>

#include "classfile/class.h"

namespace jescape::classfile {

/// Each accessor answers null, or nothing, for an index that is out of range or holds anything else.
/// One index always gives the same pointer.
class ConstantPool {
 public:
  /// One more than the highest index.
  std::uint16_t size() const;
  std::optional<llvm::StringRef> utf8(std::uint16_t index) const;
  std::optional<llvm::StringRef> class_name(std::uint16_t index) const;
  const MemberRef* field_ref(std::uint16_t index) const;
  const MemberRef* method_ref(std::uint16_t index) const;
  const Constant* constant(std::uint16_t index) const;
  const DynamicCall* dynamic_call(std::uint16_t index) const;
};

}  // namespace jescape::classfile
