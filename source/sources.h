// The source file of a class, from folders and `-sources.jar` files.
//
// Invariant: a class has at most one file, whoever asks first. Safe to use from any thread.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <string>
#include <vector>

#include "classfile/class.h"

namespace jescape::source {

struct SourceFile {
  /// On disk, starting with its root as that was given; empty for an entry of an archive.
  std::string disk_path;
  /// Below its root.
  std::string relative_path;
  /// The bytes, in whatever encoding they were saved.
  std::string text;
  /// Without their line breaks: LF, CRLF or CR. Line 1 is `lines[0]`.
  std::vector<llvm::StringRef> lines;

  /// A line in UTF-8; empty if there is no such line.
  std::string line_text(std::uint32_t line) const;
  /// That, without the space around it.
  std::string excerpt(std::uint32_t line) const;
};

/// Only these are read: a class may name any file as its source, and a report must not carry off a `.env`.
bool is_source_name(llvm::StringRef name);

/// `com/acme/Checkout.java`; for a class with no debug information, that of its outermost class.
std::string expected_path(const classfile::Class& type);

class Sources {
 public:
  /// A root that does not exist is an error. Nothing is listed or read until it is asked for.
  static llvm::Expected<std::unique_ptr<Sources>> open(llvm::ArrayRef<std::string> roots);
  ~Sources();

  bool empty() const;

  /// Leaves a folder below the roots out. Call it before anything is looked up.
  void ignore(llvm::StringRef folder);
  /// Every Java, Kotlin and Scala file outside hidden folders, by root and then by path.
  llvm::Expected<std::vector<const SourceFile*>> read_all();

  /// Null if no file is found, or several fit equally. The file need not lie in the folder of its package.
  const SourceFile* find(const classfile::Class& type);

  /// The path to give an editor: on disk if the file is there, else `com/acme/Checkout.java`, else, for a
  /// class with no debug information, `com/acme/Checkout.class`.
  std::string path_of(const classfile::Class& type);
  /// That path with `:LINE` where the line is known.
  std::string location_of(classfile::Place place);

 private:
  struct State;
  explicit Sources(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace jescape::source
