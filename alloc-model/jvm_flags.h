// A JVM command line, as users paste it.
//
// Invariant: each option has one name, that of HotSpot's -XX flag (`-Xmx2g` is `MaxHeapSize`), and its
// last value wins. Options that set no such flag (`-cp`, `-Dx=y`) are passed over, and so is all that the
// launcher would hand to the program. A flag that no model reads is not kept.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace jescape::alloc_model {

/// A count with an optional k, m, g or t in either case, which are powers of 1024.
std::optional<std::uint64_t> parse_jvm_size(llvm::StringRef text);

class JvmFlags {
 public:
  /// Options, a command line or a script that sets `JAVA_OPTS`, with the files of options that it names,
  /// which are looked for in `folder`. Fails on a flag that a model reads, if it is misspelt or malformed.
  static llvm::Expected<JvmFlags> parse(llvm::StringRef command_line, llvm::StringRef folder = "");
  /// What a JVM that did start lists as its options. No file is read.
  static JvmFlags of_running_jvm(llvm::StringRef options);

  /// One option of the JVM. With `ignores_unknown`, a misspelt one is passed over.
  llvm::Error add(llvm::StringRef option, bool ignores_unknown);
  /// A switch has the value `true` or `false`.
  void set(llvm::StringRef name, llvm::StringRef value) { values_[name.str()] = value.str(); }
  /// Takes those of `others` that are not set here.
  void fill_in(const JvmFlags& others) { values_.insert(others.values_.begin(), others.values_.end()); }
  bool has(llvm::StringRef name) const { return values_.contains(name); }

  /// `-XX:+NAME` or `-XX:-NAME`.
  bool enabled(llvm::StringRef name, bool otherwise = false) const;
  /// `-XX:NAME=64m`: a size or a count. The error names the flag.
  llvm::Expected<std::uint64_t> number(llvm::StringRef name, std::uint64_t otherwise) const;
  /// `-XX:NAME=62.5`.
  llvm::Expected<double> decimal(llvm::StringRef name, double otherwise) const;

  /// Whether hot code reaches C2 in that JDK.
  bool runs_c2(unsigned jdk) const;

  /// A command line that means the same, and names no file or variable.
  std::string command_line() const;

  /// Sentences on parts of the parsed text that look as if they counted, and do not.
  std::vector<std::string> warnings;

 private:
  llvm::Error add_flag(llvm::StringRef option, bool ignores_unknown);
  llvm::StringRef text(llvm::StringRef name) const;

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace jescape::alloc_model
