// Dispatch, resolution and attributes, on the classes that javac makes of tests/classfile/java.
#include <gmock/gmock.h>

#include "classfile/attributes.h"
#include "classfile/constant_pool.h"
#include "classfile/hierarchy.h"
#include "classfile/names.h"
#include "tests/classfile/builders.h"
#include "tests/harness/workspace.h"

namespace jescape::classfile::testing {
namespace {

using ::testing::Contains, ::testing::ElementsAre;

const std::filesystem::path& classes() {
  static const harness::Workspace work;
  const auto source = [](const std::string& name) {
    return harness::source_path("tests/classfile/java/" + name);
  };
  static const auto folder =
      work.compile_files({source("p/Dispatch.java"), source("p/Members.java"), source("q/Elsewhere.java")});
  return folder;
}

const Method& method_named(const Class& type, llvm::StringRef name) {
  for (const Method& method : type.methods) {
    if (method.name == name) return method;
  }
  throw std::runtime_error("no method " + name.str());
}

class Compiled : public ::testing::Test {
 protected:
  const Class& nested(const std::string& name) const { return program->find("p/Dispatch$" + name); }

  /// "open", "missing", or the classes of the targets.
  std::string targets(World world, const Class& bound, const Method& resolved) const {
    Hierarchy hierarchy(*program, world);
    const Targets& found = hierarchy.targets(bound, resolved);
    EXPECT_EQ(&found, &hierarchy.targets(bound, resolved));
    if (found.open) return found.missing ? "missing" : "open";
    std::string text;
    for (const Method* method : found.methods) {
      const Class& owner = *method->owner;
      text += (text.empty() ? "" : " ") +
              (owner.lambda ? "lambda" : owner.name.substr(owner.name.find_last_of("$/") + 1).str());
    }
    return text;
  }
  std::string targets(World world, const std::string& bound) const {
    return targets(world, nested(bound), method_named(nested(bound), "m"));
  }

  /// Leaves one class file out of the input.
  void reopen_without(const std::string& file) {
    std::filesystem::copy(classes(), work.path("part"), std::filesystem::copy_options::recursive);
    ASSERT_TRUE(std::filesystem::remove(work.path("part/" + file)));
    program = open_program({{work.path("part")}, {}, ""});
  }

  const MemberRef& reference_to(llvm::StringRef name) const {
    const ConstantPool& pool = *program->find("p/Members").pool;
    for (std::uint16_t index = 0; index < pool.size(); ++index) {
      for (const MemberRef* ref : {pool.field_ref(index), pool.method_ref(index)}) {
        if (ref && ref->name == name) return *ref;
      }
    }
    throw std::runtime_error("no reference to " + name.str());
  }

  const DynamicCall* dynamic_call(const char* host, DynamicCall::Kind kind) const {
    const ConstantPool& pool = *program->find(host).pool;
    for (std::uint16_t index = 0; index < pool.size(); ++index) {
      if (const DynamicCall* call = pool.dynamic_call(index); call && call->kind == kind) return call;
    }
    return nullptr;
  }

  harness::Workspace work;
  std::unique_ptr<Program> program = open_program({{classes()}, {}, ""});
};

TEST_F(Compiled, CallsReachWhatTheWorldAllows) {
  struct Case {
    const char *bound, *open_world, *closed_world;
  };
  for (const auto& [bound, open_world, closed_world] : std::initializer_list<Case>{
           {"Extensible", "open", "Extensible FinalOverride"},
           {"FinalOverride", "FinalOverride", "FinalOverride"},
           {"NoConstructor", "BelowNoConstructor NoConstructor", "BelowNoConstructor NoConstructor"},
           {"ProtectedNested", "open", "ProtectedNested"},
           {"PrivateNested", "PrivateNested", "PrivateNested"},
           {"Closed", "ClosedA ClosedB", "ClosedA ClosedB"},
           {"Reopened", "open", "Reopens"},  // javac adds a bridge.
           {"Resealed", "Reseals", "Reseals"},
           {"Internal", "BackHome Internal", "BackHome Internal"},
           {"Exposable", "open", "Exposable Exposes Overrides"},
           {"Step", "lambda StepClass", "lambda StepClass"},
           {"Marker", "Marker", "Marker"},
           {"Implemented", "open", "Implements"},
           {"Extended", "open", "open"},
           {"Inherited", "Extensible", "Extensible"},
           {"Proxied", "open", "open"},
           {"Remote", "open", "open"},
           {"Logged", "Logs", "Logs"},
           {"Note", "open", "open"},
           {"Sealed", "Sealed Special", "Sealed Special"},
           {"Leaky", "open", "Leaks"},
           {"Colour", "Colour 1", "Colour 1"},
           {"Service", "open", "lambda Serves"},
           {"Top", "Right", "Right"},
       }) {
    EXPECT_EQ(targets(World::Open, bound), open_world) << bound;
    EXPECT_EQ(targets(World::Closed, bound), closed_world) << bound;
  }
}

TEST_F(Compiled, ObjectsMethodsAreDispatchedOnInterfacesAndArrays) {
  const Class& object = program->find("java/lang/Object");
  const Method& to_string = method_named(object, "toString");
  EXPECT_EQ(targets(World::Open, nested("Sealed"), to_string), "Plain Special");
  EXPECT_EQ(targets(World::Open, nested("Step"), to_string), "Object");
  EXPECT_EQ(targets(World::Open, nested("Service"), to_string), "open");
  EXPECT_EQ(targets(World::Open, nested("Service"), method_named(object, "getClass")), "Object");
  EXPECT_EQ(targets(World::Open, program->array_of(object), to_string), "Object");
  EXPECT_EQ(targets(World::Open, object, method_named(nested("Step"), "m")), "lambda StepClass");
}

TEST_F(Compiled, TheClosedWorldIncludesTheJdk) {
  const Class& runnable = program->find("java/lang/Runnable");
  Hierarchy hierarchy(*program, World::Closed);
  const auto subtypes = hierarchy.concrete_subtypes(runnable);
  EXPECT_THAT(subtypes, Contains(&program->find("java/lang/Thread")));
  for (const Origin origin : {Origin::Jdk, Origin::Input}) {
    EXPECT_TRUE(
        llvm::any_of(subtypes, [&](const Class* type) { return type->lambda && type->origin == origin; }));
  }
}

TEST_F(Compiled, AClassMissingFromThePackageOpensItsTypes) {
  reopen_without("p/Dispatch$ClosedB.class");
  EXPECT_EQ(targets(World::Open, "Closed"), "missing");
  EXPECT_EQ(targets(World::Open, "Sealed"), "Sealed Special");
}

TEST_F(Compiled, AMissingSuperclassMayLeadBackIntoThePackage) {
  reopen_without("q/Elsewhere$Middle.class");
  EXPECT_EQ(targets(World::Open, "Internal"), "missing");
}

TEST_F(Compiled, SelectionFollowsPackagesAndDefaults) {
  const Method& internal = method_named(nested("Internal"), "m");
  EXPECT_EQ(select_method(program->find("q/Elsewhere$Middle"), internal), &internal);
  EXPECT_EQ(select_method(nested("Diamond"), method_named(nested("Top"), "m"))->owner, &nested("Right"));
  const Method& exposable = method_named(nested("Exposable"), "m");
  const Class& overrides = program->find("q/Elsewhere$Overrides");
  EXPECT_EQ(select_method(overrides, exposable)->owner, &overrides);
  EXPECT_EQ(select_special(overrides, nested("Exposable"), exposable)->owner, &nested("Exposes"));
}

TEST_F(Compiled, ReferencesResolveThroughSupertypes) {
  EXPECT_EQ(qualified_name(*program->resolve_field(reference_to("inherited"))), "p.Members$Base#inherited");
  EXPECT_EQ(qualified_name(*program->resolve_field(reference_to("SHARED"))), "p.Members$Constants#SHARED");
  EXPECT_EQ(qualified_name(*program->resolve_method(reference_to("stream"))), "java.util.Collection#stream");
  EXPECT_EQ(qualified_name(*program->resolve_method(reference_to("clone"))), "java.lang.Object#clone");
  EXPECT_TRUE(program->resolve_method(reference_to("invokeExact"))->is_native());
  EXPECT_EQ(java_name(program->owner_of(reference_to("clone"))), "int[]");
}

TEST_F(Compiled, ALambdaIsAFinalClassOfItsCaptures) {
  EXPECT_NE(dynamic_call("p/Members", DynamicCall::Kind::Concat), nullptr);
  EXPECT_NE(dynamic_call("p/Members$Pair", DynamicCall::Kind::RecordMethod), nullptr);
  const DynamicCall* call = dynamic_call("p/Members", DynamicCall::Kind::Lambda);
  ASSERT_NE(call, nullptr);
  const Class& type = program->lambda_class(*call);
  EXPECT_EQ(&type, &program->lambda_class(*call));
  EXPECT_TRUE(type.is_final());
  EXPECT_EQ(simple_name(type), "IntFunction");
  ASSERT_EQ(type.fields.size(), 2U);
  EXPECT_EQ(type.fields[1].descriptor, "[I");
  EXPECT_EQ(select_method(type, method_named(*type.interfaces[0], "apply")), &type.methods[0]);
  EXPECT_EQ(type.lambda->instantiated_descriptor, "(I)Ljava/lang/String;");
}

TEST_F(Compiled, FinalizersAreInheritedUnlessEmptied) {
  EXPECT_TRUE(program->find("p/Members$Derived").has_finalizer);
  EXPECT_FALSE(program->find("p/Members$Quiet").has_finalizer);
  EXPECT_FALSE(program->find("p/Members").has_finalizer);
}

TEST_F(Compiled, AttributesAreDecoded) {
  const Class& type = program->find("p/Members");
  const Method& lines = method_named(type, "lines");
  EXPECT_EQ(source_path(type), "p/Members.java");
  EXPECT_EQ(line_of({&lines, 1}), 22U);
  EXPECT_EQ(line_of({&lines, 6}), 23U);
  EXPECT_EQ(parameter_name(lines, 2), "label");
  EXPECT_EQ(local_name({&lines, 0}, 4), "");
  EXPECT_EQ(local_name({&lines, 6}, 4), "local");
  EXPECT_THAT(annotations_of(lines), ElementsAre("Ljava/lang/Deprecated;", "Lp/Members$Outer;"));
  EXPECT_EQ(constant_value(*type.declared_field("BIG", "J"))->bits, -(std::int64_t{1} << 40));
  EXPECT_EQ(to_utf8(constant_value(*type.declared_field("TEXT", "Ljava/lang/String;"))->text),
            std::string("größe") + '\0' + "𝒳");
  EXPECT_THAT(nest_members(type), Contains("p/Members$Pair"));
  EXPECT_EQ(nest_host(program->find("p/Members$Pair")), "p/Members");
}

}  // namespace
}  // namespace jescape::classfile::testing
