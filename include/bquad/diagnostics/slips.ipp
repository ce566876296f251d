#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/errors.hpp>
#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/diagnostics/slips.hpp>
#include <bquad/models/warnings.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace bquad::detail {

/// More would be a feature of the table, and no accident.
inline constexpr Index most_slips = 3;

/// Fewer rows have no pattern for one of them to break.
inline constexpr Index fewest_rows_for_slips = 10;

/// What is wrong with each row.
using Slips = std::map<Index, std::string>;

/// Whether it is farther outside the range than this many times the range's width, on a linear
/// scale or a logarithmic one.
inline bool is_far_outside(double value, double lower, double upper) {
  constexpr double widths = 3;
  const auto is_far = [](double at, double a, double b) {
    return std::abs(at - std::midpoint(a, b)) > (widths + 0.5) * std::abs(b - a);
  };
  // A narrow range is left to the warning about rows that miss the measure.
  constexpr double least_factor = 5;
  const bool is_positive = value / lower > 0 && value / upper > 0 && is_normal(lower * upper);
  if (!is_positive) {
    return is_far(value, lower, upper);
  }
  const double factor = value / std::clamp(value, lower, upper);
  return std::max(factor, 1 / factor) > least_factor &&
         (is_far(value, lower, upper) ||
          is_far(0, std::log(lower / value), std::log(upper / value)));
}

/// Those that lie far from both the measure and the other rows.
inline Slips input_slips(const Points& x, const Matrix& probes,
                         const std::vector<std::string>& input_names) {
  Slips slips;
  const Index spared = std::min(most_slips, x.rows() / fewest_rows_for_slips);
  for (Index axis = 0; axis < x.cols(); ++axis) {
    Vector column = x.col(axis);
    const auto ranked = [&](Index rank) {
      std::nth_element(column.data(), column.data() + rank, column.data() + column.size());
      return column[rank];
    };
    const double lower = std::min(ranked(spared), probes.col(axis).minCoeff());
    const double upper = std::max(ranked(x.rows() - 1 - spared), probes.col(axis).maxCoeff());
    // So many rows reach farther into a heavy tail than the probes do.
    const double reach =
        std::max(static_cast<double>(x.rows()) / static_cast<double>(probes.rows()), 1.0);
    for (Index row = 0; row < x.rows() && lower < upper; ++row) {
      if (const double value = x(row, axis);
          (value < lower || value > upper) &&
          is_far_outside(value, upper - reach * (upper - lower), lower + reach * (upper - lower))) {
        slips.emplace(row, text(input_name(axis, input_names), " is ", value,
                                ", far from the measure and the other rows"));
      }
    }
  }
  return slips;
}

/// Asks whether the table would be likelier if one value had another scale. The ensemble cannot
/// say, since its fit has bent to the slip. So this takes the likeliest of a few Gaussian processes
/// with nothing fitted, in the inputs' ranks and in asinh(y / s), which is linear for a large s and
/// a logarithm for a small one. Changing one value moves each likelihood by a closed form.
class ValueCheck {
 public:
  struct Correction {
    Index row = 0;
    double divisor = 1;
    /// In nats.
    double gain = -infinity;
  };

  explicit ValueCheck(const Matrix& x) {
    const Matrix ranks = standard_ranks(x);
    Matrix distances(x.rows(), x.rows());
    for (Index row = 0; row < x.rows(); ++row) {
      distances.col(row) = squared_distances(ranks, ranks.row(row).transpose());
    }
    // Rough to nearly linear, and exact to mostly noise. The constant stands for an unknown mean.
    constexpr double constant = 10;
    for (const double length : {0.5, 1.5, 4.0}) {
      Matrix gram = distances;
      std::for_each_n(gram.data(), gram.size(), [&](double& entry) {
        entry = constant + std::exp(-entry / (2 * square(length) * static_cast<double>(x.cols())));
      });
      for (const double nugget : {1e-4, 1e-2, 1.0}) {
        Matrix noisy = gram;
        for (Index row = 0; row < x.rows(); ++row) {
          noisy(row, row) += nugget;
        }
        CholeskyFactor factor(std::move(noisy));
        Vector precisions = factor.inverse_diagonal();
        processes_.push_back({std::move(factor), std::move(precisions)});
      }
    }
  }

  /// `typical` is the size of a typical value.
  [[nodiscard]] Correction best_correction(const Vector& y, double typical) const {
    const auto half = static_cast<double>(y.size()) / 2;
    double as_given = -infinity;
    Correction best;
    for (const double scale : {1e-3 * typical, 0.03 * typical, typical, 30 * typical}) {
      // The first column is of the values as given.
      Matrix warped(y.size(), divisors.size());
      Matrix log_slopes(y.size(), divisors.size());
      for (Index k = 0; k < warped.cols(); ++k) {
        for (Index row = 0; row < y.size(); ++row) {
          warped(row, k) = std::asinh(y[row] / divisors[k] / scale);
          log_slopes(row, k) = -std::log(std::hypot(y[row], divisors[k] * scale));
        }
      }
      const Vector given = centred(warped.col(0), Vector::Constant(1, warped.col(0).mean()));
      const double log_slope = log_slopes.col(0).sum();
      for (const auto& [factor, precisions] : processes_) {
        const Vector weights = factor.solve(given);
        const double squares = given.dot(weights);
        const double rest = log_slope - factor.log_determinant() / 2;
        as_given = std::max(as_given, rest - half * std::log(squares));
        for (Index k = 1; k < warped.cols(); ++k) {
          for (Index row = 0; row < y.size(); ++row) {
            const double step = warped(row, k) - warped(row, 0);
            const double changed = squares + step * (2 * weights[row] + step * precisions[row]);
            const double likelihood = rest + log_slopes(row, k) - log_slopes(row, 0) -
                                      half * std::log(std::max(changed, epsilon * squares));
            best = likelihood > best.gain ? Correction{row, divisors[k], likelihood} : best;
          }
        }
      }
    }
    best.gain -= as_given;
    return best;
  }

 private:
  /// No change, a percentage, and the steps between metric prefixes.
  static constexpr std::array<double, 6> divisors{1, 1e2, 1e3, 1e6, 1e-3, 1e-6};

  struct Process {
    CholeskyFactor factor;
    Vector precisions;
  };
  std::vector<Process> processes_;
};

/// Enough to show the pattern in a millisecond. The largest values, which do most harm, are kept.
/// Zeros are not: they cannot slip, and a plateau of them would hide what can.
inline std::vector<Index> rows_checked_for_slips(const Vector& y) {
  constexpr Index most_drawn = 96;
  std::vector<Index> order = ascending_order(magnitudes_of(y));
  std::erase_if(order, [&](Index row) { return y[row] == 0; });
  const Index others = std::max<Index>(std::ssize(order) - 2 * most_slips, 0);
  std::vector<Index> rows(order.begin() + others, order.end());
  for (const Index place : random_subset(others, std::min(others, most_drawn), 0)) {
    rows.push_back(order[place]);
  }
  return rows;
}

inline Slips value_slips(const Points& x, const Vector& all) {
  // In nats. A value that dwarfs the others decides the answer, so less is asked of its slip.
  constexpr double clear_gain = 14;
  constexpr double gain_if_dwarfing = 2;
  constexpr double dwarfing = 10;
  const std::vector<Index> rows = rows_checked_for_slips(all);
  if (std::ssize(rows) < fewest_rows_for_slips) {
    return {};
  }
  Vector y = select_rows(all, rows);
  const std::vector<std::vector<Index>> sizes = rows_by_level(magnitudes_of(y));
  const double typical = std::abs(y[sizes[sizes.size() / 2].front()]);
  // Among a few values that recur, as on steps, any other looks out of place.
  const bool is_stepped = std::ssize(sizes) < fewest_rows_for_slips;
  const ValueCheck check(select_rows(x, rows));
  Slips slips;
  for (Index found = 0; found < most_slips; ++found) {
    const auto [row, divisor, gain] = check.best_correction(y, typical);
    const double value = y[row];
    y[row] /= divisor;
    const bool dwarfs = std::abs(value) > dwarfing * largest_magnitude(y);
    if (!(dwarfs ? gain > gain_if_dwarfing : gain > clear_gain && !is_stepped)) {
      break;
    }
    slips.emplace(rows[row],
                  text("the value ", value, " would suit the other rows better if it were ",
                       roughly(std::max(divisor, 1 / divisor), 7), " times ",
                       divisor > 1 ? "smaller" : "larger"));
  }
  return slips;
}

BQUAD_INLINE std::vector<Warning> slip_warnings(const Points& x, const Vector& y,
                                                const Matrix& probes,
                                                const std::vector<std::string>& input_names) {
  if (y.size() < fewest_rows_for_slips) {
    return {};
  }
  Slips slips = input_slips(x, probes, input_names);
  slips.merge(value_slips(x, y));
  if (slips.empty()) {
    return {};
  }
  std::vector<std::ptrdiff_t> rows;
  std::string finding;
  for (const auto& [row, fault] : slips) {
    if (std::ssize(rows) < 2 * most_slips) {
      finding += (rows.empty() ? "" : "; ") + fault;
      rows.push_back(row);
    }
  }
  return {advising(
      "slip",
      {finding + ". That may be a slip of a unit or a decimal point, which would spoil the result",
       {},
       "check the table"},
      rows)};
}

}  // namespace bquad::detail
