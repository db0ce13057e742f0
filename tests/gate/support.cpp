#include "tests/gate/support.h"

#include <llvm/ADT/StringExtras.h>

#include <stdexcept>

namespace jescape::gate_test {

std::string version_of(const std::string& edits, Version version) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(edits, '\n')) {
    if (!line.starts_with(version == Version::Base ? "+" : "-")) text += line.substr(1).str() + "\n";
  }
  return text;
}

std::string edits_file(const std::string& name) {
  return harness::read_file(harness::source_path("tests/gate/edits/" + name + ".edits"));
}

void compile_edits(const harness::Workspace& space, const std::string& name, const std::string& file,
                   const std::string& edits) {
  const Words options = {"-g", "-cp", annotations_jar()};
  space.compile({{file, version_of(edits, Version::Base)}}, name + "-base", options);
  space.compile({{file, version_of(edits, Version::Head)}}, name + "-head", options);
}

void ecj(const harness::Workspace& space, const std::string& sources, const std::string& out,
         const Words& options) {
  Words command = {"ecj", "-nowarn", "-proc:none", "-cp", annotations_jar(), "-d", out, sources};
  llvm::append_range(command, options);
  const harness::Outcome outcome = space.run(command);
  if (outcome.status != 0) throw std::runtime_error("ecj failed:\n" + outcome.err);
}

std::string annotations_jar() { return harness::build_path("jescape-annotations.jar"); }

harness::Outcome jescape(const harness::Workspace& space, Words arguments) {
  arguments.insert(arguments.begin(), harness::build_path("jescape"));
  return space.run(arguments);
}

std::vector<llvm::json::Object> entries(const std::string& document, const std::string& key) {
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(document);
  if (!parsed) throw std::runtime_error(llvm::toString(parsed.takeError()) + " in: " + document);
  std::vector<llvm::json::Object> list;
  for (const llvm::json::Value& entry : *parsed->getAsObject()->getArray(key))
    list.push_back(*entry.getAsObject());
  return list;
}

std::string text_of(const llvm::json::Object& entry, const std::string& key) {
  return entry.getString(key).value_or("").str();
}

std::string method_of(const llvm::json::Object& entry) {
  const std::string owner = text_of(entry, "class");
  const std::string method = text_of(entry, "method");
  return owner.substr(owner.rfind('.') + 1) + "#" + (method.starts_with("lambda$") ? "lambda" : method);
}

Words changes(const std::string& document, const std::string& key) {
  Words list;
  for (const llvm::json::Object& entry : entries(document, key))
    list.push_back(text_of(entry, "change") + " " + method_of(entry));
  llvm::sort(list);
  return list;
}

}  // namespace jescape::gate_test
