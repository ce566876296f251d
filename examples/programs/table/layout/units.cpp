#include "table/layout/units.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

namespace programs {
namespace {

bool is_listed(std::string_view word, std::string_view list) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

bool is_symbol(std::string_view word) {
  constexpr std::string_view prefixed =
      " m g s A K mol Hz N Pa J W Wh C V F S T H L l M eV bar rad t Bq Gy Sv ohm Ohm ";
  constexpr std::string_view others =
      " h hr min sec d day days yr year years a deg degC degF degrees ft in lb psi ppm ppb rpm dB "
      "ha atm pct percent meters metres seconds hours count UTC ";
  return is_listed(word, prefixed) || is_listed(word, others) ||
         (std::string_view("pnumcdhkMG").find(word[0]) != std::string_view::npos &&
          is_listed(word.substr(1), prefixed));
}

/// Such as W/m2, kg m^-3, % or °C: every run of letters is a unit's symbol.
bool is_unit(std::string_view field) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
  for (auto start = field.begin();
       (start = std::find_if(start, field.end(), is_letter)) != field.end();) {
    const auto end = std::find_if_not(start, field.end(), is_letter);
    if (!is_symbol({start, end})) {
      return false;
    }
    start = end;
  }
  return true;
}

}  // namespace

// Units may also be in brackets, or repeat, or have a dash for none; names do none of these.
bool is_units_row(const std::vector<std::string>& fields) {
  const auto cannot_be_name = [&](const std::string& field) {
    return field == "-" || (!field.empty() && std::count(fields.begin(), fields.end(), field) > 1);
  };
  return std::any_of(fields.begin(), fields.end(), cannot_be_name) ||
         std::all_of(fields.begin(), fields.end(), [](const std::string& field) {
           return field.find_first_of("([") == 0 || is_unit(field);
         });
}

}  // namespace programs
