#include "report/law_section.hpp"

#include <algorithm>

#include "report/html.hpp"
#include "text/digits.hpp"

namespace programs {
namespace {

/// Such as "steel (70%), brass (30%)".
std::string level_weights(const MeasureSpec& spec) {
  std::vector<std::string> parts;
  for (const double level : spec.levels) {
    parts.push_back(text(spec.coding.text_of(level), " (",
                         roughly(100 * spec.marginal.density(level), 3), "%)"));
  }
  return abridged(parts);
}

std::string law_words(const InputLaw& law, Index axis) {
  if (const auto held = law.held.find(axis); held != law.held.end()) {
    return "held at " + law.codings[axis].text_of(held->second);
  }
  if (const auto spec = law.specs.find(axis); spec != law.specs.end()) {
    return !spec->second.levels.empty()
               ? level_weights(spec->second)
               : (spec->second.written.empty() ? "continuous" : spec->second.written);
  }
  if (std::ranges::count(law.region_axes, axis) > 0) {
    return "uniform over the region";
  }
  return law.samples_file.empty() ? "part of a joint measure"
                                  : "as in the samples of " + law.samples_file;
}

/// The 5% quantile, the median and the 95% quantile.
std::vector<std::string> typical_values(const MeasureSpec& spec) {
  constexpr double minutes_in_a_day = 1440;
  const bquad::Marginal& marginal = spec.marginal;
  const double range = marginal.quantile(0.95) - marginal.quantile(0.05);
  std::vector<std::string> cells;
  for (const double probability : {0.05, 0.5, 0.95}) {
    const double value = marginal.quantile(probability);
    if (!spec.levels.empty()) {
      cells.push_back(spec.coding.text_of(value));
    } else if (spec.coding.kind() == Coding::Kind::number) {
      cells.push_back(supported_text(
          value, std::min(range / 10, std::abs(value) > 1e-6 * range ? std::abs(value) : range)));
    } else {
      const double steps_in_day = range > 10 ? 1 : minutes_in_a_day;
      cells.push_back(spec.coding.text_of(std::round(value * steps_in_day) / steps_in_day));
    }
  }
  return cells;
}

}  // namespace

std::string law_section(const InputLaw& law, const std::vector<std::string>& inputs) {
  std::vector<std::vector<std::string>> rows{{"Input", "Law", "5%", "Median", "95%"}};
  for (Index axis = 0; axis < std::ssize(inputs); ++axis) {
    std::vector<std::string> row{inputs[axis], law_words(law, axis)};
    if (law.specs.contains(axis) && !law.held.contains(axis) &&
        law.codings[axis].kind() != Coding::Kind::category) {
      std::ranges::copy(typical_values(law.specs.at(axis)), std::back_inserter(row));
    }
    row.resize(law.specs.empty() ? 2 : rows[0].size());
    rows.push_back(row);
  }
  rows[0].resize(rows[1].size());
  std::string remarks;
  if (!law.correlations.empty()) {
    remarks += " Their rank correlations are " + joined(law.correlations) + ".";
  }
  if (law.on_sphere()) {
    remarks += " The region is " + sphere_text(*law.region) + ".";
  }
  return element("h2", "How the inputs vary") + html_table(rows) +
         (inputs.size() > 1
              ? element("p", (law.is_independent ? "The inputs are independent."
                                                 : "The inputs depend on each other.") +
                                 remarks)
              : "");
}

}  // namespace programs
