#pragma once

// Plain data, in the shapes that JSON has. What a record is asked for may have come from a file, so
// every accessor checks it, and throws `std::invalid_argument` with the field's name.
// Read a record into named values, not into nested braces: if an initialiser there throws, GCC 12
// destroys the inner aggregate twice.

#include <bquad/core/errors.hpp>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bquad::detail {

/// A number, a text, an array of numbers, a list of records, or named ones. Copies are cheap.
class Record {
 public:
  enum class Kind : std::uint8_t { number, text, numbers, list, fields };
  struct Field;

  /// Stands for any size, where one is expected.
  static constexpr Index any_size = -1;

  Record(double number);
  template <std::integral Whole>
  Record(Whole number) : Record(static_cast<double>(number)) {}
  Record(std::string words);
  Record(const char* words) : Record(std::string(words)) {}
  Record(const Vector& numbers);
  Record(const std::vector<Index>& numbers);
  /// As a list of its columns.
  Record(const Matrix& numbers);
  Record(std::initializer_list<Field> fields);

  static Record list(std::vector<Record> items);
  static Record of_fields(std::vector<Field> fields);

  /// With one more field.
  [[nodiscard]] Record with(std::string name, const Record& value) const;

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const Record& operator[](std::string_view name) const;
  [[nodiscard]] const std::vector<Field>& fields() const;
  [[nodiscard]] const std::vector<Record>& items() const;
  [[nodiscard]] const std::string& words() const;

  /// Any double, or only a finite one.
  [[nodiscard]] double value() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] bool flag() const { return index(2) == 1; }
  /// A whole number from 0, below `end`.
  [[nodiscard]] Index index(Index end) const;
  [[nodiscard]] std::vector<Index> indices(Index end) const;

  /// Any doubles, or only finite ones.
  [[nodiscard]] const Vector& values(Index size = any_size) const;
  [[nodiscard]] const Vector& numbers(Index size = any_size) const;
  [[nodiscard]] Matrix matrix(Index rows = any_size, Index columns = any_size) const;

  /// It changes with any value, but not with the order of fields.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  struct Content;

  Record() = default;

  [[nodiscard]] const Content& as(Kind wanted, const char* description) const;
  [[nodiscard]] Index whole(double number, Index end) const;
  void require_size(Index found, Index wanted, const char* of_what) const;

  std::shared_ptr<const Content> content_;
  std::string name_ = "an item";
};

struct Record::Field {
  Field(std::string key, Record content) : name(std::move(key)), value(std::move(content)) {}

  std::string name;
  Record value;
};

/// A list with a record for each item.
template <class Items, class Function>
Record record_each(const Items& items, Function record_of) {
  std::vector<Record> records;
  records.reserve(items.size());
  for (const auto& item : items) {
    records.push_back(record_of(item));
  }
  return Record::list(std::move(records));
}

/// The members of a file are sound, but this release cannot rebuild them.
struct UnknownMember : Unsupported {
  using Unsupported::Unsupported;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/records/record.ipp>
#endif
