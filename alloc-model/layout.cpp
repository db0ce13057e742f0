#include "alloc-model/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include "support/error.h"

namespace jescape::alloc_model {
namespace {

constexpr std::uint32_t word_bytes = 8;

struct Gap {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Fields that HotSpot adds to classes of the JDK, as descriptors (classfile/javaClasses.hpp).
llvm::StringRef injected_fields(const classfile::Class& type) {
  if (type.name == "java/lang/String" && type.declared_field("hashIsZero", "Z")) return "B";
  if (type.name == "java/lang/ClassLoader" || type.name == "java/lang/Module") return "J";
  return "";
}

}  // namespace

LayoutRules LayoutRules::of(unsigned jdk) {
  return {.fills_inherited_gaps = jdk >= 15, .packs_arrays = jdk >= 23};
}

llvm::Expected<LayoutRules> LayoutRules::of(unsigned jdk, const JvmFlags& flags) {
  LayoutRules rules = of(jdk);
  llvm::Expected<std::uint64_t> alignment = flags.number("ObjectAlignmentInBytes", rules.alignment);
  if (!alignment) return alignment.takeError();
  if (*alignment < word_bytes || *alignment > 256 || !llvm::isPowerOf2_64(*alignment))
    return make_error("-XX:ObjectAlignmentInBytes must be a power of two from 8 to 256");
  llvm::Expected<std::uint64_t> heap = flags.number("MaxHeapSize", 0);
  if (!heap) return heap.takeError();
  rules.alignment = *alignment;

  const bool oops =
      flags.enabled("UseCompressedOops", true) && !flags.enabled("UseZGC") && *heap < *alignment << 32;
  // Until JDK 15, class pointers were compressed only along with references.
  const bool class_pointers = flags.enabled("UseCompressedClassPointers", true) && (oops || jdk >= 15);
  const bool compact = jdk >= 24 && class_pointers && flags.enabled("UseCompactObjectHeaders");
  rules.reference_bytes = oops ? 4 : 8;
  rules.header_bytes = compact ? 8 : class_pointers ? 12 : 16;
  return rules;
}

/// The space that a class and its superclasses take.
struct Layout::Fields {
  std::uint32_t end = 0;
  llvm::ArrayRef<Gap> gaps = {};
};

std::uint32_t Layout::bytes_of_type(char descriptor) const {
  switch (descriptor) {
    case 'Z':
    case 'B': return 1;
    case 'C':
    case 'S': return 2;
    case 'I':
    case 'F': return 4;
    case 'J':
    case 'D': return 8;
    default: return rules_.reference_bytes;
  }
}

// Primitives go first, largest first, then references; each into the smallest gap that holds it.
const Layout::Fields* Layout::extend(const Fields& inherited, const classfile::Class& type) {
  llvm::SmallVector<std::uint32_t, 16> sizes;
  std::size_t references = 0;
  for (const classfile::Field& field : type.fields) {
    if (field.is_static()) continue;
    if (field.is_reference())
      ++references;
    else
      sizes.push_back(bytes_of_type(field.descriptor.front()));
  }
  for (const char descriptor : injected_fields(type)) sizes.push_back(bytes_of_type(descriptor));
  llvm::sort(sizes, std::greater());
  sizes.append(references, rules_.reference_bytes);

  llvm::SmallVector<Gap> gaps(rules_.fills_inherited_gaps ? inherited.gaps : llvm::ArrayRef<Gap>());
  std::uint32_t end = llvm::alignTo(inherited.end, rules_.fills_inherited_gaps ? 1 : rules_.reference_bytes);
  for (const std::uint32_t size : sizes) {
    Gap* best = nullptr;
    for (Gap& gap : gaps) {
      if (llvm::alignTo(gap.begin, size) + size <= gap.end &&
          (!best || gap.end - gap.begin < best->end - best->begin))
        best = &gap;
    }
    std::uint32_t& next_free = best ? best->begin : end;
    const Gap padding{next_free, static_cast<std::uint32_t>(llvm::alignTo(next_free, size))};
    next_free = padding.end + size;
    gaps.push_back(padding);
    llvm::erase_if(gaps, [](Gap gap) { return gap.begin == gap.end; });
  }
  return arena_.make<Fields>(end, arena_.copy(gaps));
}

std::optional<std::uint64_t> Layout::instance_bytes(const classfile::Class& type) {
  if (type.is_array() || type.is_interface()) return std::nullopt;
  const Fields header{.end = rules_.header_bytes};
  const Fields* fields = &header;
  llvm::SmallVector<const classfile::Class*> unknown;
  for (const classfile::Class* current = &type; current; current = current->super) {
    if (current->is_missing()) return std::nullopt;
    if (const Fields* known = fields_[current->id].load(std::memory_order_acquire)) {
      fields = known;
      break;
    }
    unknown.push_back(current);
  }
  for (const classfile::Class* current : llvm::reverse(unknown))
    fields = fields_.get_or_make(current->id, [&] { return extend(*fields, *current); });
  return llvm::alignTo(fields->end, rules_.alignment);
}

std::uint32_t Layout::element_bytes(const classfile::Class& array) const {
  return bytes_of_type(array.name.size() > 1 ? array.name[1] : 'L');
}

std::uint32_t Layout::array_base(const classfile::Class& array) const {
  return llvm::alignTo(rules_.header_bytes + 4, rules_.packs_arrays ? element_bytes(array) : word_bytes);
}

std::uint64_t Layout::array_bytes(const classfile::Class& array, std::uint64_t length) const {
  return llvm::alignTo(array_base(array) + length * element_bytes(array), rules_.alignment);
}

std::optional<std::uint64_t> Layout::bytes_of(const analysis::Site& site) {
  // The size of an array does not depend on which references it holds.
  if (site.type && site.type->is_array() && site.array_length)
    return array_bytes(*site.type, *site.array_length);
  return site.type && site.type_is_exact ? instance_bytes(*site.type) : std::nullopt;
}

}  // namespace jescape::alloc_model
