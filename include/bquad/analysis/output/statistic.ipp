#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE std::vector<Warning> doubts_about_fit(const Ensemble& ensemble) {
  std::vector<Warning> warnings = ensemble.integral().warnings;
  std::erase_if(warnings, [](const Warning& warning) {
    return warning.code == "numerical_error" || warning.code == "variance_clamped" ||
           warning.code == "tolerance_missed";
  });
  return warnings;
}

/// A pair's errors cancel to first order, and the median is safe from a warp's long tail.
inline double typical_difference(const Vector& differences) {
  const Matrix pairs = Matrix::Map(differences.data(), 2, tuning::estimating_pairs);
  return EmpiricalLaw(pairs.colwise().mean().transpose(), Vector::Ones(pairs.cols()))
      .smooth_quantile(0.5);
}

BQUAD_INLINE double sampling_sd(const Vector& parts) {
  return parts.size() > 1 ? std::sqrt((parts.array() - parts.mean()).square().sum() *
                                      replicate_spread_weight(parts.size()))
                          : 0;
}

BQUAD_INLINE Quantity make_quantity(const Statistic& statistic, const Units& units,
                                    const FunctionDraws& draws, const Ensemble& ensemble,
                                    const std::optional<Extrapolation>& beyond) {
  const Matrix& differences = statistic.differences;
  double shift = 0;
  for (Index batch = 0; batch < differences.cols(); ++batch) {
    shift += draws.weights()[batch] * typical_difference(differences.col(batch));
  }
  const double value = statistic.of_mean + shift;
  const Matrix errors = units.scale * statistic.optimism * (differences.array() - shift);
  const Matrix weights = draws.dissent_weights().transpose().replicate(errors.rows(), 1);

  Interval reach{value, value};
  std::vector<Warning> warnings = doubts_about_fit(ensemble);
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
                                 const FunctionDraws& draws, const Ensemble& ensemble) {
  const double explained = std::max(1 - unexplained.value, epsilon);
  const auto [lower, upper] = unexplained.interval();
  statistic.unshown_sd =
      std::hypot(statistic.unshown_sd,
                 statistic.of_mean * (upper - lower) / (2 * normal_quantile(0.975)) / explained);
  return make_quantity(statistic, {0, explained, {0, 1}}, draws, ensemble);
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

BQUAD_INLINE double few_rows_factor(const Observations& data) {
  // A kernel has a lengthscale for each input, an amplitude and a nugget.
  const double parameters_per_row =
      static_cast<double>(data.x.cols() + 2) / static_cast<double>(data.count());
  return 1 + tuning::few_rows_doubt *
                 square(std::min(parameters_per_row, tuning::most_parameters_per_row));
}

BQUAD_INLINE Interval wilson_interval(double share, double trials, double z) {
  const double prior = square(z) / trials;
  const double reach = std::sqrt(prior * (share * (1 - share) + prior / 4));
  return {share > 0 ? (share + prior / 2 - reach) / (1 + prior) : 0,
          share < 1 ? (share + prior / 2 + reach) / (1 + prior) : 1};
}

BQUAD_INLINE Warning beyond_rows(std::string_view subject, double supported,
                                 const Ensemble& ensemble) {
  return {"beyond_rows", text(subject, " a tail that the ", ensemble.integral().n,
                              " rows do not reach: they speak for probabilities down to about ",
                              roughly(supported, 1),
                              ". The answer rests on extrapolation, and its interval was widened. "
                              "Add rows where the function is extreme.")};
}

BQUAD_INLINE WeightedPoints strata_of(const WeightedPoints& set, const std::vector<Index>& order,
                                      Index count, double offset) {
  const auto level = [=](double place) {
    return square(std::sin(std::numbers::pi / 2 * place / static_cast<double>(count)));
  };
  WeightedPoints strata{Matrix(count, set.points.cols()), Vector(count)};
  auto row = order.begin();
  double through = set.weights[*row];
  for (Index stratum = 0; stratum < count; ++stratum) {
    const auto place = static_cast<double>(stratum);
    strata.weights[stratum] = level(place + 1) - level(place);
    while (through < level(place) + offset * strata.weights[stratum] && row + 1 != order.end()) {
      through += set.weights[*++row];
    }
    strata.points.row(stratum) = set.points.row(*row);
  }
  return strata;
}

/// At most so many of the points that have any weight, evenly spaced in their order.
inline WeightedPoints thinned(const Samples& samples, Index most) {
  std::vector<Index> weighted = every_row(samples.weights().size());
  std::erase_if(weighted, [&](Index row) { return samples.weights()[row] == 0; });
  std::vector<Index> rows;
  for (Index place = 0; place < std::ssize(weighted);
       place += ceil_div(std::ssize(weighted), most)) {
    rows.push_back(weighted[place]);
  }
  const Vector weights = select_rows(samples.weights(), rows);
  return {select_rows(samples.points(), rows), weights / weights.sum()};
}

BQUAD_INLINE WeightedPoints points_for_law(const Ensemble& ensemble, Index count) {
  const AnyMeasure& measure = ensemble.measure();
  // A chain keeps its order, so that its parts are stretches of it, and show its own error.
  return measure.is_chain() || (measure.samples && measure.samples->points().rows() <= count)
             ? thinned(*measure.samples, count)
             : many_even_points(measure, count, ensemble.settings().fit.seed);
}

BQUAD_INLINE Vector mean_in_parallel(const FunctionDraws& draws, const Points& x) {
  return in_parallel([&](const Points& some) { return draws.mean_at(some); }, x);
}

BQUAD_INLINE Vector in_parallel(const std::function<Vector(const Points&)>& function,
                                const Points& x) {
  constexpr Index block = 4096;
  Vector values(x.rows());
  parallel_ranges(x.rows(), block, parallel_work, [&](Index first, Index size) {
    values.segment(first, size) = function(x.middleRows(first, size));
  });
  require<std::range_error>(all_finite(values),
                            "the fitted function overflows at some points of the measure");
  return values;
}

BQUAD_INLINE void require_probability_measure(std::string_view question,
                                              const AnyMeasure& measure) {
  require<Unsupported>(measure.mass == 1, question,
                       " needs a probability measure, but the measure's mass is ", measure.mass,
                       "; fit with a uniform measure in place of a Lebesgue one");
}

}  // namespace bquad::detail
