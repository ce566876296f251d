#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::vector<Warning> warnings_of_fit(const FittedFunction& function) {
  std::vector<Warning> warnings = function.warnings();
  std::erase_if(warnings, [](const Warning& warning) {
    return warning.code == "numerical_error" || warning.code == "variance_clamped" ||
           warning.code == "tolerance_missed";
  });
  return warnings;
}

/// A pair's errors cancel to first order, and the median is safe from a warp's long tail.
inline double typical_difference(const Vector& differences) {
  const Matrix pairs = matrix_from(differences.data(), 2, tuning::estimating_pairs);
  return EmpiricalLaw(centroid_of(pairs), Vector::Ones(pairs.cols())).smooth_quantile(0.5);
}

BQUAD_INLINE Quantity make_quantity(const Statistic& statistic, const Units& units,
                                    const FittedFunction& function,
                                    const std::optional<Extrapolation>& beyond) {
  const Matrix& differences = statistic.differences;
  double shift = 0;
  for (Index batch = 0; batch < differences.cols(); ++batch) {
    shift += function.weights()[batch] * typical_difference(differences.col(batch));
  }
  const double value = statistic.of_mean + shift;
  const Matrix errors =
      tabulate(differences.rows(), differences.cols(), [&](Index draw, Index batch) {
        return units.scale * statistic.optimism * (differences(draw, batch) - shift);
      });
  const Matrix weights =
      scaled_columns(Matrix::Ones(errors.rows(), errors.cols()), function.dissent_weights());

  Interval reach{value, value};
  std::vector<Warning> warnings = warnings_of_fit(function);
  if (beyond) {
    reach = {std::min(value, beyond->reach.lower), std::max(value, beyond->reach.upper)};
    warnings.push_back(beyond->warning);
  }
  const auto sd_to = [&, sampling = sampling_sd(statistic.of_parts)](double end) {
    return units.scale *
           std::hypot(sampling, statistic.unshown_sd, (end - value) / normal_quantile(0.975));
  };
  return {units.offset + units.scale * value,
          {{Vector::Map(errors.data(), errors.size()), Vector::Map(weights.data(), weights.size())},
           sd_to(reach.lower),
           sd_to(reach.upper),
           units.range},
          std::move(warnings)};
}

BQUAD_INLINE Quantity make_share(Statistic statistic, const Quantity& unexplained,
                                 const FittedFunction& function) {
  const double explained = std::max(1 - unexplained.value, epsilon);
  const auto [lower, upper] = unexplained.interval();
  statistic.unshown_sd =
      std::hypot(statistic.unshown_sd,
                 statistic.of_mean * (upper - lower) / (2 * normal_quantile(0.975)) / explained);
  return make_quantity(statistic, {0, explained, {0, 1}}, function);
}

BQUAD_INLINE Quantity quantity_within(double value, const Interval& interval,
                                      const Interval& range) {
  // A little wider, so that rounding cannot leave out an end that is a value of the output.
  const double reach = normal_quantile(0.975) * (1 - 64 * epsilon);
  return {value,
          {{},
           std::max(value - interval.lower, 0.0) / reach,
           std::max(interval.upper - value, 0.0) / reach,
           range},
          {}};
}

BQUAD_INLINE Interval wilson_interval(double share, double trials, double z) {
  const double prior = square(z) / trials;
  const double reach = std::sqrt(prior * (share * (1 - share) + prior / 4));
  return {share > 0 ? (share + prior / 2 - reach) / (1 + prior) : 0,
          share < 1 ? (share + prior / 2 + reach) / (1 + prior) : 1};
}

BQUAD_INLINE Warning beyond_rows(std::string_view subject, double supported,
                                 const FittedFunction& function) {
  return {"beyond_rows", text(subject, " a tail that the ", function.row_count(),
                              " rows do not reach: they speak for probabilities down to about ",
                              roughly(supported, 1),
                              ". The answer rests on extrapolation, and its interval was widened. "
                              "Add rows where the function is extreme.")};
}

BQUAD_INLINE Strata strata_of(const Vector& weights, const std::vector<Index>& order, Index count,
                              double offset) {
  const auto level = [=](double place) {
    return square(std::sin(std::numbers::pi / 2 * place / static_cast<double>(count)));
  };
  Strata strata{{}, Vector(count)};
  auto row = order.begin();
  double through = weights[*row];
  for (Index stratum = 0; stratum < count; ++stratum) {
    const auto place = static_cast<double>(stratum);
    strata.weights[stratum] = level(place + 1) - level(place);
    while (through < level(place) + offset * strata.weights[stratum] && row + 1 != order.end()) {
      through += weights[*++row];
    }
    strata.rows.push_back(*row);
  }
  return strata;
}

BQUAD_INLINE std::vector<EmpiricalLaw> laws_of_parts(const Vector& values, const Vector& weights,
                                                     const std::vector<Index>& order) {
  std::vector<std::vector<Index>> parts(tuning::mean_parts);
  for (const Index row : order) {
    if (weights[row] > 0) {
      parts[row * tuning::mean_parts / values.size()].push_back(row);
    }
  }
  std::vector<EmpiricalLaw> laws;
  for (const std::vector<Index>& rows : parts) {
    if (!rows.empty()) {
      laws.emplace_back(select_rows(values, rows), select_rows(weights, rows));
    }
  }
  return laws;
}

}  // namespace bquad::detail
