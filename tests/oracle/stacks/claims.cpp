// Reads the stacks that agent.cpp lists, and prints in which frame `heap` would say that each object dies.
//
// Usage: stack-claims STACKS open|closed INPUT...
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>

#include "alloc-model/heap/stacks/stack_judge.h"
#include "alloc-model/profile/stack_table.h"

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

SampledStack parse_stack(StringRef text, StackTable& table) {
  llvm::SmallVector<StringRef> fields;
  text.split(fields, '\t');
  SampledStack stack{.frames = {}, .type = fields.front().str()};
  for (const StringRef frame : llvm::drop_begin(fields)) {
    llvm::SmallVector<StringRef, 4> words;
    frame.split(words, ' ');
    stack.frames.push_back({table.add(ProfiledMethod{words[0].str(), words[1].str(), words[2].str()})});
    words[3].getAsInteger(10, stack.frames.back().bci);
  }
  return stack;
}

/// Among all the frames, where a verdict counts only those that were found.
std::size_t index_of_last_frame(const Profile& profile, const SampledStack& stack, const JudgedStack& judged,
                                llvm::ArrayRef<CodeLine> lines) {
  const auto is_first = [&](std::uint32_t frame) {
    return lines[frame].place == judged.stack.places.front();
  };
  std::size_t below =
      llvm::find_if(judged.stack.frames, is_first) - judged.stack.frames.begin() + judged.verdict->frame;
  const auto is_last = [&](const ProfiledFrame& frame) {
    return !profile.methods[frame.method].hidden && below-- == 0;
  };
  return llvm::find_if(stack.frames, is_last) - stack.frames.begin();
}

/// The interpreter makes an object at a `new`, or in a frame below a call. Any other is a name or a constant
/// with which the JVM links the instruction. In a recording, that stack is one of compiled code.
bool is_linkage(const Profile& profile, const SampledStack& stack, const JudgedStack& judged,
                llvm::ArrayRef<CodeLine> lines) {
  const ir::Op op = judged.stack.instruction->op;
  return op != ir::Op::New && op != ir::Op::NewArray &&
         !profile.methods[stack.frames.front().method].hidden &&
         lines[judged.stack.frames.front()].place == judged.stack.places.front();
}

void print_claims(const llvm::MemoryBuffer& stacks, analysis::Analysis& analysis) {
  Profile profile;
  StackTable table(profile);
  std::vector<StringRef> texts;
  profile.threads.emplace_back();
  for (llvm::line_iterator line(stacks); !line.is_at_eof(); ++line) {
    texts.push_back(line->split('\t').second.split('\t').second);
    profile.threads.front().push_back(
        {.bytes = 1, .stack = static_cast<std::uint32_t>(profile.stacks.size())});
    profile.stacks.push_back(parse_stack(texts.back(), table));
  }
  const JudgedProfile judged = judge_profile(profile, analysis);
  for (const auto [text, stack, each] : llvm::zip_equal(texts, profile.stacks, judged.stacks)) {
    if (each.verdict && each.verdict->verdict == analysis::Verdict::NoEscape &&
        !is_linkage(profile, stack, each, judged.frames))
      llvm::outs() << index_of_last_frame(profile, stack, each, judged.frames) << '\t' << text << '\n';
  }
}

}  // namespace
}  // namespace jescape::alloc_model

int main(int argc, char** argv) {
  using namespace jescape;
  const llvm::ExitOnError or_exit("stack-claims: ");
  const auto stacks = or_exit(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));
  const auto program =
      or_exit(classfile::Program::open({.inputs = {argv + 3, argv + argc}, .classpath = {}, .jdk_home = {}}));
  ir::Functions functions(*program);
  analysis::Analysis analysis(
      functions, llvm::StringRef(argv[2]) == "closed" ? classfile::World::Closed : classfile::World::Open);
  alloc_model::print_claims(*stacks, analysis);
}
