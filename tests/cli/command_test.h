// A fixture for tests that run the executable in a scratch folder.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/harness/workspace.h"

namespace jescape::cli {

class CommandTest : public testing::Test {
 protected:
  static std::string executable() { return harness::build_path("jescape"); }
  static std::string jar(const std::string& sample) { return harness::build_path("jars/" + sample + ".jar"); }
  static std::string sources(const std::string& sample) { return harness::source_path("jars/" + sample); }

  harness::Outcome jescape(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), executable());
    return workspace.run(arguments);
  }

  /// Standard output of a run that must succeed.
  std::string output_of(const std::vector<std::string>& arguments) const {
    const harness::Outcome outcome = jescape(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  /// Standard error of a run that must be refused.
  std::string error_of(const std::vector<std::string>& arguments) const {
    const harness::Outcome outcome = jescape(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }

  /// In the script, $0 is the executable and $1 is textbook.jar.
  harness::Outcome shell(const std::string& script) const {
    return workspace.run({"bash", "-c", script, executable(), jar("textbook")});
  }

  std::string read(const std::string& relative) const { return harness::read_file(workspace.path(relative)); }

  harness::Workspace workspace;
};

}  // namespace jescape::cli
