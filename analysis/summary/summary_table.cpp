#include "analysis/summary/summary_table.h"

#include "classfile/names.h"

namespace jescape::analysis {

bool name_less(const SummaryKey& left, const SummaryKey& right) {
  if (left.method != right.method) return classfile::name_less(*left.method, *right.method);
  const auto context = [](const SummaryKey& key) {
    const auto name = [](const Class* type) { return type ? type->name : llvm::StringRef(); };
    std::array<llvm::StringRef, SummaryKey::max_classes> classes;
    llvm::transform(key.classes, classes.begin(), name);
    return std::tuple(std::string_view(name(key.bound)), key.constants.zero, key.constants.one, classes,
                      std::string_view(name(key.receiver_type)));
  };
  return context(left) < context(right);
}

SummaryEntry& SummaryTable::operator[](const SummaryKey& key) {
  if (key == SummaryKey{key.method}) {
    return *plain_.get_or_make(key.method->id, [&] { return arena_.make<SummaryEntry>(key); });
  }
  std::atomic<Link*>& head = special_[key.method->id];
  Link* first = head.load(std::memory_order_acquire);
  for (Link* made = nullptr;;) {
    for (Link* link = first; link; link = link->next) {
      if (link->entry.key == key) return link->entry;
    }
    if (!made) {
      made = arena_.make<Link>();
      made->entry.key = key;
    }
    made->next = first;
    if (head.compare_exchange_strong(first, made)) return made->entry;
  }
}

}  // namespace jescape::analysis
