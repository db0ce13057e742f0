// How HotSpot lays objects out on a 64-bit machine, and so their shallow sizes.
#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <optional>

#include "alloc-model/jvm_flags.h"
#include "analysis/results.h"
#include "classfile/class.h"
#include "support/arena.h"
#include "support/side_table.h"

namespace jescape::alloc_model {

struct LayoutRules {
  std::uint32_t header_bytes = 12;
  std::uint32_t reference_bytes = 4;
  std::uint32_t alignment = 8;
  /// Fields may fill the gaps that a superclass leaves: JDK 15 and later.
  bool fills_inherited_gaps = true;
  /// Array elements are aligned to their own size, not to 8 bytes: JDK 23 and later.
  bool packs_arrays = false;

  /// References go first where the superclass ends with one: JDK 25 and later.
  bool groups_references = false;
  /// `@Contended` is padded as JDK 15 and later do by default. Else the size of such a class is left open.
  bool knows_padding = true;
  /// `@Contended` counts outside the JDK too.
  bool pads_all_classes = false;
  unsigned jdk = 17;

  bool operator==(const LayoutRules&) const = default;

  /// For that JDK (8, 17...), with default flags.
  static LayoutRules of(unsigned jdk);
  /// Honours compressed pointers (which a heap of about 32 GB turns off), compact headers and the alignment.
  static llvm::Expected<LayoutRules> of(unsigned jdk, const JvmFlags& flags);
};

/// Safe to use from any thread.
class Layout {
 public:
  explicit Layout(LayoutRules rules) : rules_(rules) {}

  const LayoutRules& rules() const { return rules_; }

  /// Nothing for an array, an interface, a class with a missing superclass, or one whose size only
  /// the JVM knows.
  std::optional<std::uint64_t> instance_bytes(const classfile::Class& type);
  std::uint64_t array_bytes(const classfile::Class& array, std::uint64_t length) const;
  std::uint32_t element_bytes(const classfile::Class& array) const;
  /// Where the elements start.
  std::uint32_t array_base(const classfile::Class& array) const;
  /// Nothing where the class or the length is not a constant.
  std::optional<std::uint64_t> bytes_of(const analysis::Site& site);

 private:
  struct Fields;
  const Fields* extend(const Fields& inherited, const classfile::Class& type);

  LayoutRules rules_;
  Arena arena_;
  SideTable<const Fields> fields_;
};

}  // namespace jescape::alloc_model
