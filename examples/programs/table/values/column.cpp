#include "table/values/column.hpp"

#include <algorithm>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

/// Whether it is a number with a unit, a currency's sign or brackets around it.
bool holds_a_number(std::string_view field) {
  const std::size_t first = field.find_first_of("0123456789");
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  return first != std::string_view::npos &&
         std::none_of(field.begin(), field.begin() + first, is_letter) &&
         looks_numeric(field.substr(first, field.find_last_of("0123456789") + 1 - first));
}

}  // namespace

std::optional<double> Coding::read(std::string_view field, bool decimal_comma, DayOrder order) {
  switch (kind_) {
    case Kind::number:
      return parse_number(field, decimal_comma);
    case Kind::category:
      return category_code(field, decimal_comma);
    case Kind::label:
      return codes_.emplace(field, static_cast<double>(codes_.size())).first->second;
    default:
      const std::optional<WrittenDate> date = WrittenDate::parse(field);
      return date && date->has_day() == (kind_ == Kind::date) ? std::optional(date->days(order))
                                                              : std::nullopt;
  }
}

Column::Column(const std::vector<std::string>& leading, Notation notation)
    : notation_(std::move(notation)) {
  int numbers = 0;
  int dates = 0;
  int words = 0;
  bool has_days = false;
  for (const std::string& field : leading) {
    if (looks_numeric(field)) {
      ++numbers;
    } else if (const std::optional<WrittenDate> date = WrittenDate::parse(field)) {
      ++dates;
      has_days = has_days || date->has_day();
      order_ = order_ == DayOrder::unknown ? date->order_shown() : order_;
    } else if (!field.empty() && !marks_failure(field)) {
      ++words;
      text_example_ = field;
    }
  }
  has_values_ = numbers + dates > 0 && numbers + dates >= words;
  if (numbers + dates > 0) {
    text_example_.reset();
  }
  if (dates > numbers) {
    coding_ = Coding(has_days ? Coding::Kind::date : Coding::Kind::time);
  } else if (has_values_) {
    for (const std::string& field : leading) {
      notation_.observe(field);
    }
  }
}

std::optional<double> Column::read(std::string_view field) {
  return coding_.kind() == Coding::Kind::number
             ? notation_.read(field)
             : coding_.read(field, notation_.has_decimal_commas(), order_);
}

std::string Column::complaint_about(std::string_view field) const {
  const std::string shown = in_quotes(field);
  switch (coding_.kind()) {
    case Coding::Kind::category:
      return "the measure lacks the category " + shown + "; it has " +
             joined(coding_.categories()) + ". Add it, with a weight of 0 if it does not occur";
    case Coding::Kind::date:
      return shown +
             " is not a date in a form that is read; write it as 2024-03-01 or "
             "2024-03-01T14:30:05+01:00";
    case Coding::Kind::time:
      return shown + " is not a time of day in a form that is read; write it as 14:30:05";
    default:
      break;
  }
  if (field.ends_with('%') && looks_numeric(field)) {
    return shown +
           " is a percentage, which could count in hundredths or in ones; save the column "
           "as plain numbers, in the units of its measure";
  }
  if (WrittenDate::parse(field)) {
    return shown +
           " is a date or a time among numbers; if a spreadsheet made it of a number, "
           "mend it";
  }
  if (holds_a_number(field)) {
    return shown +
           " is not a number, since it has a unit or another sign beside its digits; save "
           "plain numbers" +
           (has_values_ ? "" : ", or if the column is a label, give --ignore");
  }
  if (has_values_ && std::ranges::any_of(field, [](unsigned char c) { return c > '~'; })) {
    return shown + " is not a number, since it has characters that are not ASCII; type it again";
  }
  return shown + " is not a number; " +
         (has_values_ ? "mend it"
                      : "if the column is a label, give --ignore, and if it holds categories, give "
                        "it a categorical --measure");
}

}  // namespace programs
