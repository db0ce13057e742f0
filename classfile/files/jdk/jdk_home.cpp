#include "classfile/files/jdk/jdk_home.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "classfile/files/folder.h"
#include "support/error.h"
#include "support/input_files.h"
#include "support/process/child_process.h"
#include "support/system/paths.h"

namespace jescape::classfile {
namespace {

namespace fs = llvm::sys::fs;

std::vector<std::string> class_files_of(const std::string& home) {
  if (fs::is_regular_file(home + "/lib/modules")) return {home + "/lib/modules"};
  for (const std::string& lib : {home + "/jre/lib/", home + "/lib/"}) {
    if (!fs::is_regular_file(lib + "rt.jar")) continue;
    std::vector<std::string> paths;
    for (const char* jar : {"rt.jar", "jsse.jar", "jce.jar", "charsets.jar", "jfr.jar"}) {
      if (fs::is_regular_file(lib + jar)) paths.push_back(lib + jar);
    }
    llvm::append_range(paths, files_in(lib + "ext", ".jar"));
    return paths;
  }
  return {};
}

std::string version_of(const std::string& home) {
  // The `java` of JDK 8 may be the one in its `jre` folder.
  for (const char* file : {"/release", "/../release"}) {
    const auto buffer = read_file(home + file);
    for (llvm::StringRef line : llvm::split(buffer ? (*buffer)->getBuffer() : "", '\n')) {
      if (line.consume_front("JAVA_VERSION=")) return line.trim().trim('"').str();
    }
    if (!llvm::StringRef(home).ends_with("/jre")) break;
  }
  return {};
}

/// The folder above the `bin` that really holds this launcher; empty if there is none.
std::string home_of_launcher(const std::string& java) {
  llvm::SmallString<128> real;
  if (fs::real_path(java, real) || !fs::is_regular_file(real)) return {};
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(real)).str();
}

/// What the JVM says of itself; empty if it does not start.
std::string home_reported_by(const std::string& java) {
  // Which property sets the encoding depends on the release.
  const std::string settings =
      messages_of({java, "-Dfile.encoding=UTF-8", "-Dsun.stderr.encoding=UTF-8", "-Dstderr.encoding=UTF-8",
                   "-XshowSettings:properties", "-version"});
  return with_slashes(llvm::StringRef(settings).split(" java.home = ").second.split('\n').first.rtrim('\r'));
}

/// Also takes a macOS bundle, and a prefix whose `bin/java` is a link into a JDK.
llvm::Expected<JdkFiles> jdk_at(const std::string& folder, const llvm::Twine& named_as) {
  for (const std::string& home :
       {folder, folder + "/Contents/Home", home_of_launcher(folder + "/bin/java")}) {
    std::vector<std::string> paths = home.empty() ? std::vector<std::string>() : class_files_of(home);
    if (!paths.empty()) return JdkFiles{home, version_of(home), std::move(paths)};
  }
  return make_error(
      folder + named_as + ": not a JDK: " +
      (fs::exists(folder) ? "it has neither lib/modules nor jre/lib/rt.jar" : "no such folder") +
      "; give a JDK's home folder with --jdk");
}

}  // namespace

llvm::Expected<JdkFiles> find_jdk(const std::string& home) {
  if (!home.empty()) return jdk_at(home, "");
  if (const std::string variable = llvm::sys::Process::GetEnv("JAVA_HOME").value_or(""); !variable.empty())
    return jdk_at(with_slashes(variable), " (JAVA_HOME)");
  const std::optional<std::string> java = find_program("java");
  if (!java)
    return make_error("no JDK found: install one, set JAVA_HOME, or give its home folder with --jdk");
  const std::string above = home_of_launcher(*java);
  // That of macOS, Oracle's on Windows and those of version managers lie outside the JDK that they start.
  const std::string reported = class_files_of(above).empty() ? home_reported_by(*java) : "";
  return jdk_at(reported.empty() ? above : reported, " (the home of " + *java + ")");
}

}  // namespace jescape::classfile
