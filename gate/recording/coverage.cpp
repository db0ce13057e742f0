#include "gate/recording/coverage.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "classfile/files/catalog.h"
#include "classfile/loading/class_parser.h"
#include "classfile/names.h"
#include "support/error_list.h"

namespace jescape::gate {
namespace {

using classfile::Class;
using classfile::HiddenEntry;

constexpr const char* duplicates_advice = "Gate the inputs that define one class apart, or leave one out.";

std::string conflict_text(const HiddenEntry& entry) {
  return entry.hidden->location() + " is hidden by " + entry.used->location();
}

llvm::Error check_versions(const classfile::Program& program, llvm::ArrayRef<const Class*> loaded) {
  const auto newest = std::ranges::max_element(loaded, {}, &Class::major_version);
  if (newest == loaded.end()) return llvm::Error::success();
  const unsigned release = classfile::java_release((*newest)->major_version);
  if (release <= program.jdk().feature) return llvm::Error::success();
  return make_error(
      program.location_of(**newest) + ": this class is for Java " + llvm::Twine(release) +
      ", which is newer than JDK " + llvm::Twine(program.jdk().feature) + " at " + program.jdk().home +
      "\nIts calls of the JDK cannot be judged. Give a JDK that runs it, with --jdk or JAVA_HOME.");
}

llvm::Error check_hidden_promises(const classfile::Catalog& catalog) {
  std::vector<std::string> causes;
  for (const HiddenEntry& entry : catalog.hidden_inputs()) {
    const auto content = entry.differs ? llvm::expectedToOptional(catalog.read(*entry.hidden)) : std::nullopt;
    const llvm::StringRef bytes = content ? llvm::toStringRef(*content) : "";
    if (bytes.contains("NoEscape;") || bytes.contains("NoAllocation;"))
      causes.push_back(conflict_text(entry));
  }
  if (causes.empty()) return llvm::Error::success();
  return make_error("a class with a promise cannot be checked, as another has its name", causes,
                    duplicates_advice);
}

llvm::Error check_absent(const Snapshot& side, const Snapshot& other, const char* other_name) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> causes;
  for (const AbsentClass& absent : side.live_absent) {
    if (other.find(absent.name) && !side.find(absent.name)) causes.insert(absent.cause);
  }
  if (causes.empty()) return llvm::Error::success();
  return make_error(llvm::Twine("classes that the ") + other_name + " has cannot be compared",
                    causes.getArrayRef(), "Build both versions in the same way.");
}

}  // namespace

std::string dotted(llvm::StringRef class_name) {
  std::string name = classfile::to_utf8(class_name);
  std::ranges::replace(name, '/', '.');
  return name;
}

llvm::Error check_input(const classfile::Program& program, llvm::ArrayRef<const Class*> loaded,
                        bool only_promises) {
  if (const std::vector<std::string> gaps = program.catalog().gaps(); !gaps.empty())
    return make_error("a part of the input cannot be judged", gaps, "Build it again, or leave it out.");
  if (auto error = check_versions(program, loaded)) return error;
  return only_promises ? check_hidden_promises(program.catalog()) : llvm::Error::success();
}

void record_unread(const classfile::Program& program, llvm::ArrayRef<const Class*> loaded,
                   Snapshot& snapshot) {
  const classfile::Catalog& catalog = program.catalog();
  for (const HiddenEntry& entry : catalog.hidden_inputs()) {
    if (entry.hidden->name.ends_with("package-info")) continue;
    snapshot.hidden_copies.push_back(
        {dotted(entry.hidden->name), entry.checksum, entry.differs ? conflict_text(entry) : ""});
  }
  const auto add = [&](llvm::StringRef name, const std::string& location) {
    snapshot.live_absent.push_back({dotted(name), location + ": the file does not hold that class"});
  };
  for (const auto& [name, location] : catalog.classless()) add(name, location);
  // Both lists are sorted.
  for (const llvm::StringRef name : program.input_names()) {
    if (!loaded.empty() && loaded.front()->name == name) {
      loaded = loaded.drop_front();
    } else {
      add(name, catalog.find(name)->location());
    }
  }
}

llvm::Error check_same_coverage(const Snapshot& base, const Snapshot& head) {
  if (auto error = check_absent(head, base, "base")) return error;
  if (auto error = check_absent(base, head, "head")) return error;
  llvm::DenseSet<std::pair<llvm::StringRef, std::uint32_t>> known;
  for (const HiddenCopy& copy : base.hidden_copies) known.insert({copy.name, copy.checksum});
  std::vector<std::string> causes;
  for (const HiddenCopy& copy : head.hidden_copies) {
    if (!copy.live_conflict.empty() && !known.contains({copy.name, copy.checksum}))
      causes.push_back(copy.live_conflict);
  }
  if (causes.empty()) return llvm::Error::success();
  return make_error("a class that is new or changed cannot be judged, as another has its name", causes,
                    llvm::Twine(duplicates_advice) +
                        (base.live_is_analysed ? "" : " If it did not change, renew the baseline."));
}

}  // namespace jescape::gate
