#include "alloc-model/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include "alloc-model/field_groups.h"
#include "alloc-model/heap/config.h"
#include "support/error.h"

namespace jescape::alloc_model {
namespace {

constexpr std::uint32_t word_bytes = 8;
/// ContendedPaddingWidth.
constexpr std::uint32_t padding_bytes = 128;

struct Gap {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

std::uint32_t bytes_of_type(char descriptor, const LayoutRules& rules) {
  switch (descriptor) {
    case 'Z':
    case 'B': return 1;
    case 'C':
    case 'S': return 2;
    case 'I':
    case 'F': return 4;
    case 'J':
    case 'D': return 8;
    default: return rules.reference_bytes;
  }
}

/// An object while its fields are placed.
struct Placement {
  std::uint32_t end = 0;
  llvm::SmallVector<Gap> gaps;
  bool fills_gaps = true;
  bool is_padded = false;
  bool ends_with_reference = false;

  void pad() {
    end += padding_bytes;
    is_padded = true;
    fills_gaps = false;
  }

  /// Into the smallest gap that holds it.
  void place(std::uint32_t size, bool is_reference) {
    if (!fills_gaps) gaps.clear();
    Gap* best = nullptr;
    for (Gap& gap : gaps) {
      if (llvm::alignTo(gap.begin, size) + size <= gap.end &&
          (!best || gap.end - gap.begin < best->end - best->begin))
        best = &gap;
    }
    if (!best) ends_with_reference = is_reference;
    std::uint32_t& next_free = best ? best->begin : end;
    const Gap skipped{next_free, static_cast<std::uint32_t>(llvm::alignTo(next_free, size))};
    next_free = skipped.end + size;
    gaps.push_back(skipped);
    llvm::erase_if(gaps, [](Gap gap) { return gap.begin == gap.end; });
  }

  /// Primitives go largest first.
  void place(FieldGroup group, const LayoutRules& rules, bool references_first) {
    auto is_reference = [](char type) { return type == 'L' || type == '['; };
    auto rank = [&](char type) {
      return std::pair(is_reference(type) == references_first, bytes_of_type(type, rules));
    };
    llvm::sort(group, [&](char a, char b) { return rank(a) > rank(b); });
    for (const char type : group) place(bytes_of_type(type, rules), is_reference(type));
  }
};

}  // namespace

LayoutRules LayoutRules::of(unsigned jdk) {
  return {.fills_inherited_gaps = jdk >= 15,
          .packs_arrays = jdk >= 23,
          .groups_references = jdk >= 25,
          .knows_padding = jdk >= 15,
          .jdk = jdk};
}

llvm::Expected<LayoutRules> LayoutRules::of(unsigned jdk, const JvmFlags& flags) {
  LayoutRules rules = of(jdk);
  llvm::Expected<std::uint64_t> alignment = flags.number("ObjectAlignmentInBytes", rules.alignment);
  if (!alignment) return alignment.takeError();
  if (*alignment < word_bytes || *alignment > 256 || !llvm::isPowerOf2_64(*alignment))
    return make_error("-XX:ObjectAlignmentInBytes must be a power of two from 8 to 256");
  llvm::Expected<std::uint64_t> padding = flags.number("ContendedPaddingWidth", padding_bytes);
  if (!padding) return padding.takeError();
  if (jdk < 24 && flags.enabled("UseCompactObjectHeaders") && !flags.enabled("IgnoreUnrecognizedVMOptions")) {
    return make_error("-XX:+UseCompactObjectHeaders needs JDK 24 or later, and this is for JDK " +
                      llvm::Twine(jdk));
  }
  rules.alignment = *alignment;
  // Classes that come from the JVM's shared archive keep their padding whatever these flags say.
  rules.knows_padding &= *padding == padding_bytes && flags.enabled("EnableContended", true);
  rules.pads_all_classes = !flags.enabled("RestrictContended", true);
  rules.fills_inherited_gaps &= jdk >= 24 || flags.enabled("UseEmptySlotsInSupers", true);

  const bool oops = compresses_references(flags, jdk);
  // Until JDK 15, class pointers were compressed only along with references.
  const bool class_pointers = flags.enabled("UseCompressedClassPointers", true) && (oops || jdk >= 15);
  const bool compact = jdk >= 24 && class_pointers && flags.enabled("UseCompactObjectHeaders");
  rules.reference_bytes = oops ? 4 : 8;
  rules.header_bytes = compact ? 8 : class_pointers ? 12 : 16;
  return rules;
}

/// The space that a class and its superclasses take.
struct Layout::Fields {
  /// Of the last field, and of the padding after it.
  std::uint32_t end = 0;
  std::uint32_t bytes = 0;
  llvm::ArrayRef<Gap> gaps = {};
  bool is_padded = false;
  bool ends_with_reference = false;
  bool is_open = false;
};

// After HotSpot's FieldLayoutBuilder.
const Layout::Fields* Layout::extend(const Fields& inherited, const classfile::Class& type) {
  const FieldGroups groups = field_groups_of(type, rules_.jdk, rules_.pads_all_classes);
  Placement object{.end = inherited.end, .gaps = {}, .ends_with_reference = inherited.ends_with_reference};
  if (inherited.is_padded) object.pad();
  if (rules_.fills_inherited_gaps) {
    object.gaps.assign(inherited.gaps.begin(), inherited.gaps.end());
  } else {
    object.end = llvm::alignTo(object.end, rules_.reference_bytes);
    // Where a flag asks for the old layout, a subclass does not even fill the gaps that it makes.
    object.fills_gaps &= rules_.jdk < 15 || inherited.end == rules_.header_bytes;
  }
  if (groups.is_contended) object.pad();
  const std::uint32_t start = object.end;
  object.fills_gaps &= !groups.has_fixed_order;
  object.place(groups.plain, rules_,
               groups.has_fixed_order || (rules_.groups_references && inherited.ends_with_reference));
  for (const FieldGroup& group : groups.contended) {
    object.pad();
    object.place(group, rules_, /*references_first=*/false);
  }
  const std::uint32_t last_field_end = object.end == start ? inherited.end : object.end;
  if (groups.is_contended || !groups.contended.empty()) object.pad();
  return arena_.make<Fields>(
      Fields{.end = last_field_end,
             .bytes = object.end,
             .gaps = arena_.copy(object.gaps),
             .is_padded = object.is_padded,
             .ends_with_reference = object.ends_with_reference,
             .is_open = inherited.is_open || groups.is_open || (object.is_padded && !rules_.knows_padding)});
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
  if (fields->is_open) return std::nullopt;
  return llvm::alignTo(fields->bytes, rules_.alignment);
}

std::uint32_t Layout::element_bytes(const classfile::Class& array) const {
  return bytes_of_type(array.name.size() > 1 ? array.name[1] : 'L', rules_);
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
