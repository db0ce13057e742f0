#include <gmock/gmock.h>

#include <deque>
#include <random>

#include "classfile/opcodes.h"
#include "ir/functions.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "support/parallel.h"
#include "tests/harness/workspace.h"

namespace jescape::ir {
namespace {

using namespace classfile::opcode;
using classfile::Method;
using testing::ElementsAre;
using testing::HasSubstr;
using Code = std::vector<std::uint8_t>;

constexpr const char* source = R"(
import java.util.function.*;
class Sample {
  static int sum(int n) { int sum = 0, unused = 0; for (int i = 0; i < n; i++) { sum += i; unused = i; } return sum; }
  static int nested(int n) { int k = 0; for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) k++; return k; }
  static int guarded(int[] a) { int at = 1; try { at = a[0]; at = a[at]; } catch (RuntimeException e) { return at; } return 0; }
  static void locked(Object lock) { synchronized (lock) { lock.notify(); } }
  static int checked(int n) { if (n < 0) throw new Error(); return n; }
  static int recovers(int n) { try { if (n < 0) throw new Error(); } catch (Error e) { n = 0; } return n; }
  static void serves(int[] state) { while (true) if (state[0]++ < 0) throw new Error(); }
  static Function<Integer, Long> boxing(long base) { return n -> base + n; }
  static Function<Integer, Object> unboxing() { return Sample::widened; }
  static Supplier<Object> constructs() { return Sample::new; }
  static double widened(long n) { return n; }
  static int shell(int n) { return n; }
})";

class Ir : public testing::Test {
 protected:
  static classfile::Program& program() {
    static const harness::Workspace workspace;
    static const auto opened = llvm::cantFail(
        classfile::Program::open({{workspace.compile({{"Sample.java", source}})}, {}, harness::jdk_home()}));
    return *opened;
  }

  static const Method& method(llvm::StringRef name) {
    return *std::ranges::find(program().find("Sample").methods, name, &Method::name);
  }

  const Function& verified(const Method& method) {
    if (llvm::Error error = functions_.check(method))
      throw std::runtime_error(llvm::toString(std::move(error)));
    EXPECT_EQ(llvm::toString(verify(*functions_.of(method))), "");
    return *functions_.of(method);
  }

  /// A static method from int to int with that code.
  const Method& assemble(Code code, Code exception_table = {}) {
    Method& made = methods_.emplace_back(method("shell"));
    made.id = max_dense_id - methods_.size();
    made.bytecode = bytes_.emplace_back(std::move(code));
    made.exception_table = bytes_.emplace_back(std::move(exception_table));
    made.max_stack = 8;
    made.max_locals = 20000;
    return made;
  }

  std::string fault(Code code, Code exception_table = {}) {
    return llvm::toString(functions_.check(assemble(std::move(code), std::move(exception_table))));
  }

  static std::string text(const Function& function) {
    std::string printed;
    llvm::raw_string_ostream out(printed);
    print(function, out);
    return printed;
  }

  static std::size_t count(const Function& function, Op op) {
    return std::ranges::count(function.instructions, op, &Instruction::op);
  }

  static const Block& block_of(const Function& function, Op op) {
    return function.blocks[std::ranges::find(function.instructions, op, &Instruction::op)->block];
  }

  std::vector<Op> lambda_body(llvm::StringRef maker) {
    const auto* call =
        std::ranges::find(verified(method(maker)).instructions, Op::InvokeDynamic, &Instruction::op)->dynamic;
    std::vector<Op> ops;
    for (const Instruction& at : verified(program().lambda_class(*call).methods.front()).instructions)
      if (at.op != Op::Parameter) ops.push_back(at.op);
    return ops;
  }

  Functions functions_{program()};
  std::deque<Method> methods_;
  std::deque<Code> bytes_;
};

TEST_F(Ir, PlacesPhisOnlyForLiveLocalsThatChange) {
  EXPECT_EQ(text(verified(method("sum"))), R"(Sample#sum(I)I
b0:
      0  int v0 = parameter 0
      0  int v1 = number 0
      4  int v2 = number 0
      5  goto -> b1
b1: from b0, b2 [loop header, depth 1]
      6  int v4 = phi v1, v7
      6  int v5 = phi v2, v9
      8  ifge v5, v0 -> b3, b2
b2: from b1 [depth 1]
     13  int v7 = add v4, v5
     17  int v8 = number 1
     17  int v9 = add v5, v8
     20  goto -> b1
b3: from b1
     24  return v4
)");
}

TEST_F(Ir, CountsNestedLoopsButNotHandlersThatCoverThemselves) {
  EXPECT_EQ(std::ranges::max(verified(method("nested")).blocks, {}, &Block::loop_depth).loop_depth, 2);
  EXPECT_EQ(std::ranges::max(verified(method("locked")).blocks, {}, &Block::loop_depth).loop_depth, 0);
}

TEST_F(Ir, HandlerSeesEachValueThatALocalHadInTheTry) {
  const Function& function = verified(method("guarded"));
  const Instruction& phi = function[block_of(function, Op::Caught).begin];
  ASSERT_EQ(phi.op, Op::Phi);
  std::vector<Op> inputs;
  for (const ValueId input : function.operands(phi)) inputs.push_back(function[input].op);
  EXPECT_THAT(inputs, ElementsAre(Op::Number, Op::ArrayLoad));
}

TEST_F(Ir, MarksBlocksThatOnlyLeadToAThrow) {
  EXPECT_TRUE(block_of(verified(method("checked")), Op::New).ends_in_throw);
  EXPECT_FALSE(block_of(verified(method("checked")), Op::If).ends_in_throw);
  EXPECT_FALSE(block_of(verified(method("recovers")), Op::New).ends_in_throw);
  EXPECT_FALSE(block_of(verified(method("serves")), Op::If).ends_in_throw);
}

TEST_F(Ir, WritesTheBodiesOfLambdas) {
  using enum Op;
  EXPECT_THAT(lambda_body("boxing"), ElementsAre(GetField, CheckCast, Invoke, Return));
  EXPECT_THAT(lambda_body("unboxing"), ElementsAre(CheckCast, Invoke, Arithmetic, Invoke, Invoke, Return));
  EXPECT_THAT(lambda_body("constructs"), ElementsAre(New, Invoke, Return));
}

TEST_F(Ir, ListsStoresOfReferences) {
  const std::vector<LocalStore> stores = functions_.local_stores(method("guarded"));
  ASSERT_EQ(stores.size(), 1U);
  EXPECT_EQ(verified(method("guarded"))[stores.front().value].op, Op::Caught);
}

TEST_F(Ir, SubroutineKeepsApartTheTypesOfASlot) {
  // Slot 1 is an int at one `jsr` and a reference at the other.
  const Function& function = verified(assemble(
      {iload_0,     ifeq,     0,   10, iconst_5, istore_1, jsr,         0,       13,       iload_1, ireturn,
       aconst_null, astore_1, jsr, 0,  6,        aload_1,  arraylength, ireturn, astore_2, ret,     2}));
  EXPECT_EQ(count(function, Op::Phi), 2U);
  EXPECT_EQ(count(function, Op::Return), 2U);
}

TEST_F(Ir, SubroutinesThatShareASlotMakeNoLoop) {
  const Function& function =
      verified(assemble({jsr, 0, 8, jsr, 0, 8, iload_0, ireturn, astore_1, ret, 1, astore_1, ret, 1}));
  EXPECT_TRUE(std::ranges::none_of(function.blocks, &Block::is_loop_header));
}

TEST_F(Ir, ReadsWideInstructions) {
  EXPECT_THAT(text(verified(assemble({iload_0, wide, istore, 1, 0, wide, iinc,  1, 0, 0xfc,   0x18,
                                      goto_w,  0,    0,      0, 5, wide, iload, 1, 0, ireturn}))),
              HasSubstr("number -1000"));
}

TEST_F(Ir, FindsAnIrreducibleLoop) {
  const Function& function = verified(
      assemble({iload_0, ifeq, 0, 6, iinc, 0, 1, iinc, 0, 2, iload_0, ifne, 0xff, 0xf9, iload_0, ireturn}));
  EXPECT_EQ(std::ranges::count(function.blocks, 1, &Block::loop_depth), 2);
}

TEST_F(Ir, SeparatesAHandlerThatIsAlsoJumpedTo) {
  const Function& function =
      verified(assemble({aconst_null, goto_, 0, 3, pop, iload_0, ireturn}, {0, 0, 0, 4, 0, 4, 0, 0}));
  EXPECT_EQ(block_of(function, Op::Return).predecessors.size(), 2U);
  EXPECT_EQ(block_of(function, Op::Caught).predecessors.size(), 1U);
}

TEST_F(Ir, KeepsAllocationsInDeadCode) {
  const Function& function = verified(assemble({iload_0, ireturn, iconst_1, newarray, 10, areturn}));
  ASSERT_EQ(function.unreachable_allocations.size(), 1U);
  EXPECT_EQ(function.unreachable_allocations.front().class_operand->name, "[I");
}

TEST_F(Ir, NamesTheCauseOfMalformedCode) {
  EXPECT_THAT(fault({iload_0}),
              HasSubstr("Sample.class: malformed code in shell(I)I: at offset 1, execution runs off"));
  EXPECT_THAT(fault({0xf0}), HasSubstr("unknown or cut short"));
  EXPECT_THAT(fault({goto_, 0, 9}), HasSubstr("leaves the code"));
  EXPECT_THAT(fault({goto_, 0, 1}), HasSubstr("into an instruction"));
  EXPECT_THAT(fault({aconst_null, ireturn}), HasSubstr("does not hold"));
  EXPECT_THAT(fault({aconst_null, areturn}), HasSubstr("does not fit the descriptor"));
  EXPECT_THAT(fault({iload_1, ireturn}), HasSubstr("before it is set"));
  EXPECT_THAT(fault({iconst_0, goto_, 0xff, 0xff}), HasSubstr("different operand stacks"));
  EXPECT_THAT(fault({getstatic, 0xff, 0xff, ireturn}), HasSubstr("names no field"));
  EXPECT_THAT(fault({ret, 0}), HasSubstr("no subroutine"));
  EXPECT_THAT(fault({iload_0, ireturn}, {0, 0, 0, 9, 0, 0, 0, 0}), HasSubstr("handler lies outside"));
}

TEST_F(Ir, TranslatesTheLargestMethod) {
  // 5,000 times: `if (n != 0) n++;`, and a store to a local of its own.
  Code code;
  for (unsigned slot = 1; slot <= 5000; ++slot) {
    code.insert(code.end(), {iload_0, ifeq, 0, 6, iinc, 0, 1, iload_0, wide, istore,
                             static_cast<std::uint8_t>(slot >> 8), static_cast<std::uint8_t>(slot)});
  }
  code.insert(code.end(), {iload_0, ireturn});
  EXPECT_EQ(count(verified(assemble(code)), Op::Phi), 5000U);
}

TEST_F(Ir, MutatedCodeIsRefusedOrWellFormed) {
  std::mt19937 random(1);
  std::size_t accepted = 0;
  for (unsigned round = 0; round < 20000; ++round) {
    const auto& originals = program().find("java/util/TreeMap").methods;
    Method& mutant = methods_.emplace_back(originals[random() % originals.size()]);
    mutant.id = max_dense_id - methods_.size();
    Code& code = bytes_.emplace_back(mutant.bytecode.begin(), mutant.bytecode.end());
    code[random() % code.size()] = random();
    mutant.bytecode = code;
    const Function* function = functions_.of(mutant);
    accepted += function != nullptr;
    ASSERT_EQ(llvm::toString(function ? verify(*function) : functions_.check(mutant)).empty(),
              function != nullptr)
        << round;
  }
  EXPECT_GT(accepted, 500U);
}

TEST_F(Ir, VerifierRejectsAUseBeforeItsDefinition) {
  Function broken = verified(method("sum"));
  std::vector<ValueId> operands(broken.operand_pool.begin(), broken.operand_pool.end());
  operands[broken.instructions.back().first_operand] = ValueId{7};
  broken.operand_pool = operands;
  EXPECT_THAT(llvm::toString(verify(broken)), HasSubstr("does not dominate"));
}

TEST_F(Ir, EveryMethodOfJavaBaseIsWellFormed) {
  const auto base = llvm::cantFail(
      classfile::Program::open({{harness::jdk_home() / "jmods/java.base.jmod"}, {}, harness::jdk_home()}));
  const auto classes = llvm::cantFail(base->load_inputs(base->input_names()));
  Functions functions(*base);
  std::atomic<std::size_t> checked = 0;
  const auto check = [&](const Method& each) {
    EXPECT_EQ(llvm::toString(functions.check(each)), "");
    const Function* function = functions.of(each);
    if (function) {
      EXPECT_EQ(llvm::toString(verify(*function)), "") << text(*function);
    }
    checked += function != nullptr;
    return function ? function->instructions : IdArrayRef<ValueId, Instruction>();
  };
  parallel_for(classes.size(), [&](std::size_t index) {
    for (const Method& each : classes[index]->methods)
      for (const Instruction& at : check(each))
        if (at.op == Op::InvokeDynamic && at.dynamic->kind == classfile::DynamicCall::Kind::Lambda)
          std::ranges::for_each(base->lambda_class(*at.dynamic).methods, check);
  });
  EXPECT_GT(checked, 45000U);
}

}  // namespace
}  // namespace jescape::ir
