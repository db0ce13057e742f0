// Maven's POMs, with what they inherit from the parents that are on disk, their profiles and their
// properties.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <memory>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <vector>

#include "driver/projects/path.h"

namespace jescape::driver {

struct Pom {
  Path file;
  /// Absolute and without links, as `${basedir}` is.
  Path real_folder;
  pugi::xml_document document;

  pugi::xml_node project() const { return document.document_element(); }
  Path folder() const { return file.parent_path(); }
};

/// The text of the element at a path such as `build/directory`, trimmed; empty if there is none.
std::string text_at(pugi::xml_node from, const char* path = "");
bool is_active_by_default(pugi::xml_node profile);

/// Reads each file once.
class Poms {
 public:
  llvm::Expected<const Pom&> read(const Path& file);
  /// The POM, then its parents, as far as they lie where it says or have been read.
  std::vector<const Pom*> lineage(const Pom& pom);

 private:
  const Pom* parent_of(const Pom& pom);

  std::map<Path, std::unique_ptr<Pom>> by_file_;
};

/// A POM as Maven sees it with its default profiles, and one more if that is named.
class PomView {
 public:
  PomView(std::vector<const Pom*> lineage, llvm::StringRef profile = "");

  /// The `<project>` and `<profile>` elements that count; of two, the first overrides.
  const std::vector<pugi::xml_node>& layers() const { return layers_; }
  /// With Maven's default if no layer has it, and with its properties as they are written.
  std::string setting(const std::string& path) const;
  /// The text with its properties filled in. One that is unknown is an error.
  llvm::Expected<std::string> expand(llvm::StringRef text) const;
  /// That, as a path from the POM's folder.
  llvm::Expected<Path> path(llvm::StringRef text) const;

 private:
  std::optional<std::string> property(llvm::StringRef name) const;
  std::optional<std::string> folder_property(llvm::StringRef name) const;

  std::vector<const Pom*> lineage_;
  std::vector<pugi::xml_node> layers_;
};

}  // namespace jescape::driver
