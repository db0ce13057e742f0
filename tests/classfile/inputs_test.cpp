// The shapes that input comes in, and what is refused.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "classfile/limits.h"
#include "tests/classfile/builders.h"
#include "tests/harness/workspace.h"

namespace jescape::classfile::testing {
namespace {

using ::testing::AllOf, ::testing::ElementsAre, ::testing::HasSubstr, ::testing::IsEmpty;
namespace fs = std::filesystem;

const std::vector<ClassSpec> app = {{"a/Main"}, {"a/Point"}};
const std::vector<ClassSpec> library = {{"dep/Shelf"}};

/// Editions of one class, told apart by the name of their method.
Files edition(const std::string& mark, const std::string& name = "a/Main", const std::string& under = "") {
  return class_files({{.name = name, .methods = {mark}}}, under);
}

std::string edition_in(Program& program, const char* name = "a/Main") {
  const Class& type = program.find(name);
  return type.methods.empty() ? "none" : type.methods.front().name.str();
}

class Inputs : public ::testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& content) const {
    return work.write(name, content);
  }
  std::string folder(const std::string& name, const Files& files) const {
    for (const auto& [path, data] : files) work.write(fs::path(name) / path, data);
    return work.path(name);
  }
  static std::unique_ptr<Program> open(std::vector<std::string> inputs,
                                       std::vector<std::string> classpath = {}) {
    return open_program({std::move(inputs), std::move(classpath), ""});
  }
  std::string refusal(const std::string& content) const {
    return error_of({{write("app.jar", content)}, {}, ""});
  }
  std::string jdk_refusal(const std::string& image) const {
    write("jdk/lib/modules", image);
    return error_of({{write("app.jar", zip(class_files(app)))}, {}, work.path("jdk")});
  }
  static void expect_app(const std::string& input) {
    const auto program = open({input});
    EXPECT_THAT(loaded_input_names(*program), ElementsAre("a/Main", "a/Point"));
    EXPECT_THAT(program->warnings(), IsEmpty());
  }

  harness::Workspace work;
};

TEST_F(Inputs, EveryPackingGivesTheSameClasses) {
  const Files files = class_files(app);
  const std::string script = "#!/bin/sh\nexec java -jar \"$0\"\n";
  const Files resources = {{"__MACOSX/a/._Main.class", "Mac OS X"},
                           {"a/Template.class", std::string(500, 't')}};
  const std::map<std::string, std::string> shapes = {
      {"deflated", zip(files)},
      {"stored", zip(files, {.deflated = false})},
      {"zip64", zip(files, {.zip64 = true})},
      {"comment", zip(files, {.comment = std::string(60000, 'c') + "PK\5\6" + std::string(30, 'c')})},
      {"padded", zip(files) + std::string(100, '\0')},
      {"script-prepended", script + zip(files)},
      {"script-in-offsets", zip(files, {.prefix = script})},
      {"script-prepended-to-zip64", script + zip(files, {.zip64 = true})},
      {"repeated-entries", zip(files + files)},
      {"resources-named-class", zip(resources + files)},
      {"module", zip(files + class_files({{.name = "module-info", .super = ""}}))},
      {"jmod", std::string("JM\1\0", 4) + zip(class_files(app, "classes/") + class_files(library, "conf/"))},
      {"zipped-build-folder", zip(class_files(app, "target/classes/"))},
      {"backslashes", zip({{"a\\Main.class", files[0].second}, {"a\\Point.CLASS", files[1].second}})},
      {"named-like-an-array", zip({{"[I.class", files[0].second}, files[1]})},
      {"finder-copy", zip(files + Files{{"a/Main 2.class", files[0].second}})},
      {"versions-without-the-header", zip(files + class_files(library, "META-INF/versions/9/"))},
      {"aar", zip({{"AndroidManifest.xml", "<manifest/>"}, {"classes.jar", zip(files)}})},
      {"jdk-image", jdk_image(files)},
      {"compressed-jdk-image", jdk_image(files, "zip")},
  };
  for (const auto& [name, content] : shapes) {
    SCOPED_TRACE(name);
    expect_app(write(name, content));
  }
}

TEST_F(Inputs, NamesInAFolderComeFromTheFiles) {
  const Files files = class_files(app);
  const std::string flat =
      folder("flat", {{"x.class", files[0].second}, {"deep/er/y.class", files[1].second}});
  expect_app(flat);
  EXPECT_EQ(open({write("dep.jar", zip(class_files(library)))}, {flat})->find("a/Point").origin,
            Origin::Library);
  EXPECT_THAT(loaded_input_names(*open({flat + "/x.class"})), ElementsAre("a/Main"));
}

TEST_F(Inputs, SupplementaryCharactersAreSpelledDifferentlyInPathAndClass) {
  const std::string name = "a/\xED\xA0\xB5\xED\xB2\xB3";
  const std::string jar = write("dep.jar", zip({{"a/\xF0\x9D\x92\xB3.class", class_file({name})}}));
  EXPECT_FALSE(open({write("app.jar", zip(class_files(app)))}, {jar})->find(name).is_missing());
}

TEST_F(Inputs, LinksAreFollowedAndCyclesEnd) {
  folder("store", class_files(app));
  fs::create_directory(work.path("classes"));
  fs::create_directory_symlink("../store/a", work.path("classes/a"));
  fs::create_directory_symlink("../../classes", work.path("store/a/back"));
  fs::create_directory_symlink("self", work.path("classes/self"));
  expect_app(work.path("classes"));
}

TEST_F(Inputs, AFolderOfArchivesStandsForThem) {
  expect_app(folder("lib", {{"1.jar", zip(class_files({app[0]}))}, {"2.JAR", zip(class_files({app[1]}))}}));
}

TEST_F(Inputs, NestedLibrariesAndLaunchersAreNotInput) {
  const std::string nested = zip(class_files(library));
  const Files war = class_files(app, "WEB-INF/classes/") + Files{{"WEB-INF/lib/dep.jar", nested}};
  const Files boot = class_files(app, "BOOT-INF/classes/") + class_files({{"loader/Launcher"}}) +
                     Files{{"BOOT-INF/lib/dep.jar", nested}};
  for (const std::string& input :
       {write("app.war", zip(war)), folder("exploded", war),
        write("boot.jar", zip(boot, {.deflated = false})),
        write("app.aar", zip({{"classes.jar", zip(class_files(app))}, {"libs/dep.jar", nested}}))}) {
    SCOPED_TRACE(input);
    expect_app(input);
    const auto program = open({input});
    EXPECT_THAT(program->location_of(program->find("dep/Shelf")), HasSubstr("dep.jar: dep/Shelf.class"));
  }
}

TEST_F(Inputs, ManifestsExtendTheClassPathTransitively) {
  write(
      "dist/lib/our shelf.jar",
      zip(manifest("class-path: file:" + work.path("far").string() + "/ ../app.jar") + class_files(library)));
  folder("far", class_files({{"far/Away"}}));
  write("dist/app.jar",
        zip(manifest("Class-Path: absent.jar http://example.org/x.jar lib/our%20sh\r\n elf.jar") +
            class_files(app)));
  fs::create_symlink("dist/app.jar", work.path("link.jar"));
  expect_app(work.path("link.jar"));
  const auto program = open({work.path("link.jar")});
  EXPECT_FALSE(program->find("dep/Shelf").is_missing());
  EXPECT_FALSE(program->find("far/Away").is_missing());
}

TEST_F(Inputs, TheEntryThatTheJvmReadsIsTaken) {
  const auto chosen = [&](const Files& files) { return edition_in(*open({write("app.jar", zip(files))})); };
  const auto ending_in = [](const std::string& ending, Files files) {
    files.front().first.replace(files.front().first.rfind('.'), std::string::npos, ending);
    return files;
  };
  const auto version = [&](const std::string& release) {
    return edition("v" + release, "a/Main", "META-INF/versions/" + release + "/");
  };
  EXPECT_EQ(chosen(ending_in(".class/", edition("slash"))), "slash");
  for (const char* ending : {".class/", ".CLASS"})
    EXPECT_EQ(chosen(edition("plain") + ending_in(ending, edition("odd"))), "plain");
  const Files base = manifest("Multi-Release: true") + edition("base");
  EXPECT_EQ(chosen(base + version("8")), "v8");
  EXPECT_EQ(chosen(base + version("7") + version("011") + ending_in(".class/", version("9"))), "base");
  EXPECT_EQ(chosen(manifest("Created-By: us") + base + version("9")), "v9");
}

TEST_F(Inputs, TheJdkPicksTheRelease) {
  Files files = manifest("Multi-Release: true") + edition("base");
  for (const std::string release : {"11", "999", "9"})
    files = files + edition("v" + release, "a/Main", "META-INF/versions/" + release + "/");
  const std::string jar = write("app.jar", zip(files));
  const auto modern = open({jar});
  EXPECT_EQ(edition_in(*modern), "v11");
  EXPECT_THAT(modern->warnings(), IsEmpty());

  write("jdk8/jre/lib/rt.jar", zip(class_files({{.name = "java/lang/Object", .super = ""}})));
  write("jdk8/jre/lib/jsse.jar", zip(class_files({{"sun/Ssl"}})));
  write("jdk8/jre/lib/ext/zipfs.jar", zip(class_files({{"sun/Zip"}})));
  const auto old = open_program({{jar}, {}, work.path("jdk8")});
  EXPECT_EQ(old->jdk().feature, 8U);
  EXPECT_EQ(edition_in(*old), "base");
  EXPECT_EQ(old->find("sun/Ssl").origin, Origin::Jdk);
  EXPECT_EQ(old->find("sun/Zip").origin, Origin::Jdk);
}

TEST_F(Inputs, ClassPathTakesListsWildcardsAndFiles) {
  const std::string jar = write("app.jar", zip(class_files(app)));
  const std::string first = write("lib/a.JAR", zip(edition("first", "dep/Shelf")));
  const std::string second = write("lib/b b.jar", zip(edition("second", "dep/Shelf")));
  const auto chosen = [&](const std::string& list) { return edition_in(*open({jar}, {list}), "dep/Shelf"); };
  EXPECT_EQ(chosen(first + "::" + second), "first");
  EXPECT_EQ(chosen(second + ":" + first), "second");
  EXPECT_EQ(chosen(work.path("lib/*")), "first");
  EXPECT_EQ(chosen("@" + write("list", "\xEF\xBB\xBF" + second + "\r\n" + first + "\r\n")), "second");
  EXPECT_EQ(chosen("@" + write("list", "# A comment\n\n  \"" + second + "\" :" + first)), "second");
  std::string utf16 = "\xFF\xFE";
  for (const char letter : second + "\r\n") utf16 += little_endian(letter, 2);
  EXPECT_EQ(chosen("@" + write("list", utf16)), "second");
  EXPECT_THAT(error_of({{jar}, {"@absent.txt"}, ""}),
              AllOf(HasSubstr("absent.txt"), HasSubstr("No such file")));
}

TEST_F(Inputs, InputWinsOverJdkAndJdkOverClassPath) {
  const auto program =
      open({write("app.jar", zip(edition("input") + edition("input", "java/util/Stack")))},
           {write("dep.jar", zip(edition("library") + edition("stub", "java/util/Vector")))});
  EXPECT_EQ(edition_in(*program), "input");
  EXPECT_EQ(edition_in(*program, "java/util/Stack"), "input");
  EXPECT_EQ(program->find("java/util/Vector").origin, Origin::Jdk);
}

TEST_F(Inputs, OrderOfInputsDoesNotChooseAmongDuplicates) {
  const std::string one = write("1.jar", zip(edition("one"))), two = folder("2", edition("two"));
  const auto forward = open({one, two}), backward = open({two, one});
  EXPECT_EQ(edition_in(*forward), "one");
  EXPECT_EQ(edition_in(*backward), "one");
  EXPECT_THAT(forward->warnings(),
              ElementsAre(AllOf(HasSubstr("2/a/Main.class is ignored"), HasSubstr("1.jar"))));
  EXPECT_EQ(forward->warnings(), backward->warnings());
  EXPECT_THAT(open({one, one, folder("same", edition("one"))})->warnings(), IsEmpty());
}

TEST_F(Inputs, FaultsInLibrariesOnlyWarn) {
  const std::string cut = write("cut.jar", zip({{"dep/Shelf.class", class_file(library[0]).substr(0, 30)}}));
  const auto program =
      open({write("app.jar", zip(class_files(app)))}, {"never-built", write("bad.jar", "?"), cut});
  EXPECT_TRUE(program->find("dep/Shelf").is_missing());
  EXPECT_THAT(program->warnings(),
              ::testing::UnorderedElementsAre(HasSubstr("never-built"), HasSubstr("bad.jar"),
                                              AllOf(HasSubstr("dep/Shelf.class"), HasSubstr("truncated"))));
}

TEST_F(Inputs, ANewerVersionIsReadWithOneWarning) {
  const auto program = open({write("app.jar", zip(class_files({{.name = "A", .major_version = 120},
                                                               {.name = "B", .major_version = 120}})))});
  EXPECT_THAT(loaded_input_names(*program), ElementsAre("A", "B"));
  EXPECT_THAT(program->warnings(), ElementsAre(HasSubstr("version 120 (Java 76)")));
}

TEST_F(Inputs, WhatIsNoArchiveIsNamedForWhatItIs) {
  const std::string whole = zip(class_files(app));
  const std::string boot =
      zip({{"BOOT-INF/lib/dep.jar", whole}, {"more", std::string(200, 'x')}}, {.deflated = false});
  const std::vector<std::pair<std::string, std::string>> causes = {
      {"", "empty"},
      {"hello", "not a jar"},
      {"\n<!DOCTYPE html>", "HTML"},
      {"version https://git-lfs.github.com/spec/v1", "LFS"},
      {whole.substr(0, whole.size() - 1), "truncated"},
      {boot.substr(0, whole.size() + 150), "truncated"},
      {zip({{"Main.java", "class Main {}"}}), "no class files"},
      {class_file(app[0]).substr(0, 20), "truncated"},
  };
  for (const auto& [content, cause] : causes)
    EXPECT_THAT(refusal(content), AllOf(HasSubstr("app.jar: "), HasSubstr(cause)));
  EXPECT_THAT(error_of({{"absent.jar"}, {}, ""}), HasSubstr("absent.jar: No such file"));
  ASSERT_EQ(mkfifo(work.path("Pipe.class").c_str(), 0600), 0);
  EXPECT_THAT(error_of({{work.path("Pipe.class")}, {}, ""}), HasSubstr("not a regular file"));
  EXPECT_THAT(error_of({{work.path()}, {}, ""}), HasSubstr("Pipe.class: not a regular file"));
}

TEST_F(Inputs, OneDamagedClassIsRefused) {
  const Files good = class_files(app);
  std::string flipped = zip(good + edition("published", "a/Bad"), {.deflated = false});
  flipped.replace(flipped.find("published"), 1, "P");
  EXPECT_THAT(refusal(flipped), AllOf(HasSubstr("app.jar: a/Bad.class: "), HasSubstr("CRC")));
  EXPECT_THAT(refusal(zip(good + class_files({{.name = "a/Bad", .methods = {"m", "m"}}}))),
              HasSubstr("declared twice"));
  EXPECT_THAT(refusal(zip(good + class_files({{"a/Left", "a/Right"}, {"a/Right", "a/Left"}}))),
              HasSubstr("a/Left.class: cyclic"));
  EXPECT_THAT(refusal(zip(good, {.stated_size = 20})), HasSubstr("stated size"));
  const std::string whole = edition("m", "a/Bad").front().second;
  for (std::size_t size = 1; size < whole.size(); size += 2) {
    EXPECT_THAT(refusal(zip(good + Files{{"a/Bad.class", whole.substr(0, size)}})),
                HasSubstr("a/Bad.class: truncated"))
        << size;
  }
}

TEST_F(Inputs, InputPastALimitIsRefused) {
  EXPECT_THAT(refusal(zip(class_files(app), {.stated_size = limits::entry_bytes + 1})),
              HasSubstr("the limit is 64 MiB"));
  const std::vector<ClassSpec> many(limits::unpacked_bytes / limits::entry_bytes + 1, app[0]);
  EXPECT_THAT(refusal(zip(class_files(many), {.stated_size = limits::entry_bytes})),
              HasSubstr("limit of 4096 MiB"));
  std::string nested = zip(class_files(app));
  for (unsigned depth = 0; depth < limits::nesting; ++depth) nested = zip({{"classes.jar", nested}});
  EXPECT_EQ(refusal(nested), "");
  EXPECT_THAT(refusal(zip({{"classes.jar", nested}})), HasSubstr("nested deeper than the limit"));
}

TEST_F(Inputs, AJdkThatCannotBeReadIsRefused) {
  const Files object = class_files({{.name = "java/lang/Object", .super = ""}});
  const std::string image = jdk_image(object);
  EXPECT_EQ(jdk_refusal(image), "");
  EXPECT_EQ(jdk_refusal(jdk_image(object, "zip")), "");
  EXPECT_THAT(jdk_refusal(jdk_image(object, "compact-cp")), HasSubstr("compressed with `compact-cp`"));
  EXPECT_THAT(jdk_refusal(image.substr(0, 40)), HasSubstr("truncated"));
  EXPECT_THAT(jdk_refusal(image.substr(0, image.size() - 1)), HasSubstr("truncated"));
  EXPECT_THAT(jdk_refusal(jdk_image(class_files(app))), HasSubstr("java.lang.Object is not among them"));
  EXPECT_THAT(error_of({{}, {}, work.path("jdk/lib")}), HasSubstr("jdk/lib: not a JDK"));
}

TEST_F(Inputs, EveryClassOfTheRealImageLoads) {
  const auto program = open({harness::jdk_home() / "lib/modules"});
  EXPECT_GT(loaded_input_names(*program).size(), 20000U);
  EXPECT_EQ(program->find("java/sql/Driver").origin, Origin::Input);
  EXPECT_THAT(program->classes_of(Origin::Jdk), IsEmpty());
}

}  // namespace
}  // namespace jescape::classfile::testing
