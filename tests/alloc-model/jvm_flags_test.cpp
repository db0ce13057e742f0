// Pasted JVM flags, against what the real launcher and HotSpot make of them.
#include "alloc-model/jvm_flags.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

#include "alloc-model/heap/config.h"
#include "alloc-model/jvm_words.h"
#include "tests/alloc-model/results.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class PastedFlags : public testing::Test {
 protected:
  llvm::Expected<JvmFlags> parse(StringRef text) const {
    return JvmFlags::parse(text, folder_.path().string());
  }
  std::string meaning_of(StringRef text) const { return must(parse(text)).command_line(); }

  /// Each flag of a JVM that was started with these words.
  std::map<std::string, std::string> real_flags(StringRef options) const {
    Words command = {harness::jdk_home() / "bin/java", "-XX:+PrintFlagsFinal"};
    for (StringRef word : llvm::split(options, ' ')) command.push_back(word.str());
    command.emplace_back("-version");
    const harness::Outcome outcome = folder_.run(command);
    EXPECT_EQ(outcome.status, 0) << options.str() << outcome.err;
    std::map<std::string, std::string> values;
    for (StringRef line : llvm::split(outcome.out, '\n')) {
      llvm::SmallVector<StringRef> cells;
      llvm::SplitString(line, cells);
      if (cells.size() > 3 && cells[2] == "=") values[cells[1].str()] = cells[3];
    }
    return values;
  }

  /// The options must leave nothing to the memory of this machine.
  void expect_real_heap(StringRef options) const {
    SCOPED_TRACE(options.str());
    const std::string text = "-XX:+AlwaysActAsServerClassMachine " + options.str();
    std::map<std::string, std::string> real = real_flags(text);
    const HeapConfig model = must(configure_heap(must(parse(text)), {4 * gib, 2, 17}));
    EXPECT_EQ(real["Use" + name_of(model.collector).str() + "GC"], "true");
    EXPECT_EQ(std::to_string(model.max_heap), real["MaxHeapSize"]);
    EXPECT_EQ(std::to_string(model.initial_heap), real["InitialHeapSize"]);
    EXPECT_EQ(llvm::toStringRef(model.compresses_references), real["UseCompressedOops"]);
  }

  harness::Workspace folder_;
};

TEST_F(PastedFlags, EachWayToWriteThemMeansTheSame) {
  for (const char* text : {
           "java -Xmx1g \\\n-Xmx2g \"-Dtext=a -Xmx9g\"\r\n -XX:+UseSerialGC -cp a.jar Main",
           "java -Xmx2g -XX:+UseSerialGC -jar app.jar -Xmx8g @absent -XX:+UseSerialGc",
           "java -jar -Xmx2g -XX:+UseSerialGC my-app.jar -Xmx8g",
           "-Xmx2g -cp lib --add-opens java.base/java.lang=ALL-UNNAMED -XX:+UseSerialGC a.b.Main -Xmx8g",
           "java -Xmx2g -p mods -XX:+UseSerialGC -m app/a.Main -Xmx8g",
           "java -Xmx2g -XX:+UseSerialGC --module=app/a.Main -Xmx8g",
           "java -Xmx2g --source 17 -XX:+UseSerialGC my-dir/Tool.java -Xmx8g",
           "\xEF\xBB\xBF# -Xmx8g\r\n-Xmx2g # it's not -Xmx9g\r\n-Dcolour=#fff -XX:+UseSerialGC\r\n#-Xint",
           "REM -Xint\r\nset JAVA_OPTS=-Xmx2g\r\njava.exe %JAVA_OPTS% ^\r\n -XX:+UseSerialGC Main -Xmx8g",
           R"(-Dlogs=C:\logs\ -Xmx2g "-Dhome=C:\Program Files\" -Droot="D:\" -XX:+UseSerialGC)",
           R"("C:\Program Files\Java\bin\java.exe" -Xmx2g -XX:+UseSerialGC -cp C:\lib\ Main -Xmx8g)",
           R"(java -Dname=My\ App -Dquote="a \" -Xint" -Xmx2g -XX:+UseSerialGC)",
           "java -cp a.jar:\\\nb.jar -Xmx2g\\\r\n-XX:+UseSerialGC",
           "app 4711 1 0 10:00 ? 00:00:10 /usr/bin/java -Duser=O'Brien -Xmx2g -XX:+UseSerialGC -jar a.jar",
           "4711 Main -Xmx2g -XX:+UseSerialGC",
           "sudo -u app docker run -m 4g image java -mx2g -J-XX:+UseSerialGC",
           "export O=-Xint; O=-Xmx1g\nO=\"$O -XX:+UseSerialGC\"\nexec java ${O} -Xmx2g Main",
           "_JAVA_OPTIONS=-Xmx2g JAVA_TOOL_OPTIONS='-Xmx1g -XX:-UseSerialGC' java -Xmx3g -XX:+UseSerialGC",
           "Environment=\"JAVA_OPTS=-Xmx2g -XX:+UseSerialGC\"",
           "org.gradle.jvmargs=-Xmx2g -XX:+UseSerialGC",
           "'-Xmx2g -XX:+UseSerialGC'",
           "sh -c 'java -Xmx2g -XX:+UseSerialGC -jar a.jar -Xmx8g'",
           "-Xmx2g\xC2\xA0-XX:+UseSerialGC -XX:OnError=\"run -Xmx8g\" -XX:#+UseG1GC -Xss512k",
       }) {
    EXPECT_EQ(meaning_of(text), "java -XX:MaxHeapSize=2g -XX:+UseSerialGC") << text;
  }
}

TEST_F(PastedFlags, WhatSeemsToCountAndDoesNotIsPointedOut) {
  EXPECT_THAT(must(parse("java -jar app.jar -v -Xmx8g")).warnings,
              ElementsAre(HasSubstr("`-Xmx8g` follows `app.jar`")));
  EXPECT_THAT(must(parse("java $OPTS -Xmx1g")).warnings, ElementsAre(HasSubstr("`$OPTS` is not set")));
  EXPECT_THAT(must(parse("OPTS=\"$OPTS -Xmx1g\"; java $OPTS -jar app.jar -v")).warnings, IsEmpty());
}

TEST_F(PastedFlags, SlipsAreRefused) {
  for (const char* word : {"-Xmx1.5g",
                           "-Xmx",
                           "-Xmn2gb",
                           "-Xms99999999999t",
                           "-XX:UseG1GC",
                           "-XX:UseG1GC=true",
                           "-XX:+MaxHeapSize",
                           "-XX:+UseSerialGc",
                           "-XX:+UseG1",
                           "-XX:+SerialGC",
                           "-XX:+UseParalelGC",
                           "-XX:MaxRamPercentage=50",
                           "-XX:MaxRAMPercent=50",
                           "-XX:-UseCompressedOop",
                           "-XX:+UseG1GC,",
                           "-xmx2g",
                           "-XMX2g",
                           "Xmx2g",
                           "--Xmx2g",
                           "\xE2\x80\x93Xmx2g",
                           "-Xxm2g",
                           "-XX+UseG1GC",
                           "-X:+UseG1GC",
                           "-xx:+UseG1GC",
                           "-XXNewRatio=3",
                           "14-:-XX:+UseG1GC"}) {
    EXPECT_THAT(error_of(parse(std::string("java -Xms1g ") + word)), HasSubstr(word));
  }
  EXPECT_THAT(error_of(parse("-XX:+UseSerialGc")), HasSubstr("did you mean `UseSerialGC`"));
  EXPECT_THAT(error_of(parse("-XX:NewRatio=big")), HasSubstr("NewRatio needs"));
  EXPECT_THAT(error_of(parse("-XX:MaxRAMPercentage=50%")), HasSubstr("`50%`"));
  EXPECT_FALSE(must(parse("-XX:+UseG1Gc -XX:+IgnoreUnrecognizedVMOptions")).has("UseG1GC"));
  EXPECT_THAT(error_of(parse("512m")), HasSubstr("no JVM flag"));
}

TEST_F(PastedFlags, NoRealFlagIsTakenForASlip) {
  const auto real = real_flags("-XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions");
  ASSERT_GT(real.size(), 500U);
  for (const auto& [name, value] : real) {
    const bool is_switch = value == "true" || value == "false";
    if (name == "CompilationMode" || name == "Flags" || name == "VMOptionsFile") continue;
    EXPECT_EQ(error_of(parse(is_switch ? "-XX:+" + name : "-XX:" + name + "=1")), "no error");
  }
  EXPECT_EQ(meaning_of("-XX:MaxPermSize=1g -XX:+UseParNewGC -XX:ZTenuringThreshold=2 -XXaltjvm=x -Xlog:gc"),
            "java");
}

TEST_F(PastedFlags, FilesOfOptionsAreReadAsTheJvmReadsThem) {
  folder_.write("plain", "# -Xmx8g\r\n-Xms64m\r\n'-Xmx300m' -Dpath=C:\\x\\ -XX:+UseSerialGC#dropped\r\n");
  folder_.write("quoted",
                "-Xms32m \"-Dtext=a # -Xmx8g \\\" \" \"-Xm\\\n    x200m\" \"-Dopen=x\n-XX:+UseSerialGC");
  folder_.write("options", "-Dcolour=a#b -Xms48m\n\"-Dtext=a -Xmx8g\" -Xmx100m");
  folder_.write("flags", "# +UseG1GC\n+UseParallelGC\nInitialHeapSize=16m MaxHeapSize=80m\n");
  for (const char* options :
       {"@plain", "-Xmx1g @quoted", "@plain -Xmx120m", "-Xmx1g -XX:VMOptionsFile=options",
        "-XX:VMOptionsFile=options -Xmx1g", "-XX:Flags=flags", "-Xmx1g -XX:Flags=flags"}) {
    expect_real_heap(options);
  }
  folder_.write("marked", "\xEF\xBB\xBF-Xmx2g -jar app.jar");
  EXPECT_EQ(meaning_of("java @marked -Xmx8g"), "java -XX:MaxHeapSize=2g");
}

TEST_F(PastedFlags, AFaultInAFileNamesIt) {
  folder_.write("slip", "-XX:+UseSerialGc");
  folder_.write("nested", "@nested");
  folder_.write("loop", "-XX:VMOptionsFile=loop");
  folder_.write("wide", std::string("\xFF\xFE-\0X\0", 6));
  for (auto [text, fault] : {std::pair("@absent", "`@absent`: cannot read"),
                             {"-XX:Flags=absent", "`-XX:Flags=absent`: cannot read"},
                             {"@slip", "slip: `-XX:+UseSerialGc`"},
                             {"@nested", "nested: `@nested`"},
                             {"-XX:VMOptionsFile=loop", "cannot name another"},
                             {"@wide", "wide: it is not text in UTF-8"}}) {
    EXPECT_THAT(error_of(parse(text)), HasSubstr(fault));
  }
}

TEST_F(PastedFlags, TheHeapAndItsReferencesAreHotSpots) {
  for (const char* options :
       {"-XX:MaxRAM=1g", "-XX:MaxRAM=200m -XX:MinRAMFraction=4", "-XX:MaxRAM=1g -XX:MaxRAMFraction=2",
        "-XX:MaxRAM=1g -XX:MaxRAMPercentage=62.5 -XX:MaxRAMFraction=2 -XX:InitialRAMFraction=8",
        "-XX:MaxRAM=8g -XX:ErgoHeapSizeLimit=300m -XX:ActiveProcessorCount=-1",
        "-XX:MaxRAM=1g -XX:MinHeapSize=400m", "-XX:+AggressiveHeap -Xms64m -Xmx128m",
        "-XX:+NeverActAsServerClassMachine -Xms8m -Xmx64m", "-Xms16m -Xmx32736m", "-Xms16m -Xmx32737m",
        "-Xms16m -Xmx32766m -XX:+UseSerialGC", "-Xms16m -Xmx32767m -XX:+UseSerialGC",
        "-Xms32m -Xmx40g -XX:ObjectAlignmentInBytes=16", "-Xms16m -XX:MaxRAM=119g", "-Xms16m -XX:MaxRAM=120g",
        "-Xms16m -XX:MaxRAM=200g -XX:+UseCompressedOops"}) {
    expect_real_heap(options);
  }
}

TEST_F(PastedFlags, TheLimitOfCompressedReferencesFollowsTheRelease) {
  auto compresses = [&](unsigned jdk, StringRef text) {
    return compresses_references(must(parse(text)), jdk);
  };
  EXPECT_TRUE(compresses(21, "-Xmx32256m"));
  EXPECT_FALSE(compresses(21, "-Xmx32257m"));
  EXPECT_TRUE(compresses(25, "-Xmx32736m"));
  EXPECT_FALSE(compresses(25, "-Xmx32300m -XX:G1HeapRegionSize=4m"));
  EXPECT_TRUE(compresses(11, "-XX:MaxRAM=200g"));
  EXPECT_FALSE(compresses(17, "-Xms32g"));
  EXPECT_FALSE(
      must(configure_heap(must(parse("-XX:MaxRAMPercentage=50")), {256 * gib, 8, 17})).compresses_references);
}

TEST_F(PastedFlags, SomeKeepC2FromRunning) {
  for (const char* text : {"-Xint", "-XX:TieredStopAtLevel=1", "-XX:CompilationMode=quick-only",
                           "-XX:+NeverActAsServerClassMachine"}) {
    EXPECT_FALSE(must(parse(text)).runs_c2(17)) << text;
  }
  for (const char* text : {"", "-Xint -Xmixed", "-XX:-TieredCompilation -XX:TieredStopAtLevel=1"})
    EXPECT_TRUE(must(parse(text)).runs_c2(17)) << text;
}

TEST_F(PastedFlags, AnyTextGivesAnErrorOrALineThatMeansTheSame) {
  const Words pieces = {" ",  " ",  "\n", "\\",   "\"",  "'",    "#",       "=",    "A",
                        "$A", "C:", ";",  "java", "-cp", "-jar", " -Xmx2g", "-XX:", " -XX:CompilationMode="};
  std::mt19937 random(3);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int left = round % 12; left > 0; --left) text += pieces[random() % pieces.size()];
    const std::optional<JvmFlags> flags = llvm::expectedToOptional(parse(text));
    if (!flags) continue;
    ++accepted;
    ASSERT_EQ(meaning_of(flags->command_line()), flags->command_line()) << text;
  }
  EXPECT_GT(accepted, 500);
  std::string doubling = "A=-Xint";
  for (int line = 0; line < 60; ++line) doubling += "\nA=\"$A $A\"";
  EXPECT_THAT(error_of(parse(doubling)), HasSubstr("too many words"));
}

}  // namespace
}  // namespace jescape::alloc_model
