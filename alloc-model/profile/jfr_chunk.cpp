#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>

#include "alloc-model/profile/jfr_format.h"
#include "support/error.h"

namespace jescape::alloc_model::jfr {
namespace {

using llvm::StringRef;

constexpr std::uint64_t metadata_event = 0;
constexpr std::uint64_t checkpoint_event = 1;

enum class StringForm : std::uint8_t { Null, Empty, Pooled, Utf8, Utf16, Latin1 };

bool starts_as_chunk(StringRef bytes) { return bytes.starts_with(StringRef(magic).take_front(bytes.size())); }

std::uint64_t header_field(StringRef bytes, std::size_t offset) {
  return llvm::support::endian::read64be(bytes.data() + offset);
}

void skip_string(Cursor& in) {
  switch (static_cast<StringForm>(in.byte())) {
    case StringForm::Null:
    case StringForm::Empty: return;
    case StringForm::Pooled: in.number(); return;
    case StringForm::Utf8:
    case StringForm::Latin1: in.skip(in.number()); return;
    case StringForm::Utf16:
      for (std::uint64_t left = in.count(); left > 0; --left) in.number();
      return;
  }
  in.fail();
}

std::uint64_t read_scalar(Encoding encoding, Cursor& in) {
  std::size_t start = in.position();
  switch (encoding) {
    case Encoding::Byte: return in.byte();
    case Encoding::Float: in.skip(4); return 0;
    case Encoding::Double: in.skip(8); return 0;
    case Encoding::String: skip_string(in); return start;
    default: return in.number();
  }
}

}  // namespace

std::string read_string(Cursor& in, std::optional<std::uint64_t>& pool_key) {
  llvm::SmallVector<llvm::UTF16, 64> units;
  switch (static_cast<StringForm>(in.byte())) {
    case StringForm::Null:
    case StringForm::Empty: break;
    case StringForm::Pooled: pool_key = in.number(); break;
    case StringForm::Utf8: return in.skip(in.number()).str();
    case StringForm::Latin1: llvm::append_range(units, in.skip(in.number()).bytes()); break;
    case StringForm::Utf16:
      for (std::uint64_t left = in.count(); left > 0; --left) units.push_back(in.number());
      break;
    default: in.fail();
  }
  std::string text;
  llvm::convertUTF16ToUTF8String(units, text);
  return text;
}

llvm::Error Chunk::damaged_event(std::size_t offset) {
  return make_error("the event at its byte " + llvm::Twine(offset) + " is damaged");
}

bool Chunk::is_cut(StringRef bytes) {
  if (!starts_as_chunk(bytes)) return false;
  if (bytes.size() < header_size) return true;
  const std::uint64_t size = header_field(bytes, 8);
  return size > bytes.size() || size <= header_size || header_field(bytes, 24) == 0;
}

llvm::Expected<Chunk> Chunk::open(StringRef bytes, const Chunk* earlier) {
  if (!starts_as_chunk(bytes)) return make_error("it does not start as a JFR chunk does");
  if (bytes.size() < header_size) return make_error("truncated within its header");
  using llvm::support::endian::read16be;
  auto header = [&](std::size_t offset) { return header_field(bytes, offset); };
  unsigned major = read16be(bytes.data() + 4);
  if (major != 1 && major != 2) {
    return make_error("JFR format " + llvm::Twine(major) + "." + llvm::Twine(read16be(bytes.data() + 6)) +
                      " is not supported; record with JDK 11 or later");
  }
  std::uint64_t size = header(8);
  if (size > bytes.size()) {
    return make_error("truncated: " + llvm::Twine(bytes.size()) + " of its " + llvm::Twine(size) +
                      " bytes are there");
  }
  if (is_cut(bytes)) {
    return make_error("the JVM had not finished writing it; dump the recording with `jcmd PID JFR.dump`");
  }
  if (header(56) == 0) return make_error("its header is damaged");

  Chunk chunk;
  chunk.bytes_ = bytes.take_front(size);
  chunk.start_nanos_ = static_cast<std::int64_t>(map_key(header(32)));
  chunk.duration_seconds_ = static_cast<double>(header(40)) / 1e9;
  chunk.start_ticks_ = header(48);
  chunk.ticks_per_second_ = static_cast<double>(header(56));
  if (llvm::Error error = chunk.load_schema(header(24), earlier)) return error;
  if (llvm::Error error = chunk.for_each_event([&](std::uint64_t type, Cursor& in) {
        if (type == checkpoint_event) chunk.index_constants(in);
      })) {
    return error;
  }
  return chunk;
}

llvm::Error Chunk::load_schema(std::uint64_t offset, const Chunk* earlier) {
  Cursor in(bytes_, offset);
  std::uint64_t size = in.number();
  if (in.number() != metadata_event || in.failed()) return make_error("its metadata is damaged");
  for (int field = 0; field < 3; ++field) in.number();  // Time, duration and serial number.
  schema_bytes_ = bytes_.slice(in.position(), offset + size);
  if (earlier && earlier->schema_bytes_ == schema_bytes_) {
    schema_ = earlier->schema_;
  } else {
    Cursor body(schema_bytes_, 0);
    llvm::Expected<Schema> schema = read_schema(body);
    if (!schema) return schema.takeError();
    schema_ = std::make_shared<const Schema>(std::move(*schema));
  }
  for (const auto& [id, type] : schema_->types) {
    if (type.name == "java.lang.String") string_type_ = id;
  }
  return llvm::Error::success();
}

void Chunk::index_constants(Cursor& in) {
  for (int field = 0; field < 3; ++field) in.number();  // Time, duration and the way to the one before.
  in.byte();
  Record record;
  for (std::uint64_t pools = in.count(); pools > 0 && !in.failed(); --pools) {
    auto type = schema_->types.find(in.number());
    if (type == schema_->types.end()) return in.fail();
    for (std::uint64_t left = in.count(); left > 0 && !in.failed(); --left) {
      std::uint64_t key = in.number();
      constants_.try_emplace({map_key(type->first), key}, in.position());
      read(type->second, in, record);
    }
  }
}

void Chunk::read(const Type& type, Cursor& in, Record& record) const {
  record.resize_for_overwrite(type.fields.size() + 1);
  std::uint64_t* next = record.data();
  for (const Field& field : type.fields) {
    if (field.encoding == Encoding::Number || field.encoding == Encoding::Constant) {
      *next++ = in.number();
    } else if (field.encoding != Encoding::Array) {
      *next++ = read_scalar(field.encoding, in);
    } else {
      *next++ = in.position();
      for (std::uint64_t left = in.count(); left > 0 && !in.failed(); --left) {
        for (const Field& part : schema_->elements[field.target].fields) read_scalar(part.encoding, in);
      }
    }
  }
  *next = 0;
}

std::optional<Chunk::Value> Chunk::pooled(std::uint64_t pool, std::uint64_t key) const {
  auto found = constants_.find({map_key(pool), key});
  auto type = schema_->types.find(pool);
  if (found == constants_.end() || type == schema_->types.end()) return std::nullopt;
  Cursor in(bytes_, found->second);
  return Value(*this, type->second, in);
}

std::optional<Chunk::Value> Chunk::constant(const Type& type, std::size_t field, std::uint64_t key) const {
  if (field >= type.fields.size() || type.fields[field].encoding != Encoding::Constant) return std::nullopt;
  return pooled(type.fields[field].target, key);
}

std::optional<Chunk::Value> Chunk::Value::constant(StringRef field) const {
  std::size_t index = type_->index_of(field);
  return chunk_->constant(*type_, index, record_[index]);
}

std::string Chunk::Value::text_at(std::size_t index) const {
  std::optional<Value> holder = *this;
  // The longest chain: a field, the symbol that it names, and the pooled string in that.
  for (int step = 0; step < 3 && holder && index < holder->type_->fields.size(); ++step, index = 0) {
    std::uint64_t value = holder->record_[index];
    if (holder->type_->fields[index].encoding != Encoding::String) {
      holder = chunk_->constant(*holder->type_, index, value);
      continue;
    }
    Cursor in(chunk_->bytes_, value);
    std::optional<std::uint64_t> key;
    std::string text = read_string(in, key);
    if (!key) return text;
    holder = chunk_->pooled(chunk_->string_type_, *key);
  }
  return {};
}

void Chunk::Value::for_each(StringRef field,
                            llvm::function_ref<void(const Type&, const Record&)> visit) const {
  std::size_t index = type_->index_of(field);
  if (!has(field) || type_->fields[index].encoding != Encoding::Array) return;
  const Type& element = chunk_->schema_->elements[type_->fields[index].target];
  Cursor in(chunk_->bytes_, record_[index]);
  Record record;
  for (std::uint64_t left = in.count(); left > 0 && !in.failed(); --left) {
    chunk_->read(element, in, record);
    visit(element, record);
  }
}

}  // namespace jescape::alloc_model::jfr
