#include "source/lexing/mark_grammar.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

#include <vector>

namespace jescape::source {
namespace {

/// `{0}` is a name or a place, which in Kotlin may hold spaces and brackets, and `{1}` a number.
llvm::Regex whole(const char* pattern) {
  return {"^(" + fmt::format(fmt::runtime(pattern), R"(([^;()]|\([^;()]*\))+)", "[0-9]+") + ")$"};
}

bool is_obstacle(llvm::StringRef text) {
  static const std::vector<llvm::Regex> wordings = [] {
    std::vector<llvm::Regex> all;
    for (const char* wording : {
             "it escapes",
             "it, or what holds it, is (stored in an older object|returned) at {0}",
             "{0} is {1} bytes; (at a call that seldom runs, )?C2 inlines up to {1}",
             "{0} compiles to an estimated {1} bytes of machine code( or more)?; C2 inlines up to {1}",
             "{0} is {1} calls deep; C2 inlines {1}",
             "C2 has inlined its limit of {1} bytes before it comes to {0}",
             "{0} is recursive, and C2 does not inline it to the end",
             "the call of {0} at {0} sees {1} classes; C2 inlines up to {1}",
             "the class behind {0} at {0} is unknown; C2 inlines it only if it sees one or two",
             "C2 cannot inline {0}",
             "the array's length is not a constant",
             "the array has {1} elements; C2 replaces up to {1}",
             "the index at {0} is not a constant",
             "the array is made, copied or compared as a whole at {0}",
             "it is accessed atomically or through its address at {0}",
             "its identity hash is taken at {0}",
             "it meets another object in one variable at {0}",
             "it is carried from one turn of the loop at {0} to the next",
             "it is stored at {0} in an object that stays on the heap",
             "it is nested in another temporary at {0}, and this JDK analyses only once",
             "the array inside a string or a builder stays on the heap",
             "threads, references and objects with a finalizer are always allocated",
             "{0} is {1} bytes; HotSpot compiles no method of over {1}",
             "the JVM's flags turn the optimisation off",
             "the forecast gave up at {0}",
         }) {
      all.push_back(whole(wording));
    }
    return all;
  }();
  return llvm::any_of(wordings, [&](const llvm::Regex& wording) { return wording.match(text); });
}

bool is_fate(llvm::StringRef text) {
  if (!text.consume_front("could be on the stack"))
    return llvm::is_contained({"never allocated", "scalar replaced", "heap"}, text);
  return text.empty() || (text.consume_front(" (") && text.consume_back(")") && is_obstacle(text));
}

/// As 0.1.1 wrote it.
bool is_long_site(llvm::StringRef text) {
  static const llvm::Regex object = whole(
      R"((NoEscape|(Arg|Global)Escape\[[a-z-]+\]) )"
      R"((new {0}|the (concatenated String|{0} (lambda|box|from ({0}\(\)|a call)))( \([0-9.]+ .?i?B\))?))");
  for (std::size_t comma = text.find(", "); comma != llvm::StringRef::npos;
       comma = text.find(", ", comma + 1)) {
    if (is_fate(text.drop_front(comma + 2)) && object.match(text.take_front(comma))) return true;
  }
  return false;
}

bool is_site(llvm::StringRef text) {
  static const llvm::Regex wording = whole(
      R"((NoEscape|(Arg|Global)Escape\[[a-z-]+\])( new [^ ;,()]+| [^ ;,()]+ (lambda|concat|box|result))?)"
      R"((, (scalar replaced|heap(\[[a-z-]+\])?))?|\+{1} more)");
  // A NoEscape is always written with its fate.
  const bool lacks_fate = text.starts_with("NoEscape") && !text.contains(", ");
  return (wording.match(text) && !lacks_fate) || is_long_site(text);
}

bool is_cost(llvm::StringRef text) {
  static const llvm::Regex wording =
      whole(R"(((COST|cost|total) [0-9.]+ .?i?B \([<>]?{1}%\)|~[0-9.]+ .?i?B/call)( \[[a-z-]+\])?)");
  return wording.match(text);
}

bool is_note(llvm::StringRef text) {
  unsigned number = 0;
  if (text.consume_front("for line ") && (text.consumeInteger(10, number) || !text.consume_front(": ")))
    return false;
  if (const auto [note, count] = text.rsplit(" x"); !count.getAsInteger(10, number)) text = note;
  return llvm::is_contained({"lock (not elidable)", "lock (not proven elidable; C2 elides it)",
                             "lock (elidable; C2 elides it)", "lock (elidable; C2 keeps it)"},
                            text) ||
         is_cost(text) || is_site(text);
}

}  // namespace

bool is_mark_text(llvm::StringRef text) {
  constexpr llvm::StringLiteral separator = "; ";
  while (true) {
    // A note may hold the separator once itself.
    std::size_t end = text.find(separator);
    if (!is_note(text.take_front(end))) {
      if (end == llvm::StringRef::npos) return false;
      end = text.find(separator, end + 1);
      if (!is_note(text.take_front(end))) return false;
    }
    if (end == llvm::StringRef::npos) return true;
    text = text.drop_front(end + separator.size());
  }
}

}  // namespace jescape::source
