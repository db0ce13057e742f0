// The abstract heap: objects and their fields, which are cells in the current path.
//
// Invariant: a cell belongs to one object on all paths, and the cells of an older object come first.
#pragma once

#include "alloc-model/forecast/c2/c2.h"
#include "alloc-model/forecast/jdk/classes.h"
#include "alloc-model/forecast/objects/statics.h"

namespace jescape::alloc_model::forecasting {

class Heap {
 public:
  Heap(Run& run, C2& c2, Statics& statics) : run_(run), c2_(c2), statics_(statics) {}
  /// In an initialiser, the first cells are the fields of its class.
  void start();
  std::uint32_t cell_count() const { return next_cell_; }

  /// Its cells are left to the caller.
  Object& allocate(const Class& type, analysis::SiteKind kind, Range bytes, std::size_t cell_count);
  Object& new_instance(const Class& type, analysis::SiteKind kind, bool may_be_cached = false);
  Object& long_lived(const Class& type, std::size_t cell_count);

  /// Empty if its contents are not followed on this path.
  llvm::MutableArrayRef<Value> cells_of(const Object& object) {
    std::vector<Value>& cells = run_.path.cells;
    if (object.first_cell == none || object.first_cell + object.cell_count > cells.size()) return {};
    return llvm::MutableArrayRef(cells).slice(object.first_cell, object.cell_count);
  }
  /// Also those of an object that a class initialiser left behind.
  Values readable_cells(const Object& object) {
    return object.frozen ? Values(object.frozen, object.cell_count) : cells_of(object);
  }

  Value get_field(const Value& base, const Field& field);
  void put_field(const Value& base, const Field& field, const Value& value);
  Value get_static(const Field& field);
  void put_static(const Field& field, const Value& value);

  /// Code that is not explored may change all that it can reach; a constructor, the finals of its receiver
  /// too.
  void forget(Values values, bool by_constructor = false);

 private:
  void give_cells(Object& object, std::size_t count);
  Value read_field(const Value& base, const Object& object, const Field& field);
  /// Of a field of the class that is being initialised. Else null.
  Value* static_cell(const Field& field);

  Run& run_;
  C2& c2_;
  Statics& statics_;
  std::uint32_t next_cell_ = 0;
};

}  // namespace jescape::alloc_model::forecasting
