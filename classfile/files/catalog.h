// Which file defines each class name.
//
// Invariant: the choice among files of one name depends on their origin and rank alone. Once it is
// filled and `finish` has run, a catalog is safe to use from any thread.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MemoryBuffer.h>

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "classfile/files/container.h"

namespace jescape::classfile {

class JdkImage;

/// A class file.
struct Entry {
  /// The class that it is taken to hold.
  llvm::StringRef name;
  File file;
  const Container* container = nullptr;
  Origin origin = Origin::Library;
  /// Its path does not spell its name.
  bool misplaced = false;
  /// The Java release that it is for in a multi-release jar, else 0.
  std::uint16_t release = 0;
  /// Of its container. Within an origin, the lowest wins.
  std::uint32_t rank = 0;
  mutable std::atomic<const Bytes*> content{nullptr};

  std::string location() const { return container->location_of(file); }
};

inline llvm::StringRef package_of(llvm::StringRef class_name) {
  const std::size_t slash = class_name.rfind('/');
  return slash == llvm::StringRef::npos ? "" : class_name.take_front(slash);
}

/// A class file of the input that is not read, because another one of its name is.
struct HiddenEntry {
  const Entry* hidden = nullptr;
  const Entry* used = nullptr;
  std::uint32_t checksum = 0;
  bool differs = false;
};

class Catalog {
 public:
  Catalog();
  ~Catalog();

  /// These keep what entries point into for as long as the catalog lives.
  Bytes keep(std::unique_ptr<llvm::MemoryBuffer> buffer);
  template <typename C, typename... Args>
  C& make_container(Args&&... args) {
    return static_cast<C&>(*containers_.emplace_back(std::make_unique<C>(std::forward<Args>(args)...)));
  }
  void add(const Entry& entry);
  /// Adds the JDK's classes of a package. Their entries are made when the package is first needed.
  void add_jdk_package(llvm::StringRef package, const JdkImage& image, std::vector<std::uint32_t> locations);
  /// Searches the JDK alone, and slowly, but may be called before `finish`.
  const Entry* find_in_jdk(llvm::StringRef name);
  /// Lists the input's names, and warns of classes that it defines in two ways.
  void finish();

  /// Null if no file is taken to hold that class.
  const Entry* find(llvm::StringRef name) const;
  /// The chosen entries, in an order that is the same on every run.
  llvm::ArrayRef<const Entry*> entries_in(llvm::StringRef package) const;
  std::vector<const Entry*> entries_of(Origin origin) const;
  llvm::ArrayRef<llvm::StringRef> input_names() const { return input_names_; }
  /// Sorted by name. Without those that the JVM passes over too, within one archive.
  llvm::ArrayRef<HiddenEntry> hidden_inputs() const { return hidden_inputs_; }
  /// Whether the JDK has a package of this name, even if the input replaces its classes.
  bool is_jdk_package(llvm::StringRef package) const;
  /// Of the entries that were added one by one.
  std::size_t size() const { return size_; }

  /// Unpacks each entry once. An error gives the cause alone.
  llvm::Expected<Bytes> read(const Entry& entry) const;

  /// Gives the pages of mapped files back to the system, which brings in again those that are read later.
  void release_pages() const;
  Arena& arena() const { return arena_; }
  void warn(std::string warning) const;
  /// Sorted, without repeats.
  std::vector<std::string> warnings() const;

  /// A warning that code of the input may be lost, as after a build that broke off.
  void warn_of_gap(const std::string& warning) const;
  std::vector<std::string> gaps() const;
  /// The entry is in the input, and holds no class though its path says so.
  void note_classless(const Entry& entry) const;
  /// From the names that the paths of those spell, to their locations.
  std::map<std::string, std::string> classless() const;

 private:
  struct Package;
  /// Null if there is none. Chooses among its entries on first use.
  const Package* settled(llvm::StringRef package) const;
  void unfold_image(Package& package) const;
  void settle(Package& package) const;
  Package& package_named(llvm::StringRef name);
  std::optional<std::uint32_t> checksum(const Entry& entry) const;

  mutable Arena arena_;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers_;
  std::vector<std::unique_ptr<Container>> containers_;
  llvm::StringMap<std::unique_ptr<Package>> packages_;
  Package* last_package_ = nullptr;
  std::vector<llvm::StringRef> input_names_;
  std::vector<HiddenEntry> hidden_inputs_;
  std::size_t size_ = 0;
  mutable std::mutex warnings_mutex_;
  mutable std::set<std::string> warnings_;
  mutable std::set<std::string> gaps_;
  mutable std::map<std::string, std::string> classless_;
};

}  // namespace jescape::classfile
