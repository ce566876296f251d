#include "table/values/notation.hpp"

#include <algorithm>
#include <cmath>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

constexpr std::string_view decimal_marks = ".,";

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }
const char* mark_name(char mark) { return mark == '.' ? "point" : "comma"; }

/// The field without this separator, if that parts its whole digits in threes.
std::optional<std::string> ungrouped(std::string_view field, std::string_view separator) {
  const auto digits_from = [&](std::size_t at) {
    return std::min(field.find_first_not_of("0123456789", at), field.size()) - at;
  };
  const std::size_t first = field.find_first_of("0123456789.,");
  if (first == std::string_view::npos || field[first] == '0' || digits_from(first) == 0 ||
      digits_from(first) > 3) {
    return std::nullopt;
  }
  std::size_t at = first + digits_from(first);
  std::string plain(field.substr(0, at));
  for (; field.substr(at).starts_with(separator) && digits_from(at + separator.size()) == 3;
       at += separator.size() + 3) {
    plain += field.substr(at + separator.size(), 3);
  }
  // No one groups the digits before an exponent.
  const bool is_grouped = plain.size() < at && (at == field.size() ||
                                                field.substr(at).find_first_of(decimal_marks) == 0);
  return is_grouped ? std::optional(plain.append(field.substr(at))) : std::nullopt;
}

/// Its value where this is the decimal mark.
std::optional<double> reading(std::string_view field, char mark) {
  const char other = other_mark(mark);
  const auto read_plain = [&](std::string_view plain) {
    return plain.find(other) == std::string_view::npos ? parse_number(plain, true) : std::nullopt;
  };
  if (const std::optional<double> value = read_plain(field)) {
    return value;
  }
  // Then come a narrow no-break space, a thin space and Swiss apostrophes.
  for (const std::string_view separator : std::initializer_list<std::string_view>{
           {&other, 1}, " ", no_break_space, "\xE2\x80\xAF", "\xE2\x80\x89", "'", "\xE2\x80\x99"}) {
    if (const std::optional<std::string> plain = ungrouped(field, separator)) {
      return read_plain(*plain);
    }
  }
  return std::nullopt;
}

char first_mark(std::string_view field) {
  const auto mark = std::ranges::find_if(field, [](char c) { return c == '.' || c == ','; });
  return mark != field.end() ? *mark : '\0';
}

double size_as_decimal(std::string_view field) {
  return std::abs(parse_number(field, true).value_or(0));
}

}  // namespace

bool looks_numeric(std::string_view field) {
  field = field.ends_with('%') ? trimmed(field.substr(0, field.size() - 1)) : field;
  return reading(field, '.') || reading(field, ',');
}

Notation::Notation(const FormatHints& hints, char separator) : separator_(separator) {
  if (hints.decimal_comma || hints.decimal_point) {
    stated_ = hints.decimal_comma ? ',' : '.';
    // A secondary table may come from another program, so there the flag settles only its own mark.
    mark_ = hints.is_secondary ? '\0' : stated_;
    groups_by_marks_ = !hints.is_secondary;
  }
}

void Notation::observe(std::string_view field) {
  const std::optional<double> pointed = reading(field, '.');
  if (first_mark(field) == 0) {
    const double size = pointed && std::isfinite(*pointed) ? std::abs(*pointed) : 0;
    has_plain_thousands_ = has_plain_thousands_ || size >= 1000;
    largest_whole_ = std::max(largest_whole_, size);
    return;
  }
  const bool takes_comma = reading(field, ',').has_value();
  if (pointed && takes_comma) {
    if (least_ambiguous_.empty() || size_as_decimal(field) < size_as_decimal(least_ambiguous_)) {
      least_ambiguous_ = field;
    }
  } else if (const char mark = pointed ? '.' : ',';
             (pointed || takes_comma) && mark_ != other_mark(mark)) {
    mark_ = mark;
    groups_by_marks_ = groups_by_marks_ || field.find(other_mark(mark)) != std::string_view::npos;
  }
}

void Notation::observe(const Notation& neighbour) {
  if (neighbour.mark_ != 0 && neighbours_.find(neighbour.mark_) == std::string::npos) {
    neighbours_ += neighbour.mark_;
  }
}

std::optional<bool> Notation::marks_decimals(char mark) const {
  if (mark_ != 0) {
    return mark == mark_ || groups_by_marks_ ? std::optional(mark == mark_) : std::nullopt;
  }
  if (mark == stated_ || (has_plain_thousands_ && mark == '.')) {
    return true;
  }
  // As 962 beside 1.039, which would be its neighbour if the mark parted thousands.
  const bool suggests_thousands =
      !has_plain_thousands_ && largest_whole_ >= 100 && size_as_decimal(least_ambiguous_) < 100;
  // Where commas mark decimals, a sheet saves with semicolons or tabs.
  const bool may_be_continental = separator_ == ';' || (separator_ == '\t' && largest_whole_ > 0);
  const bool is_usual =
      neighbours_.empty() ? mark == '.' && !may_be_continental : neighbours_ == std::string{mark};
  return is_usual && !suggests_thousands ? std::optional(true) : std::nullopt;
}

std::optional<double> Notation::read(std::string_view field) {
  if (mark_ != 0 && !has_read_ambiguous_ &&
      (mark_ == '.' || field.find('.') == std::string_view::npos)) [[likely]] {
    if (const std::optional<double> value = parse_number(field, mark_ == ',')) {
      return value;
    }
  }
  // Whole numbers say nothing new once one as large has been seen.
  if (const std::optional<double> whole =
          first_mark(field) == 0 ? parse_number(field) : std::nullopt;
      whole && std::abs(*whole) <= largest_whole_ && !has_read_ambiguous_) {
    return whole;
  }
  observe(field);
  // A later row may unsettle what was taken for a decimal.
  if (has_read_ambiguous_ && marks_decimals(first_mark(least_ambiguous_)) != true) {
    refuse(least_ambiguous_);
  }
  has_read_ambiguous_ = has_read_ambiguous_ && mark_ == 0;
  const char mark = first_mark(field);
  if (mark == 0) {
    return reading(field, '.');
  }
  if (reading(field, '.') && reading(field, ',')) {
    const std::optional<bool> is_decimal = marks_decimals(mark);
    if (!is_decimal) {
      refuse(field);
    }
    has_read_ambiguous_ = mark_ == 0;
    return reading(field, *is_decimal ? mark : other_mark(mark));
  }
  const std::optional<double> value = reading(field, mark_ != 0 ? mark_ : '.');
  if (!value && mark_ != 0 && reading(field, other_mark(mark_))) {
    fail(in_quotes(field), " has a decimal ", mark_name(other_mark(mark_)), ", but ",
         mark_ == stated_ ? text("--decimal-", mark_name(mark_), " was given")
                          : text("the column uses decimal ", mark_name(mark_), "s"),
         "; save the file with one decimal mark");
  }
  return value;
}

void Notation::refuse(std::string_view field) const {
  const char other = other_mark(first_mark(field));
  const bool is_mixed = mark_ == other || neighbours_.find(other) != std::string::npos;
  fail("the ", mark_name(first_mark(field)), " in ", in_quotes(field),
       " could mark decimals or thousands",
       is_mixed ? text(", and the file uses decimal ", mark_name(other), "s elsewhere") : "", "; ",
       stated_ == 0 ? "say which mark is decimal with --decimal-point or --decimal-comma, or " : "",
       "save it with one decimal mark and no thousands separators");
}

}  // namespace programs
