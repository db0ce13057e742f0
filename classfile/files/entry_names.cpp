#include "classfile/files/entry_names.h"

#include <llvm/ADT/DenseSet.h>

#include "classfile/loading/class_parser.h"
#include "support/parallel.h"

namespace jescape::classfile {
namespace {

/// Fewer files than this are read faster than threads start.
constexpr std::size_t worth_threads = 64;

/// Beyond ASCII, archives and class files spell names differently. The others mark copies and foreign
/// packers.
bool is_unusual(llvm::StringRef name) {
  std::uint8_t found = 0;
  for (const std::uint8_t letter : name)
    found |= (letter >= 0x80) | (letter == ' ') | (letter == '.') | (letter == '\\');
  return found != 0 || name.empty() || name.front() == '[';
}

/// Leaves the name empty if the file holds no class. True if the name was right.
bool correct_name(Entry& entry, const Catalog& catalog) {
  const auto content = llvm::expectedToOptional(catalog.read(entry));
  if (!content) return false;
  if (!has_class_magic(*content)) {
    const bool is_input = entry.origin == Origin::Input;
    if (is_input && !entry.name.empty()) catalog.note_classless(entry);
    if (const std::string warning = entry.location() + " is ignored: the file is empty"; content->empty())
      is_input ? catalog.warn_of_gap(warning) : catalog.warn(warning);
    entry.name = "";
    return false;
  }
  bool was_right = false;
  llvm::consumeError(visit_class_header(*content, [&](const ClassHeader& header, const ConstantPool&) {
    was_right = header.name == entry.name;
    entry.misplaced |= !was_right;
    entry.name = header.name == "module-info" ? "" : header.name;
  }));
  return was_right;
}

llvm::StringRef folder_of(const Entry& entry) { return package_of(entry.file.path.rtrim('/')); }

/// The folders whose smallest class is not what its path says.
llvm::DenseSet<llvm::StringRef> doubtful_folders(llvm::ArrayRef<Entry*> entries, const Catalog& catalog) {
  llvm::DenseMap<llvm::StringRef, Entry*> samples;
  for (Entry* entry : entries) {
    Entry*& sample = samples[folder_of(*entry)];
    if (!sample || entry->file.size < sample->file.size) sample = entry;
  }
  llvm::DenseSet<llvm::StringRef> doubtful;
  for (const auto& [folder, sample] : samples) {
    if (!correct_name(*sample, catalog)) doubtful.insert(folder);
  }
  return doubtful;
}

}  // namespace

void check_names(std::vector<Entry*>& entries, NameCheck check, const Catalog& catalog) {
  const auto doubtful =
      doubtful_folders(check == NameCheck::Sample ? llvm::ArrayRef(entries) : std::nullopt, catalog);
  std::vector<Entry*> unknown;
  for (Entry* entry : entries) {
    if (check == NameCheck::All || is_unusual(entry->name) ||
        (!doubtful.empty() && doubtful.contains(folder_of(*entry)))) {
      unknown.push_back(entry);
    }
  }
  if (unknown.size() < worth_threads) {
    for (Entry* entry : unknown) correct_name(*entry, catalog);
  } else {
    parallel_for(unknown.size(), [&](std::size_t index) { correct_name(*unknown[index], catalog); });
  }
  std::erase_if(entries, [](const Entry* entry) { return entry->name.empty(); });
}

}  // namespace jescape::classfile
