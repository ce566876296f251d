#pragma once

#include <algorithm>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/logarithmic_map.hpp>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

struct LogarithmicAxis {
  Index axis = 0;
  double lower = 0;
  double width = 1;
  double shift = 1;  // c

  [[nodiscard]] double span() const { return std::log1p(1 / shift); }

  /// Continued as a line below the lower bound.
  [[nodiscard]] double mapped(double x) const {
    const double relative = (x - lower) / width / shift;
    return (relative > 0 ? std::log1p(relative) : relative) / span();
  }

  /// du/dt
  [[nodiscard]] double slope(double t) const {
    return shift * span() * std::exp(std::max(t, 0.0) * span());
  }

  /// The log-likelihood of levels that are uniform in t, over that of levels uniform in u.
  [[nodiscard]] double lead(const std::vector<double>& levels) const {
    double total = 0;
    for (const double level : levels) {
      total -= std::log(slope(mapped(level)));
    }
    return total;
  }
};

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
  double lead = best.lead(levels);
  constexpr double steps_per_octave = 2;
  for (int step = 0; least * std::exp2(step / steps_per_octave) < 1; ++step) {
    const LogarithmicAxis trial{axis, law.location, law.scale,
                                least * std::exp2(step / steps_per_octave)};
    if (const double trial_lead = trial.lead(levels); trial_lead > lead) {
      best = trial;
      lead = trial_lead;
    }
  }
  const LogarithmicAxis natural{axis, law.location, law.scale, law.location / law.scale};
  if (law.location > 0 && natural.lead(levels) > lead - tuning::natural_origin_lead) {
    best = natural;
  }
  const double needed =
      std::max(tuning::least_log_spacing_lead,
               tuning::log_spacing_lead_per_level * static_cast<double>(levels.size()));
  return best.lead(levels) > needed ? std::optional(best) : std::nullopt;
}

BQUAD_INLINE SharedMap logarithmic_map(const AnyMeasure& measure, const Matrix& x) {
  std::vector<LogarithmicAxis> axes;
  std::vector<Marginal> marginals = measure.marginals;
  Vector units = Vector::Ones(measure.dimension);
  for (Index axis = 0; axis < std::ssize(marginals); ++axis) {
    if (const auto found = logarithmic_axis(axis, local_law(marginals[axis]), x.col(axis))) {
      axes.push_back(*found);
      marginals[axis] = marginal::uniform(0, 1);
      units[axis] = found->width * found->slope(0.5);
    }
  }
  if (axes.empty()) {
    return nullptr;
  }
  const auto apply = [axes](const Points& points) {
    Matrix mapped = points;
    for (const LogarithmicAxis& each : axes) {
      mapped.col(each.axis) =
          points.col(each.axis).unaryExpr([&](double value) { return each.mapped(value); });
    }
    return mapped;
  };
  const auto ratio = [axes](const Points& mapped) {
    Vector ratios = Vector::Ones(mapped.rows());
    for (const LogarithmicAxis& each : axes) {
      ratios.array() *=
          mapped.col(each.axis).array().unaryExpr([&](double t) { return each.slope(t); });
    }
    return ratios;
  };
  return std::make_shared<const InputMap>(
      InputMap{"logarithmic inputs", erase_measure(Independent(marginals)), apply, units, ratio});
}

}  // namespace bquad::detail
