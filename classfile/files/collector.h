// Fills a catalog from paths on disk, by what each file holds and not by its ending.
//
// Invariant: whatever is wrong with the input or the JDK is an error; whatever is wrong with a
// library is a warning.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FileSystem/UniqueID.h>

#include "classfile/files/catalog.h"
#include "classfile/files/entry_names.h"
#include "classfile/files/layout.h"

namespace jescape::classfile {

class Collector {
 public:
  /// `release` picks the classes of multi-release jars.
  Collector(Catalog& catalog, unsigned release) : catalog_(catalog), release_(release) {}

  llvm::Error add_jdk(llvm::ArrayRef<std::string> paths);
  /// Their order does not matter.
  llvm::Error add_inputs(std::vector<std::string> inputs);
  /// Adds what the inputs' manifests name, then these, in order.
  void add_class_path(llvm::ArrayRef<std::string> class_path);

 private:
  /// A path to read, and how we came to it.
  struct Source {
    std::string path;
    Origin origin = Origin::Library;
    bool from_manifest = false;
  };
  /// A container, and how we came to it.
  struct Visit {
    Origin origin = Origin::Library;
    /// The number of archives around it.
    unsigned depth = 0;
  };

  /// These give errors that name the file.
  llvm::Error add_source(const Source& source);
  llvm::Error add_folder(const Source& source);
  llvm::Error add_file(const Source& source);
  llvm::Error add_class_file(const Source& source);
  llvm::Error add_image(const Source& source, Bytes bytes);
  llvm::Error add_archive(const std::string& name, Bytes bytes, Visit visit);
  llvm::Error add_contents(const Container& container, const Layout& layout, NameCheck check, Visit visit);
  llvm::Error add_nested(const Container& container, const File& file, Visit visit);
  llvm::Error spend(const Container& container, std::uint64_t unpacked_bytes);
  void add_library(Source library);
  void tolerate(llvm::Error error);

  Catalog& catalog_;
  const unsigned release_;
  std::uint32_t next_rank_ = 0;
  std::size_t input_classes_ = 0;
  /// Of the file on disk that is being read.
  std::uint64_t unpacked_bytes_ = 0;
  llvm::DenseSet<llvm::sys::fs::UniqueID> seen_;
  /// What the manifests read so far add to the class path, until it is taken.
  std::vector<Source> referenced_;
};

}  // namespace jescape::classfile
