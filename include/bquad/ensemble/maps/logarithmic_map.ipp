#pragma once

#include <algorithm>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/logarithmic_map.hpp>
#include <cmath>
#include <optional>
#include <vector>

namespace bquad::detail {

/// The log-likelihood of levels that are uniform in t, over that of levels uniform in u.
inline double spacing_lead(const LogarithmicAxis& axis, const std::vector<double>& levels) {
  double total = 0;
  for (const double level : levels) {
    total -= std::log(axis.slope(axis.mapped(level)));
  }
  return total;
}

inline std::optional<LogarithmicAxis> logarithmic_axis(Index axis, const LocalLaw& law,
                                                       const Vector& column) {
  std::vector<double> levels(column.begin(), column.end());
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  const double rounding = std::sqrt(epsilon) * std::abs(law.location);
  const auto first_inside = std::upper_bound(levels.begin(), levels.end(), law.location + rounding);
  if (law.family != LocalLaw::Family::uniform || first_inside == levels.end() ||
      levels.front() < law.location - rounding) {
    return std::nullopt;
  }
  // Any smaller shift would gain without limit from a row on the bound.
  const double least = std::max((*first_inside - law.location) / law.scale, epsilon);
  LogarithmicAxis best{axis, law.location, law.scale};
  double lead = spacing_lead(best, levels);
  constexpr double steps_per_octave = 2;
  for (int step = 0; least * std::exp2(step / steps_per_octave) < 1; ++step) {
    const LogarithmicAxis trial{axis, law.location, law.scale,
                                least * std::exp2(step / steps_per_octave)};
    if (const double trial_lead = spacing_lead(trial, levels); trial_lead > lead) {
      best = trial;
      lead = trial_lead;
    }
  }
  const LogarithmicAxis natural{axis, law.location, law.scale, law.location / law.scale};
  if (law.location > 0 && spacing_lead(natural, levels) > lead - tuning::natural_origin_lead) {
    best = natural;
  }
  const double needed =
      std::max(tuning::least_log_spacing_lead,
               tuning::log_spacing_lead_per_level * static_cast<double>(levels.size()));
  return spacing_lead(best, levels) > needed ? std::optional(best) : std::nullopt;
}

BQUAD_INLINE SharedMap logarithmic_map(const AnyMeasure& measure, const Matrix& x) {
  InputChanges changes{.reweighting = true};
  for (Index axis = 0; axis < std::ssize(measure.marginals); ++axis) {
    if (const auto found =
            logarithmic_axis(axis, local_law(measure.marginals[axis]), x.col(axis))) {
      changes.shifted_logarithms.push_back(*found);
    }
  }
  return changes.shifted_logarithms.empty() ? nullptr : input_map(measure, changes);
}

}  // namespace bquad::detail
