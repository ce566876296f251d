#include "table/coding.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {

Coding::Coding(std::vector<std::string> categories)
    : kind_(Kind::category), names_(std::move(categories)) {
  for (const std::string& name : names_) {
    require(!name.empty(), "a category has no name");
    require(codes_.emplace(name, static_cast<double>(codes_.size())).second, "the category ",
            in_quotes(name), " is given twice");
  }
}

Coding Coding::of_fields(const std::vector<std::string>& fields) {
  Coding dates(Kind::time);
  int lead = 0;
  for (const std::string& field : fields) {
    if (parse_number(field, true)) {
      --lead;
    } else if (const std::optional<WrittenDate> date = WrittenDate::parse(field)) {
      ++lead;
      dates.kind_ = date->has_day() ? Kind::date : dates.kind_;
      dates.order_ = dates.order_ == DayOrder::unknown ? date->order_shown() : dates.order_;
    }
  }
  return lead > 0 ? dates : Coding();
}

std::string Coding::description() const {
  constexpr std::array words{"numbers", "dates", "times of day", "categories", "labels"};
  return words.at(static_cast<std::size_t>(kind_));
}

std::optional<double> Coding::read(std::string_view field, bool decimal_comma) {
  switch (kind_) {
    case Kind::number:
      return parse_number(field, decimal_comma);
    case Kind::category:
      return category_code(field, decimal_comma);
    case Kind::label:
      return codes_.emplace(field, static_cast<double>(codes_.size())).first->second;
    default:
      const std::optional<WrittenDate> date = WrittenDate::parse(field);
      return date && date->has_day() == (kind_ == Kind::date) ? std::optional(date->days(order_))
                                                              : std::nullopt;
  }
}

std::string Coding::text_of(double value) const {
  switch (kind_) {
    case Kind::date:
      return date_text(value);
    case Kind::time:
      return time_text(value);
    case Kind::category:
      return names_.at(static_cast<std::size_t>(value));
    default:
      return exact_text(value);
  }
}

// A spreadsheet may change a name's case, write 1 as 1.0, or keep the mark that guards a formula.
std::optional<double> Coding::category_code(std::string_view field, bool decimal_comma) const {
  if (const auto exact = codes_.find(field); exact != codes_.end()) {
    return exact->second;
  }
  const std::string lower = lower_case(field);
  const std::optional<double> number = parse_number(field, decimal_comma);
  const auto is_alike = [&](const std::string& name) {
    return lower_case(name) == lower || "'" + name == field ||
           (number && parse_number(name) == number);
  };
  if (std::count_if(names_.begin(), names_.end(), is_alike) != 1) {
    return std::nullopt;
  }
  return codes_.at(*std::find_if(names_.begin(), names_.end(), is_alike));
}

}  // namespace programs
