// Scratch folders, child processes and javac, for tests. A helper that cannot do its job throws.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace jescape::harness {

/// A path in the checkout.
std::filesystem::path source_path(const std::string& relative);
/// A path in the build folder; `build_path("jescape")` is the executable.
std::filesystem::path build_path(const std::string& relative);
/// The JDK whose javac the tests use.
std::filesystem::path jdk_home();

std::string read_file(const std::filesystem::path& path);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary folder, removed with this object.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::filesystem::path path(const std::string& relative = "") const { return root_ / relative; }
  std::filesystem::path write(const std::string& relative, const std::string& content) const;
  /// Runs a program in this folder, with no shell. A bare name is looked up on PATH.
  Outcome run(const std::vector<std::string>& command) const;
  /// Compiles into the folder `out`, and returns it.
  std::filesystem::path compile_files(const std::vector<std::filesystem::path>& sources,
                                      const std::string& out = "classes",
                                      const std::vector<std::string>& options = {"-g"}) const;
  /// As `compile_files`, for texts by file name, which are written under `OUT-src`.
  std::filesystem::path compile(const std::map<std::string, std::string>& sources,
                                const std::string& out = "classes",
                                const std::vector<std::string>& options = {"-g"}) const;

 private:
  std::filesystem::path root_;
};

}  // namespace jescape::harness
