// A JVM command line, as users paste it.
//
// Invariant: each option has one name, that of HotSpot's -XX flag (`-Xmx2g` is `MaxHeapSize`), and its
// last value wins. Words that set no such flag (`java`, `-cp`, `-Dx=y`, a class name) are passed over.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace jescape::alloc_model {

/// A count with an optional k, m, g or t in either case, which are powers of 1024.
std::optional<std::uint64_t> parse_jvm_size(llvm::StringRef text);

class JvmFlags {
 public:
  /// Splits as a shell would. Fails on an `-Xmx`, `-Xms`, `-Xmn` or `-XX:` word that the JVM would refuse.
  static llvm::Expected<JvmFlags> parse(llvm::StringRef command_line);

  /// A switch has the value `true` or `false`.
  void set(llvm::StringRef name, llvm::StringRef value) { values_[name.str()] = value.str(); }
  bool has(llvm::StringRef name) const { return values_.contains(name); }
  bool empty() const { return values_.empty(); }

  /// `-XX:+NAME` or `-XX:-NAME`.
  bool enabled(llvm::StringRef name, bool otherwise = false) const;
  /// `-XX:NAME=64m`: a size or a count. The error names the flag.
  llvm::Expected<std::uint64_t> number(llvm::StringRef name, std::uint64_t otherwise) const;
  /// `-XX:NAME=62.5`.
  llvm::Expected<double> decimal(llvm::StringRef name, double otherwise) const;

  const std::map<std::string, std::string, std::less<>>& values() const { return values_; }

 private:
  llvm::Error add(llvm::StringRef word);

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace jescape::alloc_model
