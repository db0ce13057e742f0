// The sizes of objects, against what the JVM allocates for them.
#include "alloc-model/layout.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "classfile/program.h"
#include "tests/alloc-model/results.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

/// Prints the size of each class that is listed in a file and can have objects.
const char* const source = R"(
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Contended;

class Worker extends Thread { int turns; }
class IdleWorker extends Worker {}
class BusyWorker extends IdleWorker { byte state; Object job; }
abstract class Timed extends jdk.jfr.Event { byte kind; }
class Tick extends Timed { int turn; }
class Tock extends Tick {}
class Loader extends ClassLoader { int depth; }
@Contended class Cell { long value; }
class NamedCell extends Cell { Object name; }
class Counters {
  @Contended("in") int a;
  @Contended long b;
  @Contended("in") long c;
  @Contended Object d;
  byte e;
}

public class Sizes {
  static Object last;
  public static void main(String[] args) throws Exception {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (String name : Files.readAllLines(Path.of("names"))) {
      try {
        Class<?> type = Class.forName(name.replace('/', '.'));
        long least = Long.MAX_VALUE;
        for (int turn = 0; turn < 3; turn++) {
          long before = threads.getCurrentThreadAllocatedBytes();
          last = Unsafe.getUnsafe().allocateInstance(type);
          least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        System.out.println(name + " " + least);
      } catch (ReflectiveOperationException | LinkageError none) {
      }
    }
  }
})";

TEST(ObjectSizes, AreThoseOfTheJvmOrLeftOpen) {
  const harness::Workspace folder;
  const std::string exported = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";
  const auto classes =
      folder.compile({{"Sizes.java", source}}, "classes",
                     {exported, "--add-exports=java.base/jdk.internal.vm.annotation=ALL-UNNAMED"});
  const auto program =
      must(classfile::Program::open({.inputs = {classes}, .classpath = {}, .jdk_home = harness::jdk_home()}));
  std::string names = llvm::join(program->input_names(), "\n");
  for (const char* package :
       {"java/lang", "java/lang/invoke", "java/lang/ref", "java/util", "java/util/concurrent",
        "java/util/concurrent/atomic", "jdk/internal/event", "jdk/jfr/events"}) {
    for (const classfile::Class* type : program->classes_in_package(package))
      names += "\n" + type->name.str();
  }
  folder.write("names", names);

  for (const char* flag : {"-Xmx256m", "-XX:-RestrictContended", "-XX:-UseCompressedOops",
                           "-XX:-UseCompressedClassPointers", "-XX:ObjectAlignmentInBytes=32"}) {
    const harness::Outcome real =
        folder.run({harness::jdk_home() / "bin/java", flag, "-Xint", exported, "-cp", "classes", "Sizes"});
    ASSERT_EQ(real.status, 0) << real.err;
    Layout layout(must(LayoutRules::of(program->jdk().feature, must(JvmFlags::parse(flag)))));
    int compared = 0;
    for (const StringRef line : llvm::split(StringRef(real.out).trim(), '\n')) {
      const auto [name, bytes] = line.split(' ');
      const std::optional<std::uint64_t> ours = layout.instance_bytes(program->find(name));
      if (!ours && name.starts_with("java/lang/invoke/")) continue;
      EXPECT_EQ(std::to_string(ours.value_or(0)), bytes.str()) << name.str() << " with " << flag;
      ++compared;
    }
    EXPECT_GT(compared, 1000);
  }
  EXPECT_EQ(Layout(LayoutRules()).instance_bytes(program->find("java/lang/Class")), std::nullopt);
  const JvmFlags narrow = must(JvmFlags::parse("-XX:ContendedPaddingWidth=64"));
  EXPECT_EQ(Layout(must(LayoutRules::of(17, narrow))).instance_bytes(program->find("Worker")), std::nullopt);
}

TEST(ObjectSizes, CompactHeadersNeedAJdkThatHasThem) {
  EXPECT_THAT(error_of(LayoutRules::of(17, must(JvmFlags::parse("-XX:+UseCompactObjectHeaders")))),
              testing::HasSubstr("needs JDK 24"));
}

}  // namespace
}  // namespace jescape::alloc_model
