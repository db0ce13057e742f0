// In which frame an object dies, for stacks that are given by the names of their methods.
#include <gtest/gtest.h>

#include "classfile/attributes.h"
#include "tests/analysis/analysed.h"
#include "tests/harness/workspace.h"

namespace jescape::analysis {
namespace {

/// A frame is at the last call or new array on the line that ends with the name of its method.
const char* const source = R"(import java.util.*;
import java.util.function.*;
public class Frames {
  static Object sink;
  static int[] make() { return new int[1]; } // make

  public interface Maker { Object create(); }
  public static final class Plain implements Maker {
    public Object create() { return new int[1]; } // create
  }
  static void dropsProduct(Maker maker) { maker.create(); } // dropsProduct
  static void keepsProduct(Maker maker) { sink = maker.create(); } // keepsProduct

  static void dropsSupplied(Supplier<int[]> supplier) { supplier.get(); } // dropsSupplied
  static void keepsSupplied(Supplier<int[]> supplier) { sink = supplier.get(); } // keepsSupplied

  public interface Step { Object next(Object last); }
  public static final class Fresh implements Step {
    public Object next(Object last) { return new int[1]; } // next
  }
  static void stepsOnce(Step step) { step.next(null); } // stepsOnce
  static void stepsTwice(Step[] steps) {
    Object last = null;
    for (Step step : steps) last = step.next(last); // stepsTwice
  }

  static final class Task implements Runnable {
    Object held;
    public void run() { held = new int[1]; } // run
  }
  static final Task SHARED = new Task();
  static void runsOwn() { Runnable task = new Task(); task.run(); } // runsOwn
  static void runsEither(boolean own) {
    Runnable task = own ? new Task() : SHARED::run;
    task.run(); // runsEither
  }
})";

class Stacks : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    workspace = std::make_unique<harness::Workspace>();
    analysed = std::make_unique<Analysed>(workspace->compile({{"Frames.java", source}}));
  }
  static void TearDownTestSuite() {
    analysed.reset();
    workspace.reset();
  }

  static StackFrame in(llvm::StringRef name, bool is_called_by_lambda = false) {
    const llvm::StringRef before = llvm::StringRef(source).split("// " + name.str() + "\n").first;
    for (const classfile::Method* method : analysed->methods) {
      if (method->name != name || method->bytecode.empty()) continue;
      for (const ir::Instruction& instruction :
           llvm::reverse(analysed->functions.of(*method)->instructions)) {
        const Place place = {method, instruction.bci};
        if ((instruction.op == ir::Op::Invoke || instruction.op == ir::Op::NewArray) &&
            classfile::line_of(place) == before.count('\n') + 1)
          return {place, is_called_by_lambda};
      }
    }
    throw std::invalid_argument("no frame " + name.str());
  }

  /// The name of the method in which the object is proven to die, or nothing.
  static std::string last_frame_of(const std::vector<StackFrame>& stack) {
    const auto judged = analysed->analysis.judge_stacks(Sighting{stack}, Scrutiny::Close).front();
    return judged && judged->verdict == Verdict::NoEscape ? stack[judged->frame].place.method->name.str()
                                                          : "";
  }

  static inline std::unique_ptr<harness::Workspace> workspace;
  static inline std::unique_ptr<Analysed> analysed;
};

TEST_F(Stacks, TheTargetOfAnOpenInterfaceIsAFact) {
  EXPECT_EQ(last_frame_of({in("create"), in("dropsProduct")}), "dropsProduct");
  EXPECT_EQ(last_frame_of({in("create"), in("keepsProduct")}), "");
}

TEST_F(Stacks, AnObjectIsFollowedThroughTheClassOfALambda) {
  EXPECT_EQ(last_frame_of({in("make", true), in("dropsSupplied")}), "dropsSupplied");
  EXPECT_EQ(last_frame_of({in("make", true), in("keepsSupplied")}), "");
}

TEST_F(Stacks, AnotherTurnOfACallMayHaveAnotherTarget) {
  EXPECT_EQ(last_frame_of({in("next"), in("stepsOnce")}), "stepsOnce");
  EXPECT_EQ(last_frame_of({in("next"), in("stepsTwice")}), "");
}

TEST_F(Stacks, ALambdaThatTheStackLeavesOutMayHoldAnotherReceiver) {
  EXPECT_EQ(last_frame_of({in("run"), in("runsOwn")}), "runsOwn");
  EXPECT_EQ(last_frame_of({in("run"), in("runsEither")}), "");
}

TEST_F(Stacks, FramesThatDoNotCallEachOtherProveNothing) {
  EXPECT_EQ(last_frame_of({in("make"), in("dropsProduct")}), "");
}

}  // namespace
}  // namespace jescape::analysis
