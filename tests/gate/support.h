// Runs the executable on versions of small Java programs.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

#include "tests/harness/workspace.h"

namespace jescape::gate_test {

using Words = std::vector<std::string>;

enum class Version : std::uint8_t { Base, Head };

/// One version of a text whose lines start with `-` (base only), `+` (head only) or a space.
std::string version_of(const std::string& edits, Version version);
/// The text of tests/gate/edits/NAME.edits.
std::string edits_file(const std::string& name);
/// Compiles both versions into NAME-base and NAME-head, from NAME-base-src and NAME-head-src.
void compile_edits(const harness::Workspace& space, const std::string& name, const std::string& file,
                   const std::string& edits);
/// Compiles with Eclipse's compiler.
void ecj(const harness::Workspace& space, const std::string& sources, const std::string& out,
         const Words& options);

std::string annotations_jar();
harness::Outcome jescape(const harness::Workspace& space, Words arguments);

/// The objects of the list `key` in a JSON document.
std::vector<llvm::json::Object> entries(const std::string& document, const std::string& key = "regressions");
/// `Class#method`, without the package and with `lambda` for any lambda's body.
std::string method_of(const llvm::json::Object& entry);
std::string text_of(const llvm::json::Object& entry, const std::string& key);
/// `CHANGE Class#method` for each entry, sorted.
Words changes(const std::string& document, const std::string& key = "regressions");

}  // namespace jescape::gate_test
