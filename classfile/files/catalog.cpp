#include "classfile/files/catalog.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

#include "classfile/files/jdk/jdk_image.h"
#include "classfile/files/zip/inflate.h"
#include "classfile/limits.h"
#include "classfile/publish.h"
#include "support/system/memory.h"

namespace jescape::classfile {

struct Catalog::Package {
  bool has(Origin origin) const { return origins[static_cast<int>(origin)]; }
  void note(Origin origin) { origins[static_cast<int>(origin)] = true; }

  llvm::StringRef name;
  std::array<bool, 3> origins{};
  std::vector<const Entry*> candidates;
  const JdkImage* image = nullptr;
  JdkImage::Locations locations;

  std::once_flag once;
  std::vector<const Entry*> chosen;
  /// Indexes into `chosen`.
  llvm::DenseMap<llvm::StringRef, std::uint32_t> by_name;
};

namespace {

/// The least wins. The JDK comes before the class path, as it does in the JVM.
auto precedence(const Entry& entry) {
  return std::tuple(entry.origin != Origin::Input, entry.origin != Origin::Jdk, entry.rank, entry.misplaced,
                    -entry.release);
}

struct Conflict {
  std::size_t classes = 0;
  const Entry* used = nullptr;
  const Entry* ignored = nullptr;
};

std::string describe(const Conflict& conflict) {
  std::string text = conflict.ignored->location() + " is ignored: it differs from " +
                     conflict.used->location() + ", which defines the same class";
  if (conflict.classes > 1) text += " (and " + std::to_string(conflict.classes - 1) + " more like it)";
  return text;
}

}  // namespace

Catalog::Catalog() = default;
Catalog::~Catalog() = default;

Bytes Catalog::keep(std::unique_ptr<llvm::MemoryBuffer> buffer) {
  return llvm::arrayRefFromStringRef(buffers_.emplace_back(std::move(buffer))->getBuffer());
}

void Catalog::release_pages() const {
  for (const std::unique_ptr<llvm::MemoryBuffer>& buffer : buffers_) {
    if (buffer->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
      release_mapped_pages({buffer->getBufferStart(), buffer->getBufferSize()});
  }
}

Catalog::Package& Catalog::package_named(llvm::StringRef name) {
  if (last_package_ && last_package_->name == name) return *last_package_;
  auto& slot = *packages_.try_emplace(name).first;
  if (!slot.second) slot.second = std::make_unique<Package>();
  last_package_ = slot.second.get();
  last_package_->name = slot.first();
  return *last_package_;
}

void Catalog::add(const Entry& entry) {
  Package& package = package_named(package_of(entry.name));
  package.note(entry.origin);
  package.candidates.push_back(&entry);
  ++size_;
}

void Catalog::add_jdk_package(llvm::StringRef package, const JdkImage& image,
                              std::vector<std::uint32_t> locations) {
  Package& added = package_named(package);
  added.note(Origin::Jdk);
  added.image = &image;
  added.locations = std::move(locations);
}

void Catalog::unfold_image(Package& package) const {
  for (const std::uint32_t location : std::exchange(package.locations, {})) {
    const File file = package.image->class_at(location, arena_);
    const llvm::StringRef name = file.path.drop_back(llvm::StringRef(".class").size());
    package.candidates.push_back(arena_.make<Entry>(name, file, package.image, Origin::Jdk));
  }
}

const Entry* Catalog::find_in_jdk(llvm::StringRef name) {
  Package& package = package_named(package_of(name));
  unfold_image(package);
  const auto found = llvm::find_if(package.candidates, [&](const Entry* entry) {
    return entry->origin == Origin::Jdk && entry->name == name;
  });
  return found == package.candidates.end() ? nullptr : *found;
}

void Catalog::settle(Package& package) const {
  unfold_image(package);
  package.by_name.reserve(package.candidates.size());
  for (const Entry* entry : package.candidates) {
    const auto [slot, is_new] = package.by_name.try_emplace(entry->name, package.chosen.size());
    if (is_new) package.chosen.push_back(entry);
    // Of two entries of one name in an archive, the JVM reads the last.
    const Entry*& chosen = package.chosen[slot->second];
    if (precedence(*entry) <= precedence(*chosen)) chosen = entry;
  }
}

const Catalog::Package* Catalog::settled(llvm::StringRef package) const {
  const auto found = packages_.find(package);
  if (found == packages_.end()) return nullptr;
  std::call_once(found->second->once, [&] { settle(*found->second); });
  return found->second.get();
}

std::optional<std::uint32_t> Catalog::checksum(const Entry& entry) const {
  if (entry.file.crc) return entry.file.crc;
  const auto content = llvm::expectedToOptional(read(entry));
  return content ? std::optional(crc_of(*content)) : std::nullopt;
}

void Catalog::finish() {
  std::map<std::pair<std::uint32_t, std::uint32_t>, Conflict> conflicts;
  for (const auto& slot : packages_) {
    if (!slot.second->has(Origin::Input)) continue;
    const Package& package = *settled(slot.first());
    for (const Entry* entry : package.candidates) {
      if (entry->origin != Origin::Input) continue;
      const Entry* used = package.chosen[package.by_name.lookup(entry->name)];
      if (used == entry) input_names_.push_back(entry->name);
      const bool superseded = used->rank == entry->rank && used->release != entry->release;
      if (used == entry || superseded) continue;
      const std::optional<std::uint32_t> sum = checksum(*entry);
      const bool differs = checksum(*used) != sum;
      if (used->rank != entry->rank || used->misplaced)
        hidden_inputs_.push_back({entry, used, sum.value_or(0), differs});
      if (!differs) continue;
      Conflict& conflict = conflicts[{used->rank, entry->rank}];
      if (conflict.classes++ == 0 || used->name < conflict.used->name)
        conflict = {conflict.classes, used, entry};
    }
  }
  llvm::sort(input_names_);
  std::ranges::stable_sort(hidden_inputs_, {}, [](const HiddenEntry& each) {
    return std::tuple(each.hidden->name, each.checksum);
  });
  for (const auto& [ranks, conflict] : conflicts) warn(describe(conflict));
}

const Entry* Catalog::find(llvm::StringRef name) const {
  const Package* package = settled(package_of(name));
  if (!package) return nullptr;
  const auto found = package->by_name.find(name);
  return found == package->by_name.end() ? nullptr : package->chosen[found->second];
}

llvm::ArrayRef<const Entry*> Catalog::entries_in(llvm::StringRef package) const {
  const Package* found = settled(package);
  return found ? llvm::ArrayRef(found->chosen) : llvm::ArrayRef<const Entry*>();
}

std::vector<const Entry*> Catalog::entries_of(Origin origin) const {
  std::vector<llvm::StringRef> names;
  for (const auto& slot : packages_) {
    if (slot.second->has(origin)) names.push_back(slot.first());
  }
  llvm::sort(names);
  std::vector<const Entry*> entries;
  for (const llvm::StringRef name : names) {
    llvm::copy_if(entries_in(name), std::back_inserter(entries),
                  [&](const Entry* entry) { return entry->origin == origin; });
  }
  return entries;
}

bool Catalog::is_jdk_package(llvm::StringRef package) const {
  const auto found = packages_.find(package);
  return found != packages_.end() && found->second->has(Origin::Jdk);
}

llvm::Expected<Bytes> Catalog::read(const Entry& entry) const {
  if (const Bytes* known = entry.content.load(std::memory_order_acquire)) return *known;
  auto content = entry.container->read(entry.file, limits::entry_bytes, arena_);
  if (!content) return content;
  return *publish_once(entry.content, [&] { return arena_.make<Bytes>(*content); });
}

void Catalog::warn(std::string warning) const {
  const std::lock_guard lock(warnings_mutex_);
  warnings_.insert(std::move(warning));
}

std::vector<std::string> Catalog::warnings() const {
  const std::lock_guard lock(warnings_mutex_);
  return {warnings_.begin(), warnings_.end()};
}

void Catalog::warn_of_gap(const std::string& warning) const {
  warn(warning);
  const std::lock_guard lock(warnings_mutex_);
  gaps_.insert(warning);
}

std::vector<std::string> Catalog::gaps() const {
  const std::lock_guard lock(warnings_mutex_);
  return {gaps_.begin(), gaps_.end()};
}

void Catalog::note_classless(const Entry& entry) const {
  const std::lock_guard lock(warnings_mutex_);
  classless_.try_emplace(entry.name.str(), entry.location());
}

std::map<std::string, std::string> Catalog::classless() const {
  const std::lock_guard lock(warnings_mutex_);
  return classless_;
}

}  // namespace jescape::classfile
