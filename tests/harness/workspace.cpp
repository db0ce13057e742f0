#include "tests/harness/workspace.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace jescape::harness {

namespace fs = std::filesystem;

fs::path source_path(const std::string& relative) { return fs::path(SOURCE_DIR) / relative; }
fs::path build_path(const std::string& relative) { return fs::path(BINARY_DIR) / relative; }
fs::path jdk_home() { return fs::canonical(JAVAC).parent_path().parent_path(); }

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Workspace::Workspace() {
  llvm::SmallString<64> created;
  if (auto error = llvm::sys::fs::createUniqueDirectory("jescape-test", created)) {
    throw std::system_error(error);
  }
  root_ = created.c_str();
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

fs::path Workspace::write(const std::string& relative, const std::string& content) const {
  fs::path file = path(relative);
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << content)) {
    throw std::runtime_error("cannot write " + file.string());
  }
  return file;
}

Outcome Workspace::run(const std::vector<std::string>& command) const {
  const Workspace streams;
  const std::string out = streams.path("out");
  const std::string err = streams.path("err");
  const std::string folder = root_;
  std::vector<llvm::StringRef> arguments = {"env", "-C", folder};
  arguments.insert(arguments.end(), command.begin(), command.end());
  const std::optional<llvm::StringRef> redirects[] = {llvm::StringRef(""), out, err};
  const int status = llvm::sys::ExecuteAndWait("/usr/bin/env", arguments, std::nullopt, redirects);
  return {status, read_file(out), read_file(err)};
}

fs::path Workspace::compile_files(const std::vector<fs::path>& sources, const std::string& out,
                                  const std::vector<std::string>& options) const {
  std::vector<std::string> command = {
      JAVAC, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-encoding", "UTF-8", "-d", out};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), sources.begin(), sources.end());
  const Outcome outcome = run(command);
  if (outcome.status != 0) throw std::runtime_error("javac failed:\n" + outcome.err);
  return path(out);
}

fs::path Workspace::compile(const std::map<std::string, std::string>& sources, const std::string& out,
                            const std::vector<std::string>& options) const {
  std::vector<fs::path> files;
  files.reserve(sources.size());
  for (const auto& [name, text] : sources) files.push_back(write(fs::path(out + "-src") / name, text));
  return compile_files(files, out, options);
}

}  // namespace jescape::harness
