// Class files and archives, written byte by byte so that a test can choose what no compiler or packer would.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "classfile/program.h"

namespace jescape::classfile::testing {

std::string big_endian(std::uint64_t value, unsigned bytes);
std::string little_endian(std::uint64_t value, unsigned bytes);
Bytes bytes_of(const std::string& text);

struct ClassSpec {
  std::string name;
  std::string super = "java/lang/Object";
  std::vector<std::string> interfaces{};
  std::uint16_t flags = access::public_;
  /// Each becomes a public `void NAME()` that returns at once.
  std::vector<std::string> methods{};
  std::uint16_t major_version = 52;
};

std::string class_file(const ClassSpec& spec);

using Files = std::vector<std::pair<std::string, std::string>>;

/// Each class under the path that its name spells.
Files class_files(const std::vector<ClassSpec>& specs, const std::string& under = "");
Files operator+(Files left, const Files& right);
Files manifest(const std::string& headers);

struct ZipOptions {
  bool deflated = true;
  bool zip64 = false;
  /// A prefix that the offsets count.
  std::string prefix{};
  std::string comment{};
  /// If not 0, the size that the directory states for every entry.
  std::uint64_t stated_size = 0;
};

std::string zip(const Files& files, const ZipOptions& options = {});

/// A `lib/modules` that holds these files. `compression` names a method of jlink's; the data is always
/// zlib's.
std::string jdk_image(const Files& files, const std::string& compression = "");

/// Links against the tests' JDK unless the options name another. Throws the error's text.
std::unique_ptr<Program> open_program(ProgramOptions options);
std::vector<std::string> loaded_input_names(Program& program);
/// The error from opening the program and loading its input; empty if there is none.
std::string error_of(const ProgramOptions& options);

}  // namespace jescape::classfile::testing
