// The verifier has to object to what is broken.
#include "analysis/verdicts/verifier.h"

#include <gmock/gmock.h>

#include "analysis/environment.h"
#include "tests/harness/workspace.h"

namespace jescape::analysis {
namespace {

using testing::HasSubstr;

class Verifier : public testing::Test {
 protected:
  harness::Workspace workspace;
  std::unique_ptr<classfile::Program> program = llvm::cantFail(classfile::Program::open(
      {.inputs = {workspace.compile({{"A.java", "class A {}"}})}, .classpath = {}, .jdk_home = {}}));
  ir::Functions functions{*program};
  Environment environment{functions, classfile::World::Open};
  const Method* method = environment.types.equals;
};

TEST_F(Verifier, FindsFlowsThatWereNotAppliedUnsetVarsAndMissingPaths) {
  Flow copy{.kind = Flow::Kind::Copy, .target = Var{1}, .source = Var{0}, .objects = nullptr};
  const Body body{.method = method, .parameter_count = 0, .var_count = 2, .flows = copy};
  Solution solution(environment);
  solution.instances.push_back({.body = &body, .first_local = solution.graph.new_vars(2)});
  solution.graph.add(Var{0}, solution.graph.new_node(Node::Kind::Fresh, {&environment.types.object}));
  EXPECT_THAT(llvm::toString(verify_graph(solution)), HasSubstr("a copy holds all of its source"));
  solution.graph.copy(Var{1}, Var{0});
  solution.graph.propagate(100);
  EXPECT_EQ(llvm::toString(verify_graph(solution)), "");
  solution.graph.raise(Var{1}, Node::State::Escaped);
  EXPECT_THAT(llvm::toString(verify_graph(solution)), HasSubstr("an escaped node has a path"));

  EXPECT_THAT(llvm::toString(verify_summary(body)), HasSubstr("each Var that is read is set"));
  Site site;
  site.place = {method, 0};
  site.verdict = Verdict::ArgEscape;
  EXPECT_THAT(llvm::toString(verify_site(site)), HasSubstr("only an escape has a path"));
}

}  // namespace
}  // namespace jescape::analysis
