// The container format of Flight Recorder files: chunks that describe their own types and constants.
//
// Invariants: no read leaves the chunk, and each takes at least one byte, so the work is bounded by the
// input. Fields are found by name, as their order and number change from one JDK to the next.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace jescape::alloc_model::jfr {

inline constexpr llvm::StringLiteral magic = llvm::StringLiteral::withInnerNUL("FLR\0");

/// Reads forward. Past the end it gives zeros and is `failed`.
class Cursor {
 public:
  Cursor(llvm::StringRef bytes, std::uint64_t position) : bytes_(bytes) { skip(position); }

  bool failed() const { return failed_; }
  std::size_t position() const { return position_; }
  void fail() {
    failed_ = true;
    position_ = bytes_.size();
  }

  std::uint8_t byte() {
    if (position_ < bytes_.size()) return bytes_[position_++];
    fail();
    return 0;
  }
  /// Seven bits a byte, the lowest first; the ninth byte gives all eight.
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 56; shift += 7) {
      std::uint64_t next = byte();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) return value;
    }
    return value | std::uint64_t{byte()} << 56;
  }
  /// A number of things that take at least a byte each.
  std::uint64_t count() {
    std::uint64_t value = number();
    if (value <= bytes_.size() - position_) return value;
    fail();
    return 0;
  }
  llvm::StringRef skip(std::uint64_t size) {
    if (size > bytes_.size() - position_) {
      fail();
      return {};
    }
    position_ += size;
    return bytes_.substr(position_ - size, size);
  }

 private:
  llvm::StringRef bytes_;
  std::size_t position_ = 0;
  bool failed_ = false;
};

enum class Encoding : std::uint8_t { Byte, Number, Float, Double, String, Constant, Array };

struct Field {
  /// Nested structures are flattened: `fromSpace.used`.
  std::string name;
  Encoding encoding = Encoding::Number;
  /// The pool of a Constant; for an Array, the index of its element's type in Schema::elements.
  std::uint64_t target = 0;
};

struct Type {
  std::string name;
  std::vector<Field> fields;

  /// For a field that the type lacks, the index of the 0 that ends a Record.
  std::size_t index_of(llvm::StringRef field) const;
  bool has(llvm::StringRef field) const { return index_of(field) < fields.size(); }
};

struct Schema {
  std::map<std::uint64_t, Type> types;
  /// None of them holds an array.
  std::vector<Type> elements;
};

/// Reads the metadata event at the cursor, from its table of strings on.
llvm::Expected<Schema> read_schema(Cursor& in);

/// Reads a string that is stored in place. One that is in the pool gives its key instead.
std::string read_string(Cursor& in, std::optional<std::uint64_t>& pool_key);

/// A value for each field, then a 0. It is the number, the key of a constant, or where a string or array
/// starts.
using Record = llvm::SmallVector<std::uint64_t, 16>;

class Chunk {
 public:
  /// The chunk at the start of `bytes`, with its constants indexed. `earlier` is the chunk before it.
  static llvm::Expected<Chunk> open(llvm::StringRef bytes, const Chunk* earlier);

  /// Whether the bytes start as a chunk, and end before it does or before it was finished.
  static bool is_cut(llvm::StringRef bytes);

  std::size_t size() const { return bytes_.size(); }
  /// The JVM was still writing it, so events that it had not yet counted in may follow.
  bool is_open() const { return bytes_[state_offset] != 0; }
  const Schema& schema() const { return *schema_; }
  /// Since the epoch.
  std::int64_t start_nanos() const { return start_nanos_; }
  double duration_seconds() const { return duration_seconds_; }
  /// Since the start of the chunk.
  double seconds_of(std::uint64_t ticks) const { return length_in_seconds(ticks - start_ticks_); }
  double length_in_seconds(std::uint64_t ticks) const {
    return static_cast<double>(static_cast<std::int64_t>(ticks)) / ticks_per_second_;
  }

  /// Calls `visit(type id, cursor at the fields)` for each event, until one leaves its cursor failed.
  template <typename Visit>
  llvm::Error for_each_event(Visit visit) const {
    for (std::size_t start = header_size; start < bytes_.size();) {
      Cursor sizing(bytes_, start);
      std::uint64_t size = sizing.number();
      if (size == 0 || size > bytes_.size() - start) return damaged_event(start);
      Cursor in(bytes_.take_front(start + size), sizing.position());
      std::uint64_t type = in.number();
      visit(type, in);
      if (in.failed()) return damaged_event(start);
      start += size;
    }
    return llvm::Error::success();
  }

  void read(const Type& type, Cursor& in, Record& record) const;

  /// A record with its type, for reading by name. A field that is absent gives 0, "" or nothing.
  class Value {
   public:
    Value(const Chunk& chunk, const Type& type, Cursor& in) : chunk_(&chunk), type_(&type) {
      chunk.read(type, in, record_);
    }

    bool has(llvm::StringRef field) const { return type_->has(field); }
    std::uint64_t number(llvm::StringRef field) const { return record_[type_->index_of(field)]; }
    /// Of a string, or of a constant that wraps one, as symbols and the names of causes do.
    std::string text(llvm::StringRef field) const { return text_at(type_->index_of(field)); }
    std::optional<Value> constant(llvm::StringRef field) const;
    /// Calls `visit` with the type and record of each element.
    void for_each(llvm::StringRef field, llvm::function_ref<void(const Type&, const Record&)> visit) const;

   private:
    std::string text_at(std::size_t index) const;

    const Chunk* chunk_;
    const Type* type_;
    Record record_;
  };

  /// What `key` stands for in the field of that index; nothing if the field is no constant or the key
  /// unknown.
  std::optional<Value> constant(const Type& type, std::size_t field, std::uint64_t key) const;

 private:
  static constexpr std::size_t header_size = 68;
  static constexpr std::size_t state_offset = 64;

  static llvm::Error damaged_event(std::size_t offset);
  llvm::Error load_schema(std::uint64_t offset, const Chunk* earlier);
  void index_constants(Cursor& in);
  std::optional<Value> pooled(std::uint64_t pool, std::uint64_t key) const;

  llvm::StringRef bytes_;
  std::int64_t start_nanos_ = 0;
  double duration_seconds_ = 0;
  std::uint64_t start_ticks_ = 0;
  double ticks_per_second_ = 1;
  llvm::StringRef schema_bytes_;
  std::shared_ptr<const Schema> schema_;
  std::uint64_t string_type_ = 0;
  /// Where each constant starts, by type and key.
  llvm::DenseMap<std::pair<std::uint64_t, std::uint64_t>, std::size_t> constants_;
};

/// A key from a file, kept clear of the two values that DenseMap reserves.
inline std::uint64_t map_key(std::uint64_t key) { return key & (~std::uint64_t{0} >> 1); }

}  // namespace jescape::alloc_model::jfr
