#pragma once

#include <algorithm>
#include <bquad/core/finite.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/search/ridge_likelihood.hpp>
#include <bquad/ensemble/search/ridge_search.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/measures/marginal.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <memory>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE double root_mean_square_of(const Vector& errors) {
  return errors.norm() / std::sqrt(static_cast<double>(errors.size()));
}

/// The best trial of one more sum beside `earlier`, along a direction that the `errors` suggest.
inline Minimum try_another_sum(const RidgeLikelihood& likelihood, const Matrix& earlier,
                               const Vector& errors, const Progress& progress) {
  Minimum best;
  for (const Vector& direction : likelihood.directions(errors)) {
    Matrix weights(earlier.rows(), earlier.cols() + 1);
    std::copy_n(earlier.data(), earlier.size(), weights.data());
    std::copy_n(direction.data(), direction.size(), weights.data() + earlier.size());
    const double log_nugget = std::log(square(root_mean_square_of(errors)) / 4 + epsilon);
    Minimum trial = likelihood.descend({RidgeLikelihood::packed(weights, log_nugget)},
                                       tuning::ridge_trial_steps, progress);
    if (trial.loss < best.loss) {
      best = std::move(trial);
    }
  }
  return best;
}

/// Goes on from a trial, in rounds, for as long as it is hopeful or gains quickly.
inline Minimum pursue(const RidgeLikelihood& likelihood, Minimum found, double rival_error,
                      const Progress& progress) {
  for (Index round = 0; round < tuning::most_ridge_rounds; ++round) {
    const double before = found.loss;
    found = likelihood.descend(found, tuning::ridge_round_steps, progress);
    const double error = root_mean_square_of(likelihood.errors(found.point));
    if (found.converged || error < tuning::settled_ridge_error ||
        before - found.loss <
            (error < rival_error ? tuning::hopeful_ridge_gain : tuning::quick_ridge_gain)) {
      break;
    }
  }
  return found;
}

/// The inputs that keep well above zero.
inline std::vector<Index> positive_axes(const AnyMeasure& measure, const Matrix& x) {
  constexpr double far_tail = 1e-9;
  std::vector<Index> axes;
  for (Index axis = 0; axis < x.cols(); ++axis) {
    if (const Marginal* law = measure.marginal(axis);
        law != nullptr && x.col(axis).minCoeff() > 0 &&
        law->quantile(far_tail) > tuning::least_logarithmic_input * law->quantile(0.5)) {
      axes.push_back(axis);
    }
  }
  return axes;
}

/// The rows, with their inputs as one kind of ridge sums them, and standardised.
struct RidgeSpace {
  RidgeSpace(InputChanges before, const Observations& rows, const AnyMeasure& measure)
      : changes(std::move(before)) {
    Matrix x = InputMap(measure, changes).apply(rows.x);
    centre = centroid_of(x);
    spreads = column_spreads(x);
    for (Index j = 0; j < x.cols(); ++j) {
      spreads[j] = spreads[j] > 0 ? spreads[j] : infinity;
      for (double& value : x.col(j)) {
        value = (value - centre[j]) / spreads[j];
      }
    }
    likelihood = {std::move(x), rows.y};
  }

  [[nodiscard]] InputChanges with_sums(const Matrix& weights) const {
    InputChanges all = changes;
    all.sums = {every_row(centre.size()), centre, spreads, weights};
    return all;
  }

  InputChanges changes;
  Vector centre;
  Vector spreads;
  RidgeLikelihood likelihood{{}, {}};
};

/// With no sums if none is worthwhile. A sum is sought in the first space,
/// and then tried in the others.
inline InputChanges best_sums(const std::vector<RidgeSpace>& spaces, Vector errors,
                              double rival_error, const Progress& progress) {
  const RidgeSpace* space = &spaces.front();
  const Index dimension = space->centre.size();
  InputChanges best;
  Matrix weights(dimension, 0);
  for (Index count = 1; count <= std::min<Index>(2, dimension - 1) &&
                        tuning::rows_per_ridge_weight * count * dimension <= errors.size();
       ++count) {
    Minimum found = try_another_sum(space->likelihood, weights, errors, progress);
    if (!is_finite(found.loss)) {
      break;
    }
    found = pursue(space->likelihood, found, rival_error, progress);
    for (const RidgeSpace& other : spaces) {
      if (&other != space && other.likelihood(found.point, nullptr) < found.loss) {
        space = &other;
        found = pursue(other.likelihood, found, rival_error, progress);
      }
    }
    weights = space->likelihood.weights(found.point);
    errors = space->likelihood.errors(found.point);
    if (const double error =
            root_mean_square_of(errors) * ridge_optimism(weights.size(), errors.size());
        error < tuning::worthwhile_ridge_error * rival_error) {
      best = space->with_sums(weights);
      rival_error = error;
    }
    if (rival_error < tuning::least_ridge_error) {
      break;
    }
  }
  return best;
}

BQUAD_INLINE std::optional<Ridge> find_ridge(const Observations& data, const AnyMeasure& measure,
                                             double rival_error, const Settings& settings) {
  const Observations rows =
      data.at_most(std::max(tuning::ridge_rows, tuning::ridge_rows_per_input * measure.dimension),
                   settings.fit.seed);
  const bool scores = normal_scores(measure, data.x) != nullptr;
  std::vector<RidgeSpace> spaces{{{scores}, rows, measure}};
  if (std::vector<Index> axes = positive_axes(measure, data.x); !axes.empty()) {
    spaces.emplace_back(InputChanges{scores, std::move(axes)}, rows, measure);
  }
  const InputChanges changes = best_sums(spaces, rows.y, rival_error, settings.fit.progress);
  const Index count = changes.sums.weights.cols();
  if (count == 0) {
    return std::nullopt;
  }
  const SharedMap map = input_map(measure, changes);
  // The sums are in lengthscales already. Their kernel may be rougher than the search's, but is not
  // the RBF, which swings wildly just past the rows.
  KernelFamily family = radial_family(count);
  family.erase(family.begin());
  Selection selection(settings.fit, data.count());
  selection.fit_family(
      shared_new<const View>(
          View{map->mapped(data), Vector::Ones(measure.dimension), {}, {}, every_row(count)}),
      std::move(family));
  selection.scale_up(1);
  if (selection.candidates().empty()) {
    return std::nullopt;
  }
  return Ridge{map, selection.candidates().front().found};
}

}  // namespace bquad::detail
