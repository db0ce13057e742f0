#include "alloc-model/forecast/c2/rules.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

namespace jescape::alloc_model {
namespace {

struct Release {
  unsigned jdk;
  bool measured;
  std::uint32_t inline_depth;
  std::uint32_t compiled_size;
  bool hot_by_frequency;
  bool repeats_analysis;
  bool reduce_merges;
  bool replaces_builders;
  bool prunes_handlers;
  std::uint32_t backtrace_slots;
};

// All that differs between releases. Any other release follows the nearest before it.
// clang-format off
constexpr std::array<Release, 5> releases{{
    // JDK measured depth compiled  by frequency  repeats  merges  builders  handlers  backtrace
    {  8,  false,    9,   2000,     false,        false,   false,  false,    false,    6},
    { 11,  false,    9,   2000,     false,        false,   false,  false,    false,    6},
    { 17,  true,    15,   2500,     false,        false,   false,  false,    false,    6},
    { 21,  true,    15,   2500,     true,         true,    false,  false,    false,    7},
    { 25,  true,    15,   2500,     true,         true,    true,   true,     true,     7},
}};
// clang-format on

constexpr std::array<std::pair<llvm::StringLiteral, bool C2Rules::*>, 7> switches{{
    {"DoEscapeAnalysis", &C2Rules::escape_analysis},
    {"EliminateAllocations", &C2Rules::eliminate_allocations},
    {"EliminateAutoBox", &C2Rules::eliminate_boxes},
    {"OptimizeStringConcat", &C2Rules::fuse_string_builders},
    {"ReduceAllocationMerges", &C2Rules::reduce_merges},
    {"Inline", &C2Rules::inlines},
    {"DontCompileHugeMethods", &C2Rules::skips_huge_methods},
}};

constexpr std::array<std::pair<llvm::StringLiteral, std::uint32_t C2Rules::*>, 7> limits{{
    {"FreqInlineSize", &C2Rules::hot_inline_size},
    {"MaxInlineSize", &C2Rules::cold_inline_size},
    {"MaxInlineLevel", &C2Rules::inline_depth},
    {"MaxRecursiveInlineLevel", &C2Rules::recursive_inline_depth},
    {"InlineSmallCode", &C2Rules::compiled_size},
    {"EliminateAllocationArraySizeLimit", &C2Rules::array_length},
    {"AutoBoxCacheMax", &C2Rules::largest_cached_integer},
}};

}  // namespace

std::string C2Rules::unusual_flags() const {
  const C2Rules usual = of(jdk);
  std::vector<std::string> flags;
  if (!compiles) flags.emplace_back("-Xint");
  for (const auto& [name, member] : switches) {
    if (this->*member != usual.*member) flags.push_back(((this->*member ? "-XX:+" : "-XX:-") + name).str());
  }
  for (const auto& [name, member] : limits) {
    if (this->*member != usual.*member)
      flags.push_back(("-XX:" + name + "=" + llvm::Twine(this->*member)).str());
  }
  return llvm::join(flags, " ");
}

C2Rules C2Rules::of(unsigned jdk) {
  Release release = releases.front();
  for (const Release& candidate : releases)
    if (candidate.jdk <= jdk) release = candidate;
  return {.jdk = jdk,
          .modelled_jdk = release.jdk,
          .measured = release.measured && release.jdk == jdk,
          .layout = LayoutRules::of(jdk),
          .reduce_merges = release.reduce_merges,
          .repeats_analysis = release.repeats_analysis,
          .hot_by_frequency = release.hot_by_frequency,
          .replaces_builders = release.replaces_builders,
          .prunes_handlers = release.prunes_handlers,
          .inline_depth = release.inline_depth,
          .compiled_size = release.compiled_size,
          .backtrace_slots = release.backtrace_slots};
}

llvm::Expected<C2Rules> C2Rules::of(unsigned jdk, const JvmFlags& flags) {
  C2Rules rules = of(jdk);
  if (llvm::Error error = LayoutRules::of(jdk, flags).moveInto(rules.layout)) return error;
  for (const auto& [name, member] : switches) rules.*member = flags.enabled(name, rules.*member);
  rules.reduce_merges = rules.reduce_merges && of(jdk).reduce_merges;
  rules.eliminate_locks = flags.enabled("EliminateLocks", true);
  for (const auto& [name, member] : limits) {
    llvm::Expected<std::uint64_t> value = flags.number(name, rules.*member);
    if (!value) return value.takeError();
    rules.*member = std::min<std::uint64_t>(*value, INT32_MAX);
  }
  // The cache of boxes can be enlarged, but not shrunk.
  rules.largest_cached_integer = std::max(rules.largest_cached_integer, C2Rules().largest_cached_integer);
  rules.compiles = flags.runs_c2(jdk);
  return rules;
}

}  // namespace jescape::alloc_model
