#include "report/curve/curve.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "text/advice.hpp"

namespace programs {
namespace {

bool is_numeral(char c) { return c >= '0' && c <= '9'; }

/// What the names all start with, short of any part of the number that follows.
std::string_view shared_stem(const std::vector<std::string>& names) {
  std::string_view stem = names[0];
  for (const std::string& name : names) {
    stem = stem.substr(0, std::ranges::mismatch(stem, name).in1 - stem.begin());
  }
  // A point or a dash just after a word parts it from the number, as in day.1 and day-1.
  const auto ends_in_number = [&] {
    const char before = stem.size() > 1 ? stem[stem.size() - 2] : ' ';
    return is_numeral(stem.back()) || (stem.back() == '.' && is_numeral(before)) ||
           (stem.back() == '-' && std::string_view(" _=([").find(before) != std::string_view::npos);
  };
  while (!stem.empty() && ends_in_number()) {
    stem.remove_suffix(1);
  }
  return stem;
}

/// What they all end with, short of any part of the number before it.
std::string shared_ending(const std::vector<std::string>& names, std::size_t stem) {
  std::string_view ending = std::string_view(names[0]).substr(stem);
  for (const std::string& name : names) {
    while (!std::string_view(name).substr(stem).ends_with(ending)) {
      ending.remove_prefix(1);
    }
  }
  ending.remove_prefix(std::min(ending.find_first_not_of("0123456789."), ending.size()));
  return std::string(ending);
}

}  // namespace

std::optional<Curve> Curve::of(const std::vector<std::string>& names, bool alike) {
  constexpr std::size_t fewest_outputs = 3;
  if (names.size() < fewest_outputs) {
    return std::nullopt;
  }
  const std::string_view stem = shared_stem(names);
  const std::string ending = shared_ending(names, stem.size());
  Curve curve;
  for (const std::string& name : names) {
    const std::optional<double> number =
        parse_number(name.substr(stem.size(), name.size() - stem.size() - ending.size()));
    if (number && std::isfinite(*number)) {
      curve.positions.push_back(*number);
    }
  }
  if (std::set(curve.positions.begin(), curve.positions.end()).size() == names.size()) {
    const std::string word(stem.substr(0, stem.find_last_not_of(" _=-.") + 1));
    const bool is_whole = !word.empty() && ending.empty();
    curve.axis =
        is_whole ? word
                 : (stem.empty() && ending.empty() ? "position" : text("# in ", stem, "#", ending));
    return curve;
  }
  curve = {"order of the columns", std::vector<double>(names.size())};
  std::iota(curve.positions.begin(), curve.positions.end(), 1.0);
  return alike ? std::optional(curve) : std::nullopt;
}

bool Curve::is_long() const {
  constexpr std::size_t most_outputs_in_full = 8;
  return positions.size() > most_outputs_in_full;
}

std::vector<std::size_t> Curve::order() const {
  std::vector<std::size_t> outputs(positions.size());
  std::iota(outputs.begin(), outputs.end(), 0);
  std::ranges::sort(outputs, {}, [&](std::size_t output) { return positions[output]; });
  return outputs;
}

std::vector<bquad::Warning> pooled_warnings(const std::vector<std::string>& names,
                                            const std::vector<Answers>& answers, bool has_flags) {
  struct Pool {
    bquad::Warning first;
    std::vector<std::string> outputs{};
    bool is_uniform = true;
  };
  std::vector<Pool> pools;
  for (std::size_t output = 0; output < names.size(); ++output) {
    for (const bquad::Warning& warning : answers[output].warnings) {
      auto pool = std::ranges::find_if(pools, [&](const Pool& each) {
        return each.first.code == warning.code && each.outputs.back() != names[output];
      });
      pool = pool != pools.end() ? pool : pools.insert(pool, Pool{warning});
      pool->outputs.push_back(names[output]);
      pool->is_uniform = pool->is_uniform && pool->first == warning;
    }
  }
  std::vector<bquad::Warning> warnings;
  for (const auto& [first, outputs, is_uniform] : pools) {
    const std::string message = has_flags ? in_flags(first) : first.message;
    const bool is_general = is_uniform && outputs.size() == names.size();
    const std::string others = abridged({outputs.begin() + 1, outputs.end()});
    warnings.push_back(
        {first.code, is_general
                         ? message
                         : text("For ", outputs[0], ": ", message,
                                others.empty() ? "" : " The like holds for " + others + ".")});
  }
  return warnings;
}

}  // namespace programs
