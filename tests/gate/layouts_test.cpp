// Where the modules of Maven and Gradle projects are found, and which the gate refuses by name.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Layouts : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    compiled = std::make_unique<harness::Workspace>();
    std::map<std::string, std::string> sources;
    for (const std::string name : {"Core", "Web", "Stray"}) sources[name + ".java"] = source_of(name);
    compiled->compile(sources);
  }
  static void TearDownTestSuite() { compiled.reset(); }

  static std::string source_of(const std::string& name) {
    return "class " + name + " { Object make() { return new int[1]; } }";
  }

  /// With no `classes`, it is not built.
  void place(const std::string& name, const std::string& classes, const std::string& sources) const {
    space.write("p/" + sources + "/" + name + ".java", source_of(name));
    if (classes.empty()) return;
    space.write("p/" + classes + "/" + name + ".class",
                harness::read_file(compiled->path("classes/" + name + ".class")));
  }

  void pom(const std::string& folder, const std::string& body) const {
    space.write("p/" + folder + "/pom.xml", "<project>" + body + "</project>");
  }

  /// A root with these settings and the module `web`, and a built `core`.
  void maven_root(const std::string& body, const std::string& web = "<module>web</module>") const {
    pom(".", "<artifactId>root</artifactId><modules><module>core</module>" + web + "</modules>" + body);
    pom("core", "");
    place("Core", "core/target/classes", "core/src/main/java");
  }

  void gradle_root(const std::string& settings) const {
    space.write("p/settings.gradle", settings);
    place("Core", "build/classes/java/main", "src/main/java");
  }

  /// The source file of each site that a scan of the root finds.
  Words found() const {
    const harness::Outcome outcome = jescape(space, {"scan", "p", "--verdict", "ArgEscape"});
    Words files;
    for (const llvm::StringRef line : llvm::split(outcome.out, '\n')) {
      if (line.contains(".java:1:")) files.push_back(line.split(':').first.trim().str());
    }
    return files;
  }

  void expect_web_in(const std::string& folder) const {
    EXPECT_THAT(found(), ElementsAre(HasSubstr("Core.java"), "p/" + folder + "/Web.java"));
    EXPECT_THAT(gate(0), Not(HasSubstr("web:")));
  }

  /// What the gate says on standard error.
  std::string gate(int status, const std::string& base = "p", const std::string& head = "p") const {
    const harness::Outcome outcome = jescape(space, {"diff", base, head});
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return outcome.err;
  }

  static inline std::unique_ptr<harness::Workspace> compiled;
  harness::Workspace space;
};

constexpr const char* child_of_root = "<parent><artifactId>root</artifactId></parent>";

TEST_F(Layouts, MavenFollowsItsModules) {
  space.write("p/pom.xml",
              "\xEF\xBB\xBF<project><modules>\r\n<module> core </module><!-- <module>old</module> -->"
              "<module ><![CDATA[r&d]]></module></modules></project>");
  pom("core",
      "<build><plugins><plugin><configuration><module>../old</module></configuration></plugin></plugins></"
      "build>");
  pom("old", "");
  pom("r&d", "<modules><module>web\\pom.xml</module><module>..</module></modules>");
  pom("r&d/web", "<build><sourceDirectory>${project.basedir}/code</sourceDirectory></build>");
  EXPECT_THAT(jescape(space, {"scan", "p"}).err, HasSubstr("mvn compile"));
  place("Core", "core/target/classes", "core/src/main/java");
  place("Web", "r&d/web/target/classes", "r&d/web/code");
  place("Stray", "old/target/classes", "old/src/main/java");
  place("Stray", "core/target/test-classes", "core/src/test/java");
  expect_web_in("r&d/web/code");
}

TEST_F(Layouts, MavenInheritsFoldersAndProperties) {
  maven_root(
      "<properties><front>w${rest}</front><rest>eb</rest><code>wrong</code></properties><build><directory>"
      "${project.parent.basedir}/out/${project.artifactId}</directory><sourceDirectory>${code}</"
      "sourceDirectory></build>",
      "<module>${front}</module>");
  pom("web",
      child_of_root + std::string("<artifactId>site</artifactId><properties><code>java</code></properties>"));
  place("Web", "out/site/classes", "web/java");
  expect_web_in("web/java");
}

TEST_F(Layouts, AProfileMayMoveTheClasses) {
  maven_root("<profiles><profile><id>ci</id><build><directory>ci</directory></build></profile></profiles>");
  pom("web", child_of_root);
  place("Web", "web/ci/classes", "web/src/main/java");
  expect_web_in("web/src/main/java");
}

TEST_F(Layouts, Maven4FindsItsSubprojectsAndSources) {
  maven_root("");
  pom(".", "<modelVersion>4.1.0</modelVersion><packaging>pom</packaging>");
  pom("web", "<parent/><build><sources><source><module>a.b</module></source></sources></build>");
  place("Web", "web/target/classes/a.b", "web/src/a.b/main/java");
  expect_web_in("web/src/a.b/main/java");
}

TEST_F(Layouts, AModuleThatCannotBeFoundIsRefusedByName) {
  maven_root("", "<module>${nowhere}</module>");
  EXPECT_THAT(gate(2), HasSubstr("${nowhere} has no value"));
  maven_root("<properties><a>${a}</a></properties>", "<module>${a}</module>");
  EXPECT_THAT(gate(2), HasSubstr("${a}"));
  maven_root("");
  EXPECT_THAT(gate(2), HasSubstr("p/web/pom.xml: No such file"));
  pom("web", "\n<build>");
  EXPECT_THAT(gate(2), HasSubstr("p/web/pom.xml:2: not well-formed"));
}

TEST_F(Layouts, AModuleThatIsNotBuiltStopsOnlyTheGate) {
  maven_root("");
  pom("web", "");
  space.write("p/web/src/main/java/package-info.java", "");
  EXPECT_EQ(gate(0), "");
  place("Web", "", "web/src/main/java");
  const std::string cause = "p/web: this module has sources, and no classes in p/web/target/classes";
  EXPECT_THAT(gate(2, "p/core"), HasSubstr(cause));
  EXPECT_THAT(gate(2, "p", "p/core"), HasSubstr(cause));
  for (const std::string command : {"check", "baseline", "scan"}) {
    const harness::Outcome outcome = jescape(space, {command, "p"});
    EXPECT_EQ(outcome.status, command == "scan" ? 0 : 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(Layouts, AModuleOfAProfileIsBuiltOnBothSidesOrOnNeither) {
  maven_root("<profiles><profile><id>all</id><modules><module>web</module></modules></profile></profiles>",
             "");
  pom("web", "");
  place("Web", "web/target/classes", "web/src/main/java");
  expect_web_in("web/src/main/java");
  jescape(space, {"baseline", "p", "-o", "whole"});
  fs::remove_all(space.path("p/web/target"));
  EXPECT_THAT(gate(0), AllOf(HasSubstr("p/web: "), HasSubstr("optional")));
  EXPECT_THAT(gate(2, "whole"), HasSubstr("p/web: "));
  EXPECT_THAT(gate(2, "p", "whole"), HasSubstr("p/web: "));
}

TEST_F(Layouts, SourcesInAnUnknownPlaceShowThatAModuleIsNotBuilt) {
  maven_root("");
  pom("web", "");
  place("Web", "web/target/classes", "web/code");
  jescape(space, {"baseline", "p", "-o", "whole"});
  fs::remove_all(space.path("p/web/target"));
  EXPECT_THAT(gate(2, "whole"), HasSubstr("p/web: this module has sources"));
}

TEST_F(Layouts, ASourceNeedsItsClassUnlessItMayBeExcluded) {
  maven_root("", "");
  place("Web", "", "core/src/main/java");
  EXPECT_THAT(gate(2), HasSubstr("Web.java: it has no class in p/core/target/classes"));
  pom("core",
      "<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration><excludes/>"
      "</configuration></plugin></plugins></build>");
  EXPECT_EQ(gate(0), "");
}

TEST_F(Layouts, GradleTakesEachModuleOfItsOwnBuild) {
  space.write("p/settings.gradle.kts", "");
  space.write("p/other/settings.gradle", "");
  EXPECT_THAT(jescape(space, {"check", "p"}).err, HasSubstr("gradle assemble"));
  place("Core", "build/classes/java/main", "src/main/java");
  place("Web", "apps/web/build/classes/kotlin/main", "apps/web/src/main/kotlin");
  place("Stray", "build/classes/java/test", "src/test/java");
  place("Stray", "buildSrc/build/classes/java/main", "buildSrc/src/main/java");
  place("Stray", "other/build/classes/java/main", "other/src/main/java");
  expect_web_in("apps/web/src/main/kotlin");
}

TEST_F(Layouts, GradleFindsTheOutputOfEachPlugin) {
  for (const auto& [classes, set] :
       {std::pair{"build/classes/kotlin/jvm/main", "commonMain"},
        {"build/classes/kotlin/desktop/main", "desktopMain"},
        {"build/classes/java/jvmMain", "jvmMain"},
        {"build/classes/java/client", "client"},
        {"build/intermediates/javac/debug/compileDebugJavaWithJavac/classes", "main"},
        {"build/tmp/kotlin-classes/freeDebug", "freeDebug"},
        {"out/classes/java/main", "main"}}) {
    SCOPED_TRACE(classes);
    fs::remove_all(space.path("p"));
    gradle_root("include 'web'");
    const std::string sources = std::string("web/src/") + set + "/java";
    place("Web", std::string("web/") + classes, sources);
    place("Stray", "web/build/tmp/kotlin-classes/debugUnitTest", "web/src/test/java");
    expect_web_in(sources);
  }
}

TEST_F(Layouts, OneVariantIsJudgedAndTheOthersAreNamed) {
  gradle_root("include 'web'");
  for (const std::string variant : {"debug", "release"})
    place("Web", "web/build/intermediates/javac/" + variant + "/classes", "web/src/main/java");
  EXPECT_THAT(gate(0), HasSubstr("javac/release/classes is not judged"));
}

TEST_F(Layouts, GradleFollowsItsSettingsToOtherPlaces) {
  for (const auto& [settings, folder] : {std::pair{"project(':web').projectDir = file('../web')", "../web"},
                                         {"include(\n  \":a\",\n  \":tools:build\")", "tools/build"},
                                         {"includeBuild '.libs'", ".libs"},
                                         {"", "src/web"}}) {
    SCOPED_TRACE(settings);
    fs::remove_all(space.path("p"));
    gradle_root(settings);
    place("Web", folder + std::string("/build/classes/java/main"), folder + std::string("/src/main/java"));
    EXPECT_THAT(found(), ElementsAre(HasSubstr("Core.java"), HasSubstr("/src/main/java/Web.java")));
  }
}

TEST_F(Layouts, AGradleModuleMustBeBuiltIfTheSettingsAlwaysIncludeIt) {
  space.write("p/web/build.gradle", "sourceSets.main.java.srcDirs = ['code']");
  place("Web", "", "web/code");
  for (const char* settings : {"include 'api', // it's first\n  'web'", "['web'].each { include it }",
                               "rootDir.eachDir { include it.name }"}) {
    gradle_root(settings);
    EXPECT_THAT(gate(2), HasSubstr("p/web: this module has sources"));
  }
  for (const char* settings : {"// include 'web'", "if (sdk) {\n include 'web'\n}"}) {
    gradle_root(settings);
    EXPECT_THAT(gate(0), HasSubstr("optional"));
  }
}

TEST_F(Layouts, TheRootsScriptMayNameAModulesSources) {
  gradle_root("include 'web'");
  space.write("p/build.gradle", "subprojects { sourceSets { main { java { srcDir 'code' } } } }");
  place("Web", "", "web/code");
  EXPECT_THAT(gate(2), HasSubstr("p/web: this module has sources"));
  place("Web", "web/build/classes/java/main", "web/code");
  expect_web_in("web/code");
}

TEST_F(Layouts, AModuleForOtherPlatformsNeedsNoClasses) {
  gradle_root("include 'web'");
  space.write("p/web/src/commonMain/kotlin/Web.kt", "class Web");
  space.write("p/web/build.gradle.kts", "kotlin { js() }");
  EXPECT_EQ(gate(0), "");
  space.write("p/web/build.gradle.kts", "kotlin { js(); jvm() }");
  EXPECT_THAT(gate(2), HasSubstr("p/web: "));
}

}  // namespace
}  // namespace jescape::gate_test
