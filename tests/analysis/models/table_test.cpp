// Checks the table of models against a JDK: the one at JESCAPE_TEST_JDK, or else the default.
#include "analysis/models/table.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include "analysis/environment.h"
#include "analysis/models/compiler.h"
#include "analysis/schedule/scheduler.h"
#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "classfile/names.h"
#include "tests/harness/workspace.h"

namespace jescape::analysis {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr unsigned usual_jdk = 17;

/// The patterns that in some row match nothing on the usual JDK, each with one on which it does.
const std::map<llvm::StringRef, unsigned> other_jdks = {
    {"java/lang/Throwable", 8},
    {"getStackTraceDepth", 8},
    {"getStackTraceElement", 8},
    {"sun/misc/FloatingDecimal", 8},
    {"wait0", 25},
    {"readBytes0", 25},
    {"writeBytes0", 25},
};

std::string tested_jdk() {
  const char* home = std::getenv("JESCAPE_TEST_JDK");
  return home ? home : harness::jdk_home().string();
}

std::string title_of(const ModelRow& row) { return (row.classes + ": " + row.methods).str(); }

class ModelTable : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    workspace = std::make_unique<harness::Workspace>();
    std::vector<fs::path> sources;
    for (const auto& file : fs::directory_iterator(harness::source_path("tests/oracle/models"))) {
      if (file.path().extension() == ".java") sources.push_back(file.path());
    }
    const fs::path classes =
        workspace->compile_files(sources, "classes",
                                 {"@" + harness::source_path("tests/oracle/models/javac.options").string(),
                                  "-sourcepath", harness::source_path("tests/oracle/java")});
    program = llvm::cantFail(
        classfile::Program::open({.inputs = {classes}, .classpath = {}, .jdk_home = tested_jdk()}));
    for (const Class* type : program->classes_of(classfile::Origin::Jdk)) {
      const auto rows = rows_for(*type);
      for (const Method& method : type->methods) {
        if (const ModelRow* row = row_for(rows, method)) methods_of_row[row].push_back(&method);
      }
    }
  }
  static void TearDownTestSuite() {
    methods_of_row.clear();
    program.reset();
    workspace.reset();
  }

  /// Empty if it compiles.
  static std::string fault_in(llvm::ArrayRef<script::Statement> statements, const Method& method) {
    Arena arena;
    Types types(*program, arena);
    return llvm::toString(compile_model(*program, types, arena, method, statements).takeError());
  }

  static inline std::unique_ptr<harness::Workspace> workspace;
  static inline std::unique_ptr<classfile::Program> program;
  static inline std::map<const ModelRow*, std::vector<const Method*>> methods_of_row;
};

TEST(ModelScript, RejectsWhatIsMalformed) {
  EXPECT_EQ(script::parse({"e = a0.[], a1.[] = e", "return a1"}).size(), 3);
  const std::pair<const char*, const char*> faults[] = {
      {"elements = a0.[], a2.[] = element", "read before it is set"},
      {"elements = a0.[], elemnts.[] = elements", "read before it is set"},
      {"sum = a1, smu = apply a2 sum, return sum", "never read"},
      {"a0 = a1, return a0", "only a local variable"},
      {"a0.parts = new java/lang/Object", "only a local variable"},
      {"retrun a0", "no such verb"},
      {"r = cloen a0, return r", "no such verb"},
      {"e = a0.itmes, return e", "no such field"},
      {"escape threads a0", "no such reason"},
      {"escape thread", "wrong number of operands"},
      {"unknown", "wrong number of operands"},
      {"return a0 a1", "wrong number of operands"},
      {"return a0 escape thread a1", "wrong number of operands"},
      {"expose a0", "wrong number of operands"},
      {"trust a0 a1 java/lang/String", "wrong number of operands"},
      {"r = new Object, return r", "expected a type"},
      {"call toString a0", "expected a method"},
      {"clone a0", "needs a variable"},
      {"r = return a0, return r", "has no result"},
      {"a0.[] = _", "only a call"},
      {"return a0, , return a1", "empty statement"},
  };
  for (const auto& [text, rule] : faults) {
    EXPECT_THAT([&] { script::parse({text}); }, ThrowsMessage<std::invalid_argument>(HasSubstr(rule)))
        << text;
  }
}

template <auto text>
concept Compiles = requires { typename std::bool_constant<(script::Script(text()), true)>; };
static_assert(Compiles<[] { return "elements = a0.[], a2.[] = elements"; }>);
static_assert(!Compiles<[] { return "elements = a0.[], a2.[] = element"; }>);

TEST_F(ModelTable, RejectsAScriptThatDoesNotFitItsMethod) {
  const Class& arrays = program->find("java/util/Arrays");
  const Method& copy = *arrays.declared_method("copyOf", "([Ljava/lang/Object;I)[Ljava/lang/Object;");
  const Method& sort = *arrays.declared_method("sort", "([Ljava/lang/Object;Ljava/util/Comparator;)V");
  EXPECT_EQ(fault_in(script::parse({"e = a0.[], apply a1 e e"}), sort), "");
  const std::tuple<const Method*, const char*, const char*> faults[] = {
      {&copy, "", "returns nothing"},
      {&copy, "return a1", "a1 is no object"},
      {&copy, "return a2", "a2 is no object"},
      {&copy, "r = stage, return r", "no stream"},
      {&copy, "r = new java/lang/Objet, return r", "no class"},
      {&copy, "r = some [Ljava/lang/Objet;, return r", "no class"},
      {&copy, "r = a0.java/util/HashMap#tabel, return r", "no field"},
      {&copy, "r = a0.java/util/HashMap#size, return r", "no field"},
      {&sort, "return a0", "the result is no object"},
      {&sort, "expose a0 java/util/Formatable", "no class"},
      {&sort, "call java/lang/Object.hashcode()I a0", "no method"},
      {&sort, "call java/lang/Object.hashCode()I a0 a1", "do not fit"},
      {&sort, "call java/lang/Object.equals(Ljava/lang/Object;)Z a0 _", "do not fit"},
      {&sort, "r = call java/lang/Object.hashCode()I a0, a0.[] = r", "is no object"},
      {&sort, "apply a0", "is a function"},
      {&sort, "apply a1 a0", "too few arguments"},
  };
  for (const auto& [method, text, fault] : faults)
    EXPECT_THAT(fault_in(script::parse({text}), *method), HasSubstr(fault)) << text;
}

TEST_F(ModelTable, EachRowCompilesForEachMethodThatItMatches) {
  Arena arena;
  Types types(*program, arena);
  for (const auto& [row, methods] : methods_of_row) {
    const auto statements = row->script.statements();
    for (const Method* method : methods) {
      EXPECT_EQ(llvm::toString(compile_model(*program, types, arena, *method, statements).takeError()), "")
          << title_of(*row) << " for " << classfile::qualified_name(*method) << method->descriptor.str();
      if (row->needs_false >= 0) {
        EXPECT_EQ(classfile::parameter_types(method->descriptor)[row->needs_false - !method->is_static()],
                  "Z");
      }
    }
  }
}

TEST_F(ModelTable, EachPatternMatchesAMethodThatNoEarlierRowTakes) {
  for (const ModelRow* row : model_table()) {
    const auto check = [&](llvm::StringRef patterns, auto is_named) {
      for (const llvm::StringRef pattern : llvm::split(patterns, ' ')) {
        const auto other = other_jdks.find(pattern);
        if (program->jdk().feature != (other == other_jdks.end() ? usual_jdk : other->second)) continue;
        EXPECT_TRUE(llvm::any_of(methods_of_row[row],
                                 [&](const Method* method) { return is_named(pattern, *method); }))
            << pattern.str() << " in " << title_of(*row);
      }
    };
    check(row->classes,
          [](llvm::StringRef pattern, const Method& method) { return names_class(pattern, *method.owner); });
    check(row->methods, names_method);
  }
}

/// A case counts for a row if it is named after one of the row's methods, and its verdicts use that model.
TEST_F(ModelTable, EachRowHasACaseOnTheJvm) {
  if (program->jdk().feature < usual_jdk) GTEST_SKIP() << "the cases need JDK " << usual_jdk;
  ir::Functions functions(*program);
  std::set<const ModelRow*> tried;
  for (const Class* type : llvm::cantFail(program->load_inputs(program->input_names()))) {
    for (const Method& a_case : type->methods) {
      if (!llvm::is_contained(classfile::annotations_of(a_case), "Loracle/models/Case;")) continue;
      Environment environment(functions, classfile::World::Open);
      SummaryTable summaries;
      solve_all(
          environment, summaries, 1, [&](std::size_t) { return Question{&a_case}; },
          [](std::size_t, const Solution&) {});
      const auto is_tried = [&](const Method* method) {
        return a_case.name.starts_with(method->name.trim("<>")) && environment.models.was_asked_for(*method);
      };
      for (const auto& [row, methods] : methods_of_row) {
        if (llvm::any_of(methods, is_tried)) tried.insert(row);
      }
    }
  }
  for (const auto& [row, methods] : methods_of_row)
    EXPECT_TRUE(methods.empty() || tried.contains(row))
        << "tests/oracle/models/ has no case for " << title_of(*row);
}

}  // namespace
}  // namespace jescape::analysis
