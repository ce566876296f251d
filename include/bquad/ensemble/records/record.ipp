#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/records/record.hpp>
#include <cmath>
#include <limits>
#include <utility>

namespace bquad::detail {

struct Record::Content {
  Kind kind;
  Vector numbers{};
  std::string words{};
  std::vector<Record> items{};
  std::vector<Field> fields{};
};

BQUAD_INLINE Record::Record(double number)
    : content_(shared_new<const Content>(Content{Kind::number, Vector::Constant(1, number)})) {}

BQUAD_INLINE Record::Record(std::string words)
    : content_(shared_new<const Content>(Content{Kind::text, {}, std::move(words)})) {}

BQUAD_INLINE Record::Record(const Vector& numbers)
    : content_(shared_new<const Content>(Content{Kind::numbers, numbers})) {}

BQUAD_INLINE Record::Record(const std::vector<Index>& numbers)
    : Record(tabulate(std::ssize(numbers),
                      [&](Index i) { return static_cast<double>(numbers[i]); })) {}

BQUAD_INLINE Record::Record(const Matrix& numbers) {
  std::vector<Record> columns;
  for (Index column = 0; column < numbers.cols(); ++column) {
    columns.emplace_back(Vector(numbers.col(column)));
  }
  content_ = list(std::move(columns)).content_;
}

BQUAD_INLINE Record::Record(std::initializer_list<Field> fields)
    : content_(of_fields(fields).content_) {}

BQUAD_INLINE Record Record::list(std::vector<Record> items) {
  Record record;
  record.content_ = shared_new<const Content>(Content{Kind::list, {}, {}, std::move(items)});
  return record;
}

BQUAD_INLINE Record Record::of_fields(std::vector<Field> fields) {
  for (Field& field : fields) {
    field.value.name_ = '"' + field.name + '"';
  }
  Record record;
  record.content_ = shared_new<const Content>(Content{Kind::fields, {}, {}, {}, std::move(fields)});
  return record;
}

BQUAD_INLINE Record Record::with(std::string name, const Record& value) const {
  std::vector<Field> all = fields();
  all.emplace_back(std::move(name), value);
  return of_fields(std::move(all));
}

BQUAD_INLINE Record::Kind Record::kind() const { return content_->kind; }

BQUAD_INLINE bool Record::has(std::string_view name) const {
  return std::any_of(fields().begin(), fields().end(),
                     [&](const Field& field) { return field.name == name; });
}

BQUAD_INLINE const Record& Record::operator[](std::string_view name) const {
  for (const Field& field : fields()) {
    if (field.name == name) {
      return field.value;
    }
  }
  fail(name_, " lacks \"", name, '"');
}

BQUAD_INLINE const std::vector<Record::Field>& Record::fields() const {
  return as(Kind::fields, "an object").fields;
}

// An empty list cannot be told from an empty array of numbers.
BQUAD_INLINE const std::vector<Record>& Record::items() const {
  return kind() == Kind::numbers && values().size() == 0 ? content_->items
                                                         : as(Kind::list, "a list").items;
}

BQUAD_INLINE const std::string& Record::words() const { return as(Kind::text, "a text").words; }

BQUAD_INLINE double Record::value() const { return as(Kind::number, "a number").numbers[0]; }

BQUAD_INLINE double Record::number() const { return require_finite(name_, value()); }

BQUAD_INLINE Index Record::index(Index end) const { return whole(value(), end); }

BQUAD_INLINE std::vector<Index> Record::indices(Index end) const {
  std::vector<Index> found;
  for (const double each : values()) {
    found.push_back(whole(each, end));
  }
  return found;
}

BQUAD_INLINE const Vector& Record::values(Index size) const {
  const Vector& found = as(Kind::numbers, "an array of numbers").numbers;
  require_size(found.size(), size, " numbers");
  return found;
}

BQUAD_INLINE const Vector& Record::numbers(Index size) const {
  require_all_finite(name_, values(size));
  return content_->numbers;
}

BQUAD_INLINE Matrix Record::matrix(Index rows, Index columns) const {
  const std::vector<Record>& all = items();
  require_size(std::ssize(all), columns, " columns");
  rows = rows == any_size && !all.empty() ? all.front().values().size() : rows;
  for (const Record& column : all) {
    require_size(column.values().size(), rows, " rows in a column");
  }
  return tabulate(std::max<Index>(rows, 0), std::ssize(all),
                  [&](Index row, Index column) { return all[column].content_->numbers[row]; });
}

// By the FNV-1a recurrence, on whole words, with a shift that brings the high bits down.
BQUAD_INLINE std::uint64_t Record::digest() const {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto take = [&](std::uint64_t word) {
    hash = (hash ^ word) * 0x100000001b3;
    hash ^= hash >> 32U;
  };
  constexpr double greatest = std::numeric_limits<double>::max();
  for (const double each : content_->numbers) {  // as far as a file keeps them apart
    take(each > 0 || each < 0 ? std::bit_cast<std::uint64_t>(std::clamp(each, -greatest, greatest))
                              : 0);
  }
  for (const char each : content_->words) {
    if (const auto code = static_cast<unsigned char>(each); code < 0x80) {
      take(code);
    }
  }
  for (const Record& item : content_->items) {
    take(item.digest());
  }
  for (const Field& field : content_->fields) {
    hash += list({Record(field.name), field.value}).digest();
  }
  return hash;
}

BQUAD_INLINE const Record::Content& Record::as(Kind wanted, const char* description) const {
  require(kind() == wanted, name_, " must be ", description);
  return *content_;
}

BQUAD_INLINE Index Record::whole(double number, Index end) const {
  require(number >= 0 && number < static_cast<double>(end) && number == std::floor(number), name_,
          " has ", number, ", but must have a whole number from 0, below ", end);
  return static_cast<Index>(number);
}

BQUAD_INLINE void Record::require_size(Index found, Index wanted, const char* of_what) const {
  require(wanted == any_size || found == wanted, name_, " has ", found, of_what,
          ", but the other sizes imply ", wanted);
}

}  // namespace bquad::detail
