// A baseline that jescape 0.1.1 wrote still opens and gates.
#include <gmock/gmock.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string jdk_line(const std::string& baseline) {
  const std::size_t start = baseline.find("\njdk ");
  return baseline.substr(start, baseline.find('\n', start + 1) - start);
}

TEST(Format1, GatesAndAsksToBeRenewed) {
  const harness::Workspace space;
  compile_edits(space, "app", "stored/Router.java", edits_file("format1"));
  // The tests may run on another release of the JDK, which alone would be refused.
  std::string stored = harness::read_file(harness::source_path("tests/gate/baseline/format1.baseline"));
  const std::string old_line = jdk_line(stored);
  stored.replace(stored.find(old_line), old_line.size(),
                 jdk_line(jescape(space, {"baseline", "app-base"}).out));
  space.write("old.baseline", stored);
  const auto diff = [&](const char* head, const char* hot) {
    return jescape(space, {"diff", "old.baseline", head, "--hot", hot, "--format", "json"});
  };

  const harness::Outcome same = diff("app-base", "*");
  EXPECT_EQ(same.status, 0) << same.out;
  EXPECT_THAT(changes(same.out, "notices"), IsEmpty());
  EXPECT_THAT(same.err, HasSubstr("a baseline of format 1"));
  const harness::Outcome changed = diff("app-head", "untouched");
  EXPECT_THAT(changes(changed.out),
              ElementsAre("allocates Router#route", "allocates Router#width", "escapes Router#route"));
  EXPECT_THAT(changes(changed.out, "notices"), ElementsAre("allocates-more Router#log"));
  EXPECT_THAT(changes(diff("app-head", "log").out), testing::Contains("allocates-more Router#log"));
  EXPECT_EQ(jescape(space, {"baseline", "old.baseline"}).out, stored);
}

}  // namespace
}  // namespace jescape::gate_test
