// The rules of Windows are tested here too, as they depend only on the style that is asked for.
#include "support/system/paths.h"

#include <gmock/gmock.h>

namespace jescape {
namespace {

using testing::ElementsAre;

TEST(PathLists, ArePartedByColonsOnPosix) {
  EXPECT_THAT(split_path_list("a.jar:C:/b;c.jar::d\\e", PathStyle::posix),
              ElementsAre("a.jar", "C", "/b;c.jar", "", "d\\e"));
}

TEST(PathLists, KeepDrivesWholeOnWindows) {
  EXPECT_THAT(
      split_path_list(R"(C:\lib\*;d:/b.jar;@E:\more.txt; "F:\a b";\\?\G:\x;\\host\share)",
                      PathStyle::windows),
      ElementsAre("C:/lib/*", "d:/b.jar", "@E:/more.txt", R"( "F:/a b")", "//?/G:/x", "//host/share"));
}

TEST(PathLists, WrittenElsewhereAreUnderstoodOnWindows) {
  EXPECT_THAT(split_path_list("a:lib/b.jar:C:/c.jar", PathStyle::windows),
              ElementsAre("a", "lib/b.jar", "C:/c.jar"));
}

TEST(Paths, InUrlsLoseTheSlashBeforeADriveOnlyOnWindows) {
  EXPECT_EQ(path_in_url("/C:/lib/a.jar", PathStyle::windows), "C:/lib/a.jar");
  EXPECT_EQ(path_in_url("/lib/a.jar", PathStyle::windows), "/lib/a.jar");
  EXPECT_EQ(path_in_url("/C:/lib/a.jar", PathStyle::posix), "/C:/lib/a.jar");
}

TEST(Paths, ThatLeaveAFolderAreKnownInEachStyle) {
  for (const PathStyle style : {PathStyle::posix, PathStyle::windows}) {
    EXPECT_TRUE(stays_below("a/..b/C.java", style));
    EXPECT_FALSE(stays_below("a/../../C.java", style));
    EXPECT_FALSE(stays_below("/C.java", style));
  }
  for (const char* path : {R"(a\..\..\C.java)", R"(\C.java)", "D:C.java"}) {
    EXPECT_TRUE(stays_below(path, PathStyle::posix)) << path;
    EXPECT_FALSE(stays_below(path, PathStyle::windows)) << path;
  }
}

TEST(Paths, AreMadeNormalWithoutTheDisk) {
  EXPECT_EQ(normal_path("./a//b/../c/"), "a/c");
  EXPECT_EQ(normal_path("a/.."), ".");
  EXPECT_EQ(normal_path("../a"), "../a");
  EXPECT_EQ(path_from("conf", "lib/a.jar"), "conf/lib/a.jar");
  EXPECT_EQ(path_from("conf", "/lib/a.jar"), "/lib/a.jar");
}

}  // namespace
}  // namespace jescape
