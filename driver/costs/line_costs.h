// What each line of the input costs, why, and what to do about it. Every command shows this one record;
// report/lines/wording.h has its words.
//
// Invariants: a stack counts once towards the `total` of each line on it, and towards the `own` and the
// `blamed` of one line each. Every list is sorted by `costs_more`. Its pointers live as long as the session.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/advice/advice.h"
#include "driver/costs/amount.h"
#include "ir/functions.h"

namespace jescape::driver {

/// The objects that one instruction of a line makes, or one of its calls.
struct LinePart {
  enum class Kind : std::uint8_t { Itself, Concatenation, Call };
  Kind kind = Kind::Itself;
  /// For a Call: the method that ran.
  alloc_model::CodeLine callee;
  Amount amount;
  /// The costliest few, by type and fate. The heaviest stack of each gives its cause.
  std::vector<alloc_model::SiteBytes> objects;
};

struct LineCaller {
  /// The nearest line of the input further out.
  alloc_model::CodeLine line;
  Amount amount;
};

struct LineCost {
  /// `com/acme/Checkout.java`, as in FileFindings.
  std::string path;
  /// A line and the lambdas on it are one, named by the outer method. Without debug information, the line is
  /// 0 and the record is that of a whole method.
  alloc_model::CodeLine line;
  /// With this line anywhere on the stack.
  Amount total;
  /// With this as the innermost line of the input: made here, or in a library that it calls.
  Amount own;
  /// With this as the line to edit. That is `own`, but a line also answers for methods that the compiler
  /// wrote, such as a record's `toString`, and for all that goes into a log message that is thrown away.
  Amount blamed;
  /// Of `blamed`: the costliest few by type and fate, with why they are on the heap; and the humongous
  /// arrays.
  std::vector<alloc_model::SiteBytes> objects;
  alloc_model::Humongous humongous;
  /// They add up to `total`.
  std::vector<LinePart> parts;
  std::vector<LineCaller> callers;
  /// Often empty.
  std::vector<Advice> advice;
  /// `--without` takes out all that it is blamed for.
  bool is_left_out = false;
};

/// It calls nothing that allocates and has no advice, so its sites say all that an estimate could.
inline bool is_plain(const LineCost& line) {
  return line.advice.empty() && line.parts.size() == 1 && line.parts.front().kind == LinePart::Kind::Itself;
}

/// What the bytes are of.
enum class Basis : std::uint8_t {
  Profile,     ///< Measured, over the whole recording.
  MethodCall,  ///< Estimated, for one call of each line's own method. Lines have no callers.
  HotCall,     ///< Estimated, for one call of each hot method.
};

class LineCosts {
 public:
  LineCosts() = default;
  LineCosts(Basis basis, const alloc_model::Stacks& stacks, ir::Functions& functions);
  /// Of estimates for single methods, where no two parts have a line in common.
  static LineCosts joined(std::vector<LineCosts> parts);

  Basis basis() const { return basis_; }
  bool is_measured() const { return basis_ == Basis::Profile; }
  /// Of all stacks, also those that never pass through the input.
  const Amount& whole() const { return whole_; }

  /// Each line that is on some stack, by `blamed` and then by `total`: the first is the one to fix first.
  llvm::ArrayRef<LineCost> all() const { return lines_; }
  /// The first of those, as far as they are blamed for anything that C2 leaves; at most `top`, unless that is
  /// 0.
  llvm::ArrayRef<LineCost> to_fix(std::size_t top = 0) const;
  /// By line.
  std::vector<const LineCost*> in_file(const std::string& path) const;
  /// Null if that instruction's line costs nothing.
  const LineCost* find(classfile::Place place) const;
  const LineCost* find(const alloc_model::CodeLine& line) const;

  /// Tells lines apart: the path, the line, and the class and method where there is no line.
  using Key = std::tuple<std::string, std::uint32_t, std::string>;
  /// Of a line of the input.
  static Key key_of(const alloc_model::CodeLine& line);

 private:
  void put_in_order();

  Basis basis_ = Basis::MethodCall;
  Amount whole_;
  std::vector<LineCost> lines_;
  std::map<Key, std::size_t> index_;
};

}  // namespace jescape::driver
