#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/search/screening.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

/// Lengthscales that are short for the inputs along which the values' mean changes. Among hundreds
/// of inputs, equal ones would leave every row as far from every other, and the likelihood flat.
inline Vector suggested_lengthscales(const View& view) {
  constexpr Index bins = 8;
  const Observations& data = view.data;
  const Vector values = shifted(data.y, -data.y.mean()) / column_spreads(data.y)[0];
  Vector effects(view.spreads.size());
  for (Index axis = 0; axis < effects.size(); ++axis) {
    Vector sums = Vector::Zero(bins);
    for (Index rank = 0; const Index row : ascending_order(data.x.col(axis))) {
      sums[rank++ * bins / data.size()] += values[row];
    }
    // Chance alone gives about bins - 1, and seldom three times that.
    effects[axis] =
        std::max(bins * sums.squaredNorm() / static_cast<double>(data.size()) - 3 * bins, 0.1);
  }
  return tabulate(effects.size(), [&, total = effects.sum()](Index axis) {
    return 2 * view.spreads[axis] * std::sqrt(total / effects[axis]);
  });
}

BQUAD_INLINE std::vector<Index> inputs_that_matter(const View& view, const FitOptions& options) {
  const Index dimension = view.spreads.size();
  const Observations subset = view.data.at_most(first_stage_size, options.seed);
  const Likelihood likelihood = exact_likelihood;
  const AnyKernel suggested(Rbf(suggested_lengthscales(view)), dimension);
  const Hyperparameters found =
      Search{likelihood, view.spreads, options, tuning::least_gain(subset.size())}.descend(
          radial_family(dimension).front(), subset,
          {{suggested, Search::start_log_nuggets(subset).back()}}, true);
  if (!is_finite(found.loss) ||
      root_mean_square(fitted_gp(found, subset)->leave_one_out().sd) > tuning::screening_misfit) {
    return {};
  }
  // From the least telling on, an input goes if the loss hardly notices.
  Vector lengths = lengthscales_of(found.kernel);
  double loss = found.loss;
  std::vector<Index> kept;
  for (const Index axis : ascending_order(quotients_of(view.spreads, lengths))) {
    Vector trial = lengths;
    trial[axis] = square(longest_lengthscale) * view.spreads[axis];
    const bool is_named =
        options.fixed_lengthscales.contains(axis) ||
        std::count(view.categorical_axes.begin(), view.categorical_axes.end(), axis) > 0;
    const auto loss_at = [&](double raise) {
      return exact_likelihood({Rbf(trial), dimension}, found.log_nugget + raise, subset, nullptr);
    };
    if (const double without =
            is_named ? infinity : std::min(loss_at(0), loss_at(tuning::screening_nugget_step));
        without < loss + tuning::clear_lead) {
      lengths = trial;
      loss = without;
    } else {
      kept.push_back(axis);
    }
  }
  std::sort(kept.begin(), kept.end());
  return 2 * std::ssize(kept) <= dimension ? kept : std::vector<Index>();
}

// The score test for adding the term t to the mean: t'Py has the variance amplitude t'Pt.
BQUAD_INLINE std::vector<Index> overlooked_inputs(const Hyperparameters& found,
                                                  const Observations& data) {
  const std::shared_ptr<const ExactGp> gp = fitted_gp(found, data);
  const Matrix slopes = centred(data.x, centroid_of(data.x));
  const Matrix precision = gp->precision();
  const Vector lengths = lengthscales_of(found.kernel);
  Vector scores = Vector::Zero(lengths.size());
  Matrix bends = slopes;
  transform_entries(bends, square<double>);
  for (const Matrix& terms : {slopes, bends}) {
    const Vector variances = gp->amplitude() * column_products(terms, times(precision, terms));
    const Vector overlaps = transpose_times(terms, gp->solved_values());
    for (Index axis = 0; axis < scores.size(); ++axis) {
      if (variances[axis] > 0) {
        scores[axis] = std::max(scores[axis], square(overlaps[axis]) / variances[axis]);
      }
    }
  }
  std::vector<Index> axes = every_row(lengths.size());
  std::erase_if(axes, [&](Index axis) {
    return is_finite(lengths[axis]) || scores[axis] < 2 * tuning::clear_lead;
  });
  return axes;
}

}  // namespace bquad::detail
