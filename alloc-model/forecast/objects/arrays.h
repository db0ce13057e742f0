// Arrays on the abstract heap: their allocation, their elements, and copies.
#pragma once

#include "alloc-model/forecast/objects/heap.h"

namespace jescape::alloc_model::forecasting {

class Arrays {
 public:
  Arrays(Run& run, C2& c2, Heap& heap) : run_(run), c2_(c2), heap_(heap) {}

  Value make(const Class& type, const Value& length, analysis::SiteKind kind = analysis::SiteKind::Array);
  Value make_matrix(const Class& type, Values lengths);
  Value length_of(const Value& array);
  Value load(const Value& array, const Value& index, ir::Type type);
  void store(const Value& array, const Value& index, const Value& value);

  /// As System.arraycopy.
  void copy(const Value& source, const Value& from, const Value& target, const Value& to, const Value& count);
  Value copy_of(const Class& type, const Value& source, const Value& from, const Value& length);
  Value clone(const Class& type, const Value& source);

 private:
  Value read(const Value& array, Range indexes);
  void write(const Value& array, Range indexes, const Value& value);

  Run& run_;
  C2& c2_;
  Heap& heap_;
};

}  // namespace jescape::alloc_model::forecasting
