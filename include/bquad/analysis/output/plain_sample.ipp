#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <numbers>
#include <vector>

namespace bquad::detail {

/// Kolmogorov and Smirnov's distance.
inline double greatest_cdf_difference(const Vector& a, const Vector& b) {
  const EmpiricalLaw of_a(a, Vector::Ones(a.size()));
  const EmpiricalLaw of_b(b, Vector::Ones(b.size()));
  double greatest = 0;
  for (const Vector* values : {&a, &b}) {
    for (const double value : *values) {
      greatest = std::max(greatest, std::abs(of_a.cdf(value) - of_b.cdf(value)));
    }
  }
  return greatest;
}

BQUAD_INLINE bool is_fair_sample(const Ensemble& ensemble) {
  const AnyMeasure& measure = ensemble.measure();
  const Matrix x =
      ensemble.table().data.at_most(tuning::most_held_out_rows, ensemble.settings().fit.seed).x;
  const Matrix probes = typical_points(measure, tuning::fairness_probes);
  const std::vector<Warning>& warnings = ensemble.integral().warnings;
  if (std::any_of(warnings.begin(), warnings.end(),
                  [](const Warning& each) {
                    return each.code == "unvisited" || each.code == "collinear_inputs" ||
                           each.code == "failed_runs";
                  }) ||
      ensemble.unseen_categories().sds_at(probes).cols() > 0 ||
      (!measure.samples && !tied_axes(x, probes).empty())) {
    return false;
  }
  // By the inequality of Dvoretzky, Kiefer and Wolfowitz.
  const double limit =
      std::sqrt(std::log(2 * static_cast<double>(x.cols()) / tuning::unfair_by_chance) / 2 *
                (1 / static_cast<double>(x.rows()) + 1 / static_cast<double>(probes.rows())));
  for (Index axis = 0; axis < x.cols(); ++axis) {
    if (greatest_cdf_difference(x.col(axis), probes.col(axis)) > limit) {
      return false;
    }
  }
  return true;
}

inline Warning rows_disagree(double plain) {
  return {"rows_disagree",
          text("The rows alone give ", roughly(plain, 3),
               ", which the model's interval did not allow, so it was widened. Add rows.")};
}

/// `allowed` is all that the rows do not plainly contradict, and `plain` is their own answer.
inline Quantity checked_against(const Quantity& answer, double plain, const Interval& allowed) {
  const auto [lower, upper] = answer.interval();
  if (lower <= allowed.upper && upper >= allowed.lower) {
    return answer;
  }
  // The truth is as likely past the rows' answer as short of it.
  const double share = normal_quantile(0.975) / tuning::plain_contradiction;
  const double remote = plain + share * (plain - (plain > upper ? allowed.lower : allowed.upper));
  Quantity wider = quantity_within(answer.value, {std::min(lower, remote), std::max(upper, remote)},
                                   answer.range());
  wider.warnings = answer.warnings;
  wider.warnings.push_back(rows_disagree(plain));
  return wider;
}

BQUAD_INLINE Estimate checked_integral(Estimate integral, const Ensemble& ensemble) {
  const Table& table = ensemble.table();
  if (ensemble.fit().leave_one_out_rmse < tuning::least_contradicted_error) {
    return integral;
  }
  const double mass = ensemble.measure().mass;
  const double plain = mass * table.y.mean();
  const double sd = mass * column_spreads(table.y)[0] / std::sqrt(table.y.size());
  const double distance = std::abs(plain - integral.mean);
  if (distance > tuning::plain_contradiction * sd + (integral.interval().upper - integral.mean) &&
      is_fair_sample(ensemble)) {
    integral.sd = distance / normal_quantile(0.975) + sd;
    integral.warnings.push_back(rows_disagree(plain));
  }
  return integral;
}

// Rows often miss a heavy tail, so they can show only that a spread is too small.
BQUAD_INLINE Quantity checked_spread(const Quantity& spread, const Vector& y) {
  const double sd = column_spreads(y)[0];
  if (sd == 0) {
    return spread;
  }
  Vector squares = y;
  for (const double mean = y.mean(); double& value : squares) {
    value = square((value - mean) / sd);
  }
  // Few rows understate their kurtosis, so it is taken to be a normal law's at least.
  const double relative =
      std::max(column_spreads(squares)[0], std::numbers::sqrt2) / (2 * std::sqrt(y.size()));
  return checked_against(spread, sd, {sd * (1 - tuning::plain_contradiction * relative), infinity});
}

BQUAD_INLINE Quantity checked_quantile(const Quantity& quantile, double probability,
                                       const Vector& y) {
  const auto rows = static_cast<double>(y.size());
  const EmpiricalLaw law(y, Vector::Ones(y.size()));
  // The share of the rows below the true quantile is binomial. Two rows more allow for its skew.
  const double reach =
      tuning::plain_contradiction * std::sqrt(probability * (1 - probability) / rows) + 2 / rows;
  return checked_against(quantile, law.quantile(probability),
                         {probability > reach ? law.quantile(probability - reach) : -infinity,
                          probability + reach < 1 ? law.quantile(probability + reach) : infinity});
}

BQUAD_INLINE Quantity checked_probability(const Quantity& probability, Index rows_past,
                                          Index rows) {
  const auto count = static_cast<double>(rows);
  const double share = static_cast<double>(rows_past) / count;
  // Half a row each way allows for a count's steps, though one row still rules out a chance of 0.
  const auto end = [&](double half) {
    return wilson_interval(std::clamp(share + half / count, 0.0, 1.0), count,
                           tuning::plain_contradiction);
  };
  return checked_against(probability, share, {end(-0.5).lower, end(0.5).upper});
}

BQUAD_INLINE Estimate bounded(Estimate integral, const Interval& bounds, double mass) {
  integral.bounds = {mass * bounds.lower, mass * bounds.upper};
  integral.mean = std::clamp(integral.mean, integral.bounds.lower, integral.bounds.upper);
  return integral;
}

}  // namespace bquad::detail
