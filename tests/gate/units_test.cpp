// The parts of the gate that need no Java.
#include <gmock/gmock.h>
#include <toml++/toml.h>

#include <random>

#include "gate/baseline/baseline.h"
#include "gate/comparison.h"
#include "gate/matching/pairing.h"
#include "gate/rules/method_pattern.h"

namespace jescape::gate {
namespace {

using testing::HasSubstr;

TEST(Names, LoseTheirCountersAndNothingElse) {
  EXPECT_EQ(without_numbers("a.Outer$12$3Local"), "a.Outer$$Local");
  EXPECT_EQ(without_numbers("lambda$sha256$7"), "lambda$sha256$");
  EXPECT_EQ(without_numbers("run$lambda-0"), "run$lambda-");
  EXPECT_EQ(without_numbers("core$fn__4711"), "core$fn__");
  EXPECT_FALSE(is_numbered("a.Base64$Decoder2"));
}

TEST(TokenSet, JudgesOnlyWhatAFullSetCanKnow) {
  TokenSet full;
  for (Token token = 100; token > 0; --token) full.insert(token * 2);
  TokenSet some;
  for (const Token token : {2, 3, 150}) some.insert(token);
  EXPECT_EQ(full.tokens().size(), TokenSet::capacity);
  EXPECT_DOUBLE_EQ(some.share_in(full, -1), 0.5);
  EXPECT_TRUE(full.may_contain(151));
  EXPECT_FALSE(full.may_contain(3));
}

std::size_t partner_of_the_one(double unchanged, double changed) {
  const auto pairs = pair_up({{1, 0}}, {{2, 0}, {3, 1}},
                             [&](std::size_t, std::size_t head) { return head == 0 ? unchanged : changed; });
  return pairs.empty() ? 2 : pairs.front().head;
}

TEST(Pairing, GivesTheBenefitOfTheDoubt) {
  EXPECT_EQ(partner_of_the_one(0.8, 0.9), 0);
  EXPECT_EQ(partner_of_the_one(0.6, 0.9), 1);
  EXPECT_EQ(partner_of_the_one(0.0, 0.45), 2);
}

TEST(Pairing, PairsTwinsOfAnyNumberWithoutComparingThem) {
  std::vector<Candidate> items(20'000);
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = {i % 5000, i % 2};
  std::size_t comparisons = 0;
  EXPECT_EQ(pair_up(items, items, [&](std::size_t, std::size_t) { return ++comparisons; }).size(),
            items.size());
  EXPECT_EQ(comparisons, 0);
}

TEST(Pattern, HasOneWildcard) {
  EXPECT_TRUE((Pattern{"a.*#get*", ""}.matches("a.b.C$D#get")));
  EXPECT_TRUE((Pattern{"int[]", ""}.matches("int[]")));
  EXPECT_FALSE((Pattern{"ab*ba", ""}.matches("aba")));
  for (const char* text : {"com.acme", "com.acme.*", "com.*"}) {
    EXPECT_TRUE((Pattern{text, ""}.covers_package("com.acme"))) << text;
    EXPECT_TRUE((Pattern{text, ""}.covers_package("com.acme.io"))) << text;
  }
  EXPECT_FALSE((Pattern{"com.acme", ""}.covers_package("com.acmeish")));
}

std::string policy_error(const char* text) {
  const toml::table root = toml::parse(text);
  Policy policy;
  return llvm::toString(read_policy(*root.get("gate"), "f.toml", policy));
}

TEST(Policy, RefusesWhatItDoesNotUnderstand) {
  EXPECT_EQ(policy_error("[gate]\npackages = 'a'\nno_new_allocation = ['a.B#c']"), "");
  EXPECT_THAT(policy_error("[gate]\npackage = ['a']"), HasSubstr("f.toml:2: unknown key `package`"));
  EXPECT_THAT(policy_error("[gate]\npackages = [1]"), HasSubstr("f.toml:2: `packages` needs text"));
  EXPECT_THAT(policy_error("gate = true"), HasSubstr("must be a table"));
  EXPECT_THAT(policy_error("[gate.accept]\nmethod = 'a'"), HasSubstr("[[gate.accept]]"));
  EXPECT_THAT(policy_error("[[gate.accept]]\nmethod = 'a'"), HasSubstr("needs a `reason`"));
  EXPECT_THAT(policy_error("[[gate.accept]]\nmethod = 'a'\nreason = ' '"), HasSubstr("`reason` needs text"));
  EXPECT_THAT(policy_error("[[gate.accept]]\nchange = 'escape'"), HasSubstr("unknown change `escape`"));
  EXPECT_THAT(policy_error("[[gate.accept]]\nwhy = 'x'"), HasSubstr("unknown key `why`"));
}

/// A file of format 1, which every later release must read.
const std::string stored = R"(jescape-baseline 1
# Written by `jescape baseline`, which also renews it. What follows ~ and like= identifies code.
analysis 0.1.0
jdk 17 17.0.2
world closed
jvm -XX:-Inline -XX:MaxInlineLevel=9

class a.B
  adds%20up(int,Key) yes objects=2~000001 bytes=24 @NoAllocation ~abcd.0123456_
    new .Key GlobalEscape[static-field] ~abc.000001.zzz
    call java.lang.String ArgEscape[thrown] throw-only of=toString ~000..
    @NoEscape .Key GlobalEscape
    @NoEscape int[] unproven
  lambda$run$0() no in=#run() like=000.001002 ~abcd.00000000

class a.B$1 in=a.B#<init> like=.
  get() depends ~0000.00000000

end
)";

/// The same for format 2.
const std::string with_costs = R"(jescape-baseline 2
# Written by `jescape baseline`, which also renews it. What follows ~ and like= identifies code.
analysis 0.2.0
jdk 17 17.0.2
world open

class a.B
  find(int) yes @Benchmark ~abcd.0123456_
    cost new .Key bytes=24 times=0..8 bypasses=2/1 likely
    cost library java.lang.String#split about=200 guarded
    cost call .B#find(int) places=2 times=2
    cost virtual .Shape#area(a%20b)
    new .Key NoEscape pays-off ~abc.000001.zzz
  parse() depends outline ~0000.00000000
    cost call .B#find(int) estimated

virtual a.Shape#area(a%20b)
  runs .B#parse()

end
)";

std::string rewritten(const std::string& text) {
  llvm::Expected<Snapshot> snapshot = read_baseline(text, "f");
  if (!snapshot) return llvm::toString(snapshot.takeError());
  std::string out;
  llvm::raw_string_ostream stream(out);
  write_baseline(*snapshot, stream);
  return out;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

TEST(Baseline, IsReadWhole) {
  EXPECT_EQ(rewritten(stored), stored);
  const Snapshot snapshot = llvm::cantFail(read_baseline(stored, "f"));
  const MethodRecord& method = snapshot.classes.at(0).methods.at(0);
  EXPECT_EQ(method.name, "adds up");
  EXPECT_EQ(method.sites.at(0).type, "a.Key");
  EXPECT_FALSE(method.sites.at(1).escapes());
  EXPECT_EQ(llvm::cantFail(check_promises(snapshot, {})).regressions.size(), 3);
}

TEST(Baseline, KeepsItsCosts) {
  EXPECT_EQ(rewritten(with_costs), with_costs);
  EXPECT_EQ(rewritten(replaced(with_costs, "\n", "\r\n")), with_costs);
  EXPECT_THAT(rewritten(replaced(with_costs, "0..8", "8..0")),
              HasSubstr("f:9: this line of the baseline is damaged"));
  EXPECT_THAT(rewritten(replaced(with_costs, "baseline 2", "baseline 1")), HasSubstr("f:9: this line"));
}

TEST(MethodPattern, TakesNamesAsPeopleWriteThem) {
  const auto matches = [](const char* text) {
    return MethodPattern(text).matches("com.acme.Codec$Reader", "decode", "(int,Key)");
  };
  for (const char* text :
       {"decode", "de*", "Reader#decode", "Codec.Reader.decode", "com.acme.Codec$Reader#decode(int, Key)",
        "com.acme.*", "Reader#decode()", "*#decode(int,*"})
    EXPECT_TRUE(matches(text)) << text;
  for (const char* text : {"code", "Codec#decode", "Reader#decode(int)", "org.*", "acme.Reader#decode"})
    EXPECT_FALSE(matches(text)) << text;
}

TEST(Baseline, SurvivesEditorsAndGit) {
  EXPECT_EQ(rewritten("\xEF\xBB\xBF" + replaced(stored, "\n", "\r\n")), stored);
  EXPECT_EQ(rewritten(replaced(stored, "\n  ", " \n\t")), stored);
  EXPECT_EQ(rewritten(stored.substr(0, stored.size() - 1)), stored);
}

TEST(Baseline, NamesWhatIsWrongWithIt) {
  EXPECT_THAT(rewritten(replaced(stored, "baseline 1", "baseline 3")),
              HasSubstr("f:1: this baseline has format 3"));
  EXPECT_THAT(rewritten(replaced(stored, "\nend\n", "")), HasSubstr("cut short"));
  EXPECT_THAT(rewritten(replaced(stored, "class a.B\n", "<<<<<<< HEAD\n")),
              HasSubstr("f:8: the baseline has a merge conflict"));
  EXPECT_THAT(rewritten(replaced(stored, " depends ", " maybe ")),
              HasSubstr("f:17: this line of the baseline is damaged"));
  EXPECT_THAT(rewritten(replaced(stored, " in=a.B#<init>", "")),
              HasSubstr("f:16: this line of the baseline is damaged"));
  EXPECT_THAT(rewritten(replaced(stored, "a.B$1 ", "a.B ")), HasSubstr("a.B is listed twice"));
  EXPECT_THAT(rewritten(replaced(stored, "jdk 17 17.0.2\n", "")), HasSubstr("`jdk` line is missing"));
}

TEST(Baseline, WithAnyByteChangedIsRefusedOrEqualsItself) {
  std::mt19937 random(6);
  unsigned accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = round % 2 == 0 ? stored : with_costs;
    text[random() % text.size()] = text[random() % text.size()];
    llvm::Expected<Snapshot> snapshot = read_baseline(text, "f");
    if (!snapshot) {
      EXPECT_THAT(llvm::toString(snapshot.takeError()), testing::StartsWith("f:"));
      continue;
    }
    ++accepted;
    for (const Finding& finding : llvm::cantFail(compare(*snapshot, *snapshot, {})).regressions) {
      EXPECT_EQ(finding.change, ChangeKind::Promise) << text;
    }
  }
  EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace jescape::gate
