// Strings on the abstract heap. Only constants have contents; of the others, the length is followed.
#pragma once

#include "alloc-model/forecast/objects/arrays.h"

namespace jescape::alloc_model::forecasting {

/// In UTF-16 units, of each of which modified UTF-8 has one leading byte.
Range text_length(llvm::StringRef text);

/// Stands for the words of any exception; see ir/wording.h.
inline constexpr llvm::StringLiteral usual_message = "the message of a usual exception";

class Strings {
 public:
  Strings(Run& run, Heap& heap, Arrays& arrays) : run_(run), heap_(heap), arrays_(arrays) {}
  void start() { literals_.clear(); }

  Value literal(llvm::StringRef text);
  /// The result of a concatenation.
  Value make(Range length, Taint taint);
  /// Of a string whose text is copied into another. Nothing if it can only be null.
  std::optional<Range> consume(const Value& string);
  /// Nothing unless it is a constant.
  static std::optional<Value> hash_of(const Value& string);

 private:
  const Class& contents_class() const {
    return *run_.knowledge.unknown(*run_.knowledge.string_value, 0).bound();
  }

  Run& run_;
  Heap& heap_;
  Arrays& arrays_;
  llvm::DenseMap<llvm::StringRef, const Object*> literals_;
};

}  // namespace jescape::alloc_model::forecasting
