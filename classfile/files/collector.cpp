#include "classfile/files/collector.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "classfile/files/folder.h"
#include "classfile/files/jdk/jdk_image.h"
#include "classfile/files/zip/manifest.h"
#include "classfile/files/zip/zip_archive.h"
#include "classfile/limits.h"
#include "classfile/loading/class_parser.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/system/paths.h"

namespace jescape::classfile {
namespace {

namespace fs = llvm::sys::fs;

llvm::Expected<Manifest> manifest_of(const Container& archive, llvm::ArrayRef<File> files, Arena& arena) {
  // Of several, the JVM reads the last.
  const auto file = std::find_if(files.rbegin(), files.rend(), [](const File& candidate) {
    return candidate.path.equals_insensitive("META-INF/MANIFEST.MF");
  });
  if (file == files.rend()) return Manifest();
  auto text = archive.read(*file, limits::entry_bytes, arena);
  if (!text) return in_context(archive.location_of(*file), text.takeError());
  return parse_manifest(llvm::toStringRef(*text));
}

/// As in the JVM, a manifest's paths start from where the jar really is.
std::string beside(const std::string& jar, const std::string& path) {
  llvm::SmallString<128> real;
  return fs::real_path(jar, real) ? path : path_from(llvm::sys::path::parent_path(real), path);
}

}  // namespace

llvm::Error Collector::add_jdk(llvm::ArrayRef<std::string> paths) {
  for (const std::string& path : paths) {
    unpacked_bytes_ = 0;
    if (auto error = add_file({path, Origin::Jdk})) return error;
  }
  return llvm::Error::success();
}

llvm::Error Collector::add_inputs(std::vector<std::string> inputs) {
  llvm::sort(inputs);
  std::vector<std::string> classless;
  for (const std::string& input : inputs) {
    const std::size_t classes = input_classes_, seen = seen_.size();
    if (auto error = add_source({input, Origin::Input})) return error;
    if (input_classes_ == classes && seen_.size() > seen) classless.push_back(input);
  }
  for (const std::string& input : classless) {
    const std::string message = input + ": it holds no class files";
    if (input_classes_ == 0) return make_error(message + "; give compiled classes, not sources");
    // Jars of resources alone are common.
    fs::is_directory(input) ? catalog_.warn_of_gap(message) : catalog_.warn(message);
  }
  return llvm::Error::success();
}

void Collector::add_class_path(llvm::ArrayRef<std::string> class_path) {
  for (Source& library : std::exchange(referenced_, {})) add_library(std::move(library));
  for (const std::string& path : class_path) add_library({path});
}

/// What a jar's manifest names comes right after that jar.
void Collector::add_library(Source library) {
  std::vector<Source> pending = {std::move(library)};
  while (!pending.empty()) {
    const Source next = std::move(pending.back());
    pending.pop_back();
    // Manifests often name optional libraries. If one is needed, its classes are reported as missing.
    if (!next.from_manifest || fs::exists(next.path)) tolerate(add_source(next));
    pending.insert(pending.end(), referenced_.rbegin(), referenced_.rend());
    referenced_.clear();
  }
}

void Collector::tolerate(llvm::Error error) {
  if (error) catalog_.warn("left off the class path: " + llvm::toString(std::move(error)));
}

llvm::Error Collector::add_source(const Source& source) {
  fs::file_status status;
  if (const auto error = fs::status(source.path, status))
    return make_error(source.path + ": " + error.message());
  if (!seen_.insert(status.getUniqueID()).second) return llvm::Error::success();
  unpacked_bytes_ = 0;
  if (fs::is_directory(status)) return add_folder(source);
  if (!fs::is_regular_file(status)) return make_error(source.path + ": not a regular file or a folder");
  return add_file(source);
}

llvm::Error Collector::add_folder(const Source& source) {
  const auto& folder = catalog_.make_container<Folder>(source.path);
  auto files = folder.list(is_class_or_jar, source.from_manifest ? limits::manifest_folder_files : UINT64_MAX,
                           catalog_.arena());
  if (!files) return in_context(source.path, files.takeError());
  const Layout layout = layout_of(*files, {});
  if (source.from_manifest) return add_contents(folder, layout, NameCheck::None, {source.origin});
  if (!layout.classes.empty() || !layout.archives.empty()) {
    return add_contents(folder, layout, source.origin == Origin::Input ? NameCheck::All : NameCheck::Sample,
                        {source.origin});
  }
  // A folder of archives, such as `lib` or `jmods`, stands for them.
  for (const char* ending : {".jar", ".jmod"}) {
    for (const std::string& path : files_in(source.path, ending)) {
      llvm::Error error = add_source({path, source.origin});
      if (error && source.origin == Origin::Input) return error;
      tolerate(std::move(error));
    }
  }
  return llvm::Error::success();
}

llvm::Error Collector::add_file(const Source& source) {
  auto buffer =
      read_file(source.path, source.origin == Origin::Jdk ? RewrittenBy::Nobody : RewrittenBy::Builds);
  if (!buffer) return make_error(source.path + ": " + buffer.getError().message());
  if (has_class_magic(llvm::arrayRefFromStringRef((*buffer)->getBuffer()))) return add_class_file(source);
  const Bytes bytes = catalog_.keep(std::move(*buffer));
  return JdkImage::has_magic(bytes) ? add_image(source, bytes)
                                    : add_archive(source.path, bytes, {source.origin});
}

llvm::Error Collector::add_class_file(const Source& source) {
  const File file;
  Layout layout;
  layout.classes.push_back({&file, catalog_.arena().save(source.path)});
  return add_contents(catalog_.make_container<Folder>(source.path), layout, NameCheck::All, {source.origin});
}

llvm::Error Collector::add_image(const Source& source, Bytes bytes) {
  auto& image = catalog_.make_container<JdkImage>(source.path, bytes);
  auto packages = image.list_packages();
  if (!packages) return in_context(source.path, packages.takeError());
  packages->erase("");  // It holds each module's `module-info`.
  if (source.origin == Origin::Jdk) {
    for (auto& package : *packages)
      catalog_.add_jdk_package(package.first(), image, std::move(package.second));
    return llvm::Error::success();
  }
  std::vector<File> files;
  for (const auto& package : *packages) {
    for (const std::uint32_t location : package.second)
      files.push_back(image.class_at(location, catalog_.arena()));
  }
  return add_contents(image, layout_of(files, {}), NameCheck::None, {source.origin});
}

llvm::Error Collector::add_archive(const std::string& name, Bytes bytes, Visit visit) {
  auto& archive = catalog_.make_container<ZipArchive>(name, bytes);
  auto files = archive.list();
  if (!files) return in_context(name, files.takeError());
  auto manifest = visit.origin == Origin::Jdk ? Manifest() : manifest_of(archive, *files, catalog_.arena());
  if (!manifest) return manifest.takeError();
  if (visit.depth == 0) {
    for (const std::string& path : manifest->class_path)
      referenced_.push_back({beside(name, path), Origin::Library, true});
  }
  const LayoutRules rules{llvm::toStringRef(bytes).starts_with("JM"), manifest->multi_release ? release_ : 0};
  return add_contents(archive, layout_of(*files, rules),
                      visit.origin == Origin::Input ? NameCheck::Sample : NameCheck::None, visit);
}

llvm::Error Collector::spend(const Container& container, std::uint64_t unpacked_bytes) {
  unpacked_bytes_ += unpacked_bytes;
  if (unpacked_bytes_ <= limits::unpacked_bytes) return llvm::Error::success();
  return make_error(container.name() +
                    ": too large: its classes and archives unpack to more than the limit of " +
                    llvm::Twine(limits::unpacked_bytes / limits::mebibyte) + " MiB");
}

llvm::Error Collector::add_contents(const Container& container, const Layout& layout, NameCheck check,
                                    Visit visit) {
  // A file past its own limit is never unpacked, and gets an error of its own.
  std::uint64_t bytes = 0;
  for (const auto& found : layout.classes)
    bytes += found.file->size <= limits::entry_bytes ? found.file->size : 0;
  for (const auto& found : layout.archives)
    bytes += found.file->size <= limits::nested_archive_bytes ? found.file->size : 0;
  if (auto error = spend(container, bytes)) return error;

  const std::uint32_t rank = next_rank_++;
  std::vector<Entry*> entries;
  entries.reserve(layout.classes.size());
  for (const Layout::ClassFile& found : layout.classes) {
    entries.push_back(catalog_.arena().make<Entry>(found.name, *found.file, &container,
                                                   found.is_launcher ? Origin::Library : visit.origin, false,
                                                   found.release, rank));
  }
  check_names(entries, check, catalog_);
  for (const Entry* entry : entries) {
    catalog_.add(*entry);
    if (entry->origin == Origin::Input) ++input_classes_;
  }

  for (const Layout::Nested& nested : layout.archives) {
    const Visit inner{nested.is_own ? visit.origin : Origin::Library, visit.depth + 1};
    llvm::Error error = add_nested(container, *nested.file, inner);
    if (error && nested.is_own) return error;
    tolerate(std::move(error));
  }
  return llvm::Error::success();
}

llvm::Error Collector::add_nested(const Container& container, const File& file, Visit visit) {
  const std::string name = container.location_of(file);
  if (visit.depth > limits::nesting) {
    return make_error(name + ": archives are nested deeper than the limit of " +
                      llvm::Twine(limits::nesting));
  }
  auto bytes = container.read(file, limits::nested_archive_bytes, catalog_.arena());
  if (!bytes) return in_context(name, bytes.takeError());
  return add_archive(name, *bytes, visit);
}

}  // namespace jescape::classfile
