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

std::string Coding::description() const {
  constexpr std::array words{"numbers", "dates", "times of day", "categories", "labels"};
  return words.at(static_cast<std::size_t>(kind_));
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
  const std::string lower = lower_case(single_spaced(field));
  const std::optional<double> number = parse_number(field, decimal_comma);
  const auto is_alike = [&](const std::string& name) {
    return lower_case(single_spaced(name)) == lower || "'" + name == field ||
           (number && parse_number(name) == number);
  };
  if (std::count_if(names_.begin(), names_.end(), is_alike) != 1) {
    return std::nullopt;
  }
  return codes_.at(*std::find_if(names_.begin(), names_.end(), is_alike));
}

}  // namespace programs
