// Hierarchies that no compiler writes: cyclic, very deep, or with classes missing.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "classfile/hierarchy.h"
#include "support/parallel.h"
#include "tests/classfile/builders.h"
#include "tests/harness/workspace.h"

namespace jescape::classfile::testing {
namespace {

constexpr std::uint16_t interface_flags = access::interface | access::abstract;

std::string numbered(const char* stem, std::size_t number) { return stem + std::to_string(number); }

class Linking : public ::testing::Test {
 protected:
  std::unique_ptr<Program> open(const std::vector<ClassSpec>& specs) const {
    return open_program({{work.write("app.jar", zip(class_files(specs), {.deflated = false}))}, {}, ""});
  }

  harness::Workspace work;
};

TEST_F(Linking, AllOfACycleIsMissingWhicheverIsAskedFirst) {
  // C reaches the cycle's start only through B, which a depth-first search may have finished with.
  const std::vector<ClassSpec> specs = {
      {"A", "B", {"C"}}, {"B", "A"}, {"C", "B"}, {"Below", "A"}, {"Self", "Self"}};
  for (const ClassSpec& first : specs) {
    const auto program = open(specs);
    program->find(first.name);
    for (const char* name : {"A", "B", "C", "Self"})
      EXPECT_TRUE(program->find(name).is_missing()) << first.name << name;
    EXPECT_FALSE(program->find("Below").is_missing());
    EXPECT_TRUE(program->find("Below").incomplete);
  }
}

TEST_F(Linking, FiftyThousandLevelsNeedNoStack) {
  constexpr std::size_t depth = 50000;
  std::vector<ClassSpec> specs = {
      {.name = "C0", .interfaces = {numbered("I", depth)}, .flags = 0, .methods = {"run"}},
      {.name = "I0", .flags = interface_flags}};
  for (std::size_t level = 1; level <= depth; ++level) {
    specs.push_back({.name = numbered("C", level), .super = numbered("C", level - 1), .flags = 0});
    specs.push_back(
        {.name = numbered("I", level), .interfaces = {numbered("I", level - 1)}, .flags = interface_flags});
  }
  specs[specs.size() - 2].methods = {"run"};
  const auto program = open(specs);
  const Class &leaf = program->find(numbered("C", depth)), &root = program->find("C0");
  EXPECT_TRUE(is_subtype(leaf, program->find("C12345")));
  EXPECT_FALSE(is_subtype(program->find("C12345"), leaf));
  EXPECT_TRUE(is_subtype(leaf, program->find("I0")));
  EXPECT_FALSE(is_subtype(leaf, program->find("java/lang/Runnable")));
  EXPECT_EQ(select_method(*leaf.super, root.methods[0]), &root.methods[0]);
  Hierarchy hierarchy(*program, World::Open);
  EXPECT_THAT(hierarchy.targets(root, root.methods[0]).methods,
              ::testing::ElementsAre(&root.methods[0], &leaf.methods[0]));
  EXPECT_EQ(hierarchy.concrete_subtypes(program->find("I0")).size(), depth + 1);
}

TEST_F(Linking, RacingThreadsLinkARandomHierarchyAsItsDefinitionSays) {
  constexpr std::size_t count = 400;
  std::mt19937 random(7);
  std::vector<ClassSpec> specs;
  std::vector<std::set<std::size_t>> ancestors(count);
  for (std::size_t index = 0; index < count; ++index) {
    // Even ones are interfaces.
    ClassSpec& spec = specs.emplace_back(ClassSpec{
        .name = numbered("T", index), .flags = index % 2 == 0 ? interface_flags : std::uint16_t{0}});
    ancestors[index] = {index};
    const auto inherit_from = [&](std::size_t parent) {
      ancestors[index].insert(ancestors[parent].begin(), ancestors[parent].end());
      return numbered("T", parent);
    };
    if (index < 10) continue;
    if (index % 2 == 1) spec.super = inherit_from(index - 2 - 2 * (random() % 3));
    for (unsigned left = random() % 3; left > 0; --left)
      spec.interfaces.push_back(inherit_from(random() % (index / 2) * 2));
  }
  const auto program = open(specs);
  std::vector<const Class*> classes(2 * count);
  parallel_for(classes.size(), [&](std::size_t index) {
    classes[index] = &program->find(specs[count - 1 - index / 2].name);
  });
  const auto type = [&](std::size_t index) -> const Class& { return *classes[2 * (count - 1 - index)]; };
  for (std::size_t below = 0; below < count; ++below) {
    ASSERT_EQ(classes[2 * below], classes[2 * below + 1]);
    for (std::size_t above = 0; above < count; ++above) {
      ASSERT_EQ(is_subtype(type(below), type(above)), ancestors[below].contains(above))
          << below << " " << above;
    }
  }
}

TEST_F(Linking, MissingClassesMakeCastsPossibleAndHideMethods) {
  const auto program = open({{"Orphan", "Gone"}, {.name = "Half", .interfaces = {"GoneToo"}}});
  const Class &orphan = program->find("Orphan"), &half = program->find("Half");
  const Class &thread = program->find("java/lang/Thread"), &runnable = program->find("java/lang/Runnable");
  EXPECT_TRUE(may_be_instance(orphan, thread));
  EXPECT_FALSE(may_be_instance(orphan, program->find("java/lang/String")));
  EXPECT_FALSE(may_be_instance(half, thread));
  EXPECT_TRUE(may_be_instance(half, runnable));
  EXPECT_TRUE(is_subtype(half, program->find("GoneToo")));
  EXPECT_FALSE(may_be_instance(thread, program->find("Gone")));
  EXPECT_TRUE(may_overlap(thread, program->find("Gone")));

  const Method& hash_code = *program->find("java/lang/Object").declared_method("hashCode", "()I");
  EXPECT_EQ(select_method(orphan, hash_code), nullptr);
  EXPECT_EQ(select_method(half, hash_code), &hash_code);
  EXPECT_EQ(select_method(half, runnable.methods[0]), nullptr);
  EXPECT_THAT(program->missing_classes(), ::testing::ElementsAre(orphan.super, half.interfaces[0]));
}

TEST_F(Linking, ArraysAreCovariant) {
  const auto program = open({{"A"}});
  const auto below = [&](const char* type, const char* ancestor) {
    return is_subtype(program->find(type), program->find(ancestor));
  };
  EXPECT_TRUE(below("[[Ljava/lang/String;", "[[Ljava/lang/CharSequence;"));
  EXPECT_TRUE(below("[[I", "[Ljava/io/Serializable;"));
  EXPECT_TRUE(below("[I", "java/lang/Cloneable"));
  EXPECT_FALSE(below("[I", "[Ljava/lang/Object;"));
  EXPECT_FALSE(below("[I", "[J"));
  EXPECT_TRUE(may_overlap(program->find("[LA;"), program->find("[Ljava/lang/Runnable;")));
  EXPECT_FALSE(may_overlap(program->find("[LA;"), program->find("java/lang/Runnable")));
  EXPECT_EQ(&program->array_of(program->array_of(program->find("A"))), program->type_of("[[LA;"));
  EXPECT_TRUE(program->find("[Ljava/lang/String;").is_final());
  EXPECT_FALSE(program->find("[LA;").is_final());
  EXPECT_TRUE(program->find("[L[I;").is_missing());
}

}  // namespace
}  // namespace jescape::classfile::testing
