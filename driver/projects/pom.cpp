#include "driver/projects/pom.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "driver/projects/project_folders.h"
#include "support/error.h"
#include "support/input_files.h"

namespace jescape::driver {
namespace {

/// Properties that name each other in a ring end here.
constexpr unsigned max_expansions = 200;

/// What a `-D` in the build's own options sets, which overrides any POM.
std::optional<std::string> configured_property(const Path& root, llvm::StringRef name) {
  const auto file = read_file((root / ".mvn/maven.config").string());
  if (!file) return std::nullopt;
  llvm::SmallVector<llvm::StringRef> options;
  llvm::SplitString((*file)->getBuffer(), options);
  for (llvm::StringRef option : llvm::reverse(options)) {
    if (option.consume_front("-D") && option.consume_front(name) && option.consume_front("="))
      return option.str();
  }
  return std::nullopt;
}

/// The nearest folder with `.mvn`, else that of the topmost parent.
Path root_of(llvm::ArrayRef<const Pom*> lineage) {
  for (Path folder = lineage.front()->real_folder; llvm::sys::path::has_relative_path(folder.string());
       folder = folder.parent_path()) {
    if (is_present(folder / ".mvn")) return folder;
  }
  return lineage.back()->real_folder;
}

/// The way from an absolute, normal folder to a path. One that is relative, or on another drive, stays.
Path seen_from(const Path& folder, const std::string& written) {
  namespace path = llvm::sys::path;
  const llvm::StringRef start = folder.string();
  if (path::root_path(written) != path::root_path(start)) return written;
  auto [up, down] =
      std::mismatch(path::begin(start), path::end(start), path::begin(written), path::end(written));
  llvm::SmallString<128> way(".");
  for (; up != path::end(start); ++up) path::append(way, "..");
  path::append(way, down, path::end(written));
  return way.str().str();
}

}  // namespace

std::string text_at(pugi::xml_node from, const char* path) {
  std::string text;
  // A comment or a CDATA section splits the text.
  for (const pugi::xml_node piece : from.first_element_by_path(path)) text += piece.value();
  return llvm::StringRef(text).trim().str();
}

bool is_active_by_default(pugi::xml_node profile) {
  return text_at(profile, "activation/activeByDefault") == "true";
}

llvm::Expected<const Pom&> Poms::read(const Path& file) {
  const Path identity = identity_of(file);
  if (const auto known = by_file_.find(identity); known != by_file_.end()) return *known->second;
  const auto buffer = read_file(file.string());
  if (!buffer) return make_error(tidy(file) + ": " + buffer.getError().message());
  auto pom = std::make_unique<Pom>();
  pom->file = Path(tidy(file.parent_path())) / file.filename();
  pom->real_folder = identity_of(pom->folder());
  const llvm::StringRef text = (*buffer)->getBuffer();
  if (const pugi::xml_parse_result result = pom->document.load_buffer(text.data(), text.size()); !result) {
    return make_error(tidy(file) + ":" + llvm::Twine(text.take_front(result.offset).count('\n') + 1) +
                      ": not well-formed XML: " + result.description());
  }
  if (llvm::StringRef(pom->project().name()) != "project")
    return make_error(tidy(file) + ": not a POM: its root is not <project>");
  return *(by_file_[identity] = std::move(pom));
}

const Pom* Poms::parent_of(const Pom& pom) {
  const pugi::xml_node parent = pom.project().child("parent");
  if (!parent) return nullptr;
  // Maven 4 lets a parent go unnamed.
  const std::string name = text_at(parent, "artifactId");
  const auto is_named = [&](const Pom& other) { return text_at(other.project(), "artifactId") == name; };
  if (const std::string place = parent.child("relativePath") ? text_at(parent, "relativePath") : "..";
      !place.empty()) {
    const Path path = pom.folder() / place;
    llvm::Expected<const Pom&> near = read(is_present(path / "pom.xml") ? path / "pom.xml" : path);
    if (near && (name.empty() || is_named(*near))) return &*near;
    llvm::consumeError(near.takeError());
  }
  for (const auto& [file, other] : by_file_) {
    if (other.get() != &pom && is_named(*other)) return other.get();
  }
  return nullptr;
}

std::vector<const Pom*> Poms::lineage(const Pom& pom) {
  std::vector<const Pom*> found;
  for (const Pom* next = &pom; next && !llvm::is_contained(found, next); next = parent_of(*next))
    found.push_back(next);
  return found;
}

PomView::PomView(std::vector<const Pom*> lineage, llvm::StringRef profile) : lineage_(std::move(lineage)) {
  for (const Pom* pom : lineage_) {
    const std::size_t start = layers_.size();
    layers_.push_back(pom->project());
    for (const pugi::xml_node each : pom->project().child("profiles").children("profile")) {
      if (is_active_by_default(each)) layers_.push_back(each);
    }
    for (const pugi::xml_node each : pom->project().child("profiles").children("profile")) {
      if (!profile.empty() && text_at(each, "id") == profile) layers_.push_back(each);
    }
    std::reverse(layers_.begin() + static_cast<std::ptrdiff_t>(start), layers_.end());
  }
}

std::string PomView::setting(const std::string& path) const {
  for (const pugi::xml_node layer : layers_) {
    if (std::string text = text_at(layer, path.c_str()); !text.empty()) return text;
  }
  if (path == "build/directory") return "${basedir}/target";
  if (path == "build/outputDirectory") return "${project.build.directory}/classes";
  if (path == "build/sourceDirectory") return "${basedir}/src/main/java";
  if (path == "groupId" || path == "version")
    return text_at(lineage_.front()->project(), ("parent/" + path).c_str());
  return "";
}

std::optional<std::string> PomView::folder_property(llvm::StringRef name) const {
  if (llvm::is_contained({"maven.multiModuleProjectDirectory", "session.executionRootDirectory",
                          "session.rootDirectory", "session.topDirectory", "project.rootDirectory"},
                         name)) {
    return root_of(lineage_).string();
  }
  if (!name.consume_front("project.")) name.consume_front("pom.");
  std::size_t generation = 0;
  while (name.consume_front("parent.")) ++generation;
  if (name != "basedir" || generation >= lineage_.size()) return std::nullopt;
  return lineage_[generation]->real_folder.string();
}

std::optional<std::string> PomView::property(llvm::StringRef name) const {
  if (auto folder = folder_property(name)) return folder;
  if (llvm::StringRef field = name; field.consume_front("project.") || field.consume_front("pom.")) {
    std::string path = field.str();
    std::ranges::replace(path, '.', '/');
    if (std::string value = setting(path); !value.empty()) return value;
  }
  if (auto value = configured_property(root_of(lineage_), name)) return value;
  for (const pugi::xml_node layer : layers_) {
    if (const pugi::xml_node value = layer.child("properties").child(name.str().c_str()))
      return text_at(value);
  }
  if (name == "user.home")
    name = is_style_windows(llvm::sys::path::Style::native) ? "env.USERPROFILE" : "env.HOME";
  return name.consume_front("env.") ? llvm::sys::Process::GetEnv(name) : std::nullopt;
}

llvm::Expected<std::string> PomView::expand(llvm::StringRef text) const {
  std::string result = text.str();
  for (unsigned count = 0;; ++count) {
    const std::size_t start = result.find("${");
    const std::size_t end = result.find('}', start);
    if (end == std::string::npos) return result;
    const std::optional<std::string> value =
        count < max_expansions ? property(llvm::StringRef(result).slice(start + 2, end)) : std::nullopt;
    if (!value) {
      return make_error(tidy(lineage_.front()->file) + ": cannot find `" + text + "`: " +
                        llvm::StringRef(result).slice(start, end + 1) + " has no value in the POMs on disk");
    }
    result.replace(start, end + 1 - start, *value);
  }
}

llvm::Expected<Path> PomView::path(llvm::StringRef text) const {
  llvm::Expected<std::string> expanded = expand(text);
  if (!expanded) return expanded.takeError();
  std::ranges::replace(*expanded, '\\', '/');
  const Pom& pom = *lineage_.front();
  return Path(tidy(pom.folder() / seen_from(pom.real_folder, *expanded)));
}

}  // namespace jescape::driver
