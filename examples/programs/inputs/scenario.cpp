#include "inputs/scenario.hpp"

#include <algorithm>
#include <limits>

#include "table/names.hpp"

namespace programs {
namespace {

Assignment named_value(const std::string& option, const std::string& given, const char* form) {
  Assignment assignment = parse_assignment(given);
  require(!assignment.column.empty() && !assignment.value.empty(), option, " is ", in_quotes(given),
          ", but must be ", form);
  return assignment;
}

Assignment limit_parts(const std::string& given) {
  return named_value("--within", given, "NAME=LOW:HIGH, as in gain=0.9:1.1 or stress=:200");
}

std::vector<Limit> parse_limits(const std::vector<std::string>& texts,
                                const std::vector<std::string>& targets) {
  std::vector<Limit> limits;
  for (const std::string& given : texts) {
    const auto [name, ends] = limit_parts(given);
    const bquad::Interval range = parse_range("--within for " + in_quotes(name), ends);
    require(std::isfinite(range.lower) || std::isfinite(range.upper), "--within for ",
            in_quotes(name), " has neither a lower nor an upper end");
    for (const std::size_t place : names_chosen_by("--within", name, targets, "outputs")) {
      const auto target = static_cast<Index>(place);
      require(std::ranges::count(limits, target, &Limit::target) == 0,
              "--within is given twice for ", in_quotes(targets[place]));
      limits.push_back({target, range});
    }
  }
  return limits;
}

/// A density may vanish at the very end of its range, which can still be held.
bool is_within_law(const MeasureSpec& spec, double value) {
  const bquad::Marginal& law = spec.marginal;
  const double step = spec.levels.empty() ? 1e-9 * (law.quantile(0.75) - law.quantile(0.25)) : 0;
  return law.density(value) > 0 || law.density(value - step) > 0 || law.density(value + step) > 0;
}

std::map<Index, double> parse_held(const std::vector<std::string>& texts, const Inputs& inputs,
                                   const InputLaw& law) {
  std::map<Index, double> held;
  for (const std::string& given : texts) {
    const auto [name, written] = named_value("--given", given, "NAME=VALUE, as in load=45");
    const Index axis = inputs.axis("--given", name);
    require(law.samples_file.empty() && std::ranges::count(law.region_axes, axis) == 0,
            "--given cannot hold ", in_quotes(name), ", which is an input of ",
            law.region ? "--region" : "--samples", "; it needs a --measure of its own");
    Coding coding = law.codings[axis];
    const std::optional<double> value = coding.read(written, false);
    require(value && std::isfinite(*value), "--given holds ", in_quotes(name), " at ",
            in_quotes(written), ", but its values are ",
            coding.categories().empty() ? coding.description() : abridged(coding.categories()));
    if (const auto spec = law.specs.find(axis); spec != law.specs.end()) {
      require(is_within_law(spec->second, *value), "--given holds ", in_quotes(name), " at ",
              written, ", which is outside its law", spec->second.written.empty() ? "" : ", ",
              spec->second.written);
    }
    require(held.emplace(axis, *value).second, "--given is given twice for ", in_quotes(name));
  }
  return held;
}

InputGroup parse_group(const std::string& given, const Inputs& inputs) {
  const auto [name, list] = named_value("--group", given, "NAME=A,B, as in shape=width,height");
  InputGroup group{name, {}};
  for (std::size_t start = 0; start <= list.size();) {
    // An input's name may have commas of its own, so the longest that is one is taken.
    std::size_t end = list.size();
    const auto member = [&, &all = list] {
      return std::string(trimmed(all.substr(start, end - start)));
    };
    while (member().find(',') != std::string::npos &&
           std::ranges::count(inputs.names(), member()) == 0) {
      end = list.rfind(',', end - 1);
    }
    if (is_pattern_among(member(), inputs.names())) {
      for (const std::size_t axis :
           names_chosen_by("--group", member(), inputs.names(), "inputs")) {
        group.inputs.push_back(static_cast<Index>(axis));
      }
    } else {
      group.inputs.push_back(inputs.axis("--group", member()));
    }
    start = end + 1;
  }
  for (const Index axis : group.inputs) {
    require(std::ranges::count(group.inputs, axis) == 1, "--group ", in_quotes(name), " has ",
            in_quotes(inputs.names()[axis]), " twice");
  }
  return group;
}

}  // namespace

std::vector<std::string> ScenarioOptions::limited_names() const {
  std::vector<std::string> names;
  for (const std::string& given : limits) {
    names.push_back(limit_parts(given).column);
  }
  return names;
}

Scenario::Scenario(const ScenarioOptions& options, const Inputs& inputs, const InputLaw& law,
                   const std::vector<std::string>& targets)
    : limits(parse_limits(options.limits, targets)), held(parse_held(options.held, inputs, law)) {
  for (const std::string& given : options.groups) {
    groups.push_back(parse_group(given, inputs));
    require(std::ranges::count(groups, groups.back().name, &InputGroup::name) == 1,
            "--group is given twice for ", in_quotes(groups.back().name));
  }
}

InputLaw holding(InputLaw law, const std::map<Index, double>& held) {
  std::vector<double> lengths{1};
  for (const auto& [axis, spec] : law.specs) {
    lengths.push_back(held.contains(axis) ? 1 : spec.mass);
  }
  if (std::ranges::any_of(law.specs, [](const auto& each) { return each.second.mass != 1; })) {
    const double total = law.factor / law.volume;
    law.volume = bquad::Lebesgue(0, lengths).mass();
    law.factor = total * law.volume;
  }
  law.held = held;
  return law;
}

std::pair<std::vector<double>, std::vector<double>> limit_ends(const std::vector<Limit>& limits,
                                                               Index outputs) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  std::vector lower(outputs, -endless);
  std::vector upper(outputs, endless);
  for (const auto& [target, range] : limits) {
    lower[target] = range.lower;
    upper[target] = range.upper;
  }
  return {lower, upper};
}

}  // namespace programs
