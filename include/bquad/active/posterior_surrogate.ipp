#pragma once

#include <algorithm>
#include <bquad/active/greedy.hpp>
#include <bquad/active/posterior_surrogate.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/selection.hpp>
#include <bquad/kernels/tiled.hpp>
#include <bquad/models/exact_process.hpp>
#include <bquad/numerics/dense.hpp>
#include <bquad/numerics/sobol.hpp>
#include <bquad/numerics/special.hpp>
#include <cmath>
#include <functional>
#include <stdexcept>

namespace bquad::detail {

BQUAD_INLINE void doubt_one_peak(Estimate& estimate) {
  estimate.sd = std::max(estimate.sd, 0.5);
  warn(estimate.warnings, {"not_unimodal",
                           "The posterior is not one Gaussian-like peak, or has not been found "
                           "yet, so mass may be missing and log Z too low. Raise max_evaluations, "
                           "or split the prior between the peaks and add their evidences."});
}

BQUAD_INLINE PosteriorSurrogate::PosteriorSurrogate(Frame frame, const Matrix& points,
                                                    const Vector& heights, std::uint64_t seed)
    : frame_(std::move(frame)), seed_(seed) {
  const Matrix local = frame_.to_local(points);
  const Vector radii2 = local.rowwise().squaredNorm();
  const Vector ratios = (heights + radii2 / 2).array() + frame_.factor.log_determinant() / 2;
  const auto [usable, excluded] = split_off_cliffs(heights);
  inside_ = select_rows(local, usable);
  outside_ = select_rows(local, excluded);
  ceiling_ = heights.maxCoeff() + frame_.factor.log_determinant() / 2;
  const std::vector<Index> rows = nearby(usable, radii2, heights);
  fit(select_rows(local, rows), select_rows(ratios, rows));
  for (const Index row : usable) {
    has_stray_peak_ = has_stray_peak_ ||
                      (radii2[row] > square(reach() + 1) && heights[row] > heights.maxCoeff() - 3);
  }
}

BQUAD_INLINE Frame PosteriorSurrogate::next_frame() const {
  const WeightedPoints set = reference_points(4096, 100, false);
  const Prediction prediction = process_->predict(set.points);
  const Vector ratios =
      process_->data().scale * (prediction.mean.array() - prediction.mean.maxCoeff());
  Vector weights;
  for (double power = 1;; power *= 0.7) {
    weights = set.weights.cwiseProduct(
        (power * ratios).unaryExpr([](double exponent) { return std::exp(exponent); }));
    weights /= std::max(weights.sum(), 1e-300);
    const bool judged = weights.sum() > 0.5 && weights.squaredNorm() < 1.0 / 60;
    if ((judged && power * process_->data().scale * weights.dot(prediction.sd) < 1.5) ||
        power < 1e-12) {
      break;
    }
  }
  const Matrix points = frame_.from_local(set.points);
  const Vector mean = transpose_times(points, weights);
  Matrix covariance = Matrix::Zero(mean.size(), mean.size());
  add_outer_product(covariance, weights.cwiseSqrt().asDiagonal() * centred(points, mean),
                    As::transposed);
  CholeskyFactor factor(std::move(covariance));
  return factor.succeeded() && weights.sum() > 0.5 ? Frame{mean, std::move(factor)} : frame_;
}

BQUAD_INLINE Matrix PosteriorSurrogate::next_points(Index count) const {
  const Matrix pool = reference_points(std::max(Index{1024}, 4 * count),
                                       200 + inside_.rows() + outside_.rows(), false)
                          .points;
  // A floor under the weights keeps points coming where the surrogate may be wrongly low.
  WeightedPoints target = exponentiated().tilted_points();
  const Vector plain =
      reference_points(target.weights.size(), Exponentiated::replicates, false).weights;
  target.weights = 0.8 * target.weights + 0.2 * plain / std::max(plain.sum(), 1e-300);
  const Vector support = chance_inside(pool);
  std::vector<Index> likely;
  for (Index row = 0; row < pool.rows(); ++row) {
    if (support[row] > 0.5 || (support.array() > 0.5).count() < count) {
      likely.push_back(row);
    }
  }
  const Matrix edge = edge_points(target, square(edge_error()) > 1e-8 ? count / 2 : 0);
  const Matrix candidates = select_rows(pool, likely);
  const ExactGp& gp = *process_->exact();
  const auto means = [&](const Points& x) {
    return kernel_times(gp.kernel(), x, target.points, target.weights);
  };
  const auto rows = greedy_rows(gp.kernel(), means, process_->data().x, candidates,
                                count - edge.rows(), gp.settings().noise.mean());
  return frame_.from_local(stack_rows(select_rows(candidates, rows), edge));
}

BQUAD_INLINE Estimate PosteriorSurrogate::estimate() const {
  const ExponentiatedIntegral result = exponentiated().integrate(Index{1} << 17U, {});
  require<std::runtime_error>(result.integral > 0, "the posterior was not found within the budget");
  Estimate estimate = summary_;
  estimate.mean = std::log(result.integral) + ceiling_;
  estimate.numerical_error = std::sqrt(result.numerical_variance);
  estimate.model_sd = std::sqrt(result.model_variance);
  // The points were chosen by this model and the model fitted to them, which flatters it.
  // Along a valley between peaks, or in a heavy tail, the errors also share a sign.
  const double statistical =
      std::max(2 * result.statistical_variance(), square(result.aligned_error / 2));
  estimate.sd = std::sqrt(statistical + result.numerical_variance + square(edge_error()));
  if (has_stray_peak_ || 1 / exponentiated().tilted_points().weights.squaredNorm() < 100) {
    doubt_one_peak(estimate);
  }
  return estimate;
}

BQUAD_INLINE double PosteriorSurrogate::reach() const {
  return std::sqrt(static_cast<double>(dimension())) + 3.5;
}

BQUAD_INLINE std::pair<std::vector<Index>, std::vector<Index>> PosteriorSurrogate::split_off_cliffs(
    const Vector& heights) {
  std::vector<double> finite;
  std::copy_if(heights.begin(), heights.end(), std::back_inserter(finite),
               [](double height) { return is_finite(height); });
  std::sort(finite.begin(), finite.end(), std::greater<>());
  const double floor = finite.front() - 1e4 * (1 + finite.front() -
                                               finite[std::max(finite.size() / 4, std::size_t{1})]);
  std::pair<std::vector<Index>, std::vector<Index>> rows;
  for (Index row = 0; row < heights.size(); ++row) {
    (heights[row] >= floor ? rows.first : rows.second).push_back(row);
  }
  return rows;
}

BQUAD_INLINE std::vector<Index> PosteriorSurrogate::nearby(std::vector<Index> rows,
                                                           const Vector& radii2,
                                                           const Vector& heights) const {
  const double top = heights.maxCoeff();
  const auto remoteness = [&](Index row) {
    return std::min(std::max(radii2[row], (top - heights[row]) / 2), 2 * (top - heights[row]) + 12);
  };
  std::sort(rows.begin(), rows.end(),
            [&](Index a, Index b) { return remoteness(a) < remoteness(b); });
  const Index within = std::count_if(rows.begin(), rows.end(),
                                     [&](Index row) { return remoteness(row) < square(reach()); });
  const Index fewest = (dimension() + 1) * (dimension() + 2) + 4;
  rows.resize(
      std::min({std::max(within, fewest), static_cast<Index>(rows.size()), tuning::search_rows}));
  return rows;
}

BQUAD_INLINE void PosteriorSurrogate::fit(const Matrix& local, Vector ratios) {
  ratios[0] += 1e-9;  // a posterior that is exactly Gaussian must still give the fit a scale
  const FitOptions options;
  const auto view = std::make_shared<const View>(View{
      standardised_observations(local, ratios, options, dimension()), Vector::Ones(dimension())});
  Selection selection(options, local.rows());
  selection.fit_family(view, radial_family(dimension()));
  selection.scale_up(1);
  require<std::runtime_error>(!selection.candidates().empty(),
                              "no kernel could be fitted to the log-likelihood");
  const Hyperparameters& found = selection.candidates().front().found;
  process_ = std::make_shared<const ExactProcess>(found, view->data);
  summary_ = {.degrees_of_freedom = view->data.degrees_of_freedom(),
              .kernel = found.kernel.name(),
              .method = "log-warped"};
}

BQUAD_INLINE Vector PosteriorSurrogate::chance_inside(const Matrix& local) const {
  if (outside_.rows() == 0) {
    return Vector::Ones(local.rows());
  }
  const Vector odds = nearest_distances(local, inside_)
                          .cwiseQuotient(nearest_distances(local, outside_).cwiseMax(1e-100))
                          .cwiseAbs2()
                          .cwiseAbs2();
  return (1 + odds.array()).inverse();
}

BQUAD_INLINE double PosteriorSurrogate::edge_error() const {
  if (outside_.rows() == 0) {
    return 0;
  }
  const WeightedPoints tilted = exponentiated().tilted_points();
  return 1.5 * tilted.weights.dot((1 - chance_inside(tilted.points).array()).matrix());
}

BQUAD_INLINE Matrix PosteriorSurrogate::edge_points(const WeightedPoints& target,
                                                    Index count) const {
  Vector doubt = target.weights.cwiseProduct((1 - chance_inside(target.points).array()).matrix());
  Vector clearance = nearest_distances(target.points, stack_rows(inside_, outside_));
  Matrix points(count, dimension());
  for (Index i = 0; i < count; ++i) {
    Index best = 0;
    doubt.cwiseProduct(clearance.cwiseSqrt()).maxCoeff(&best);
    points.row(i) = target.points.row(best);
    clearance = clearance.cwiseMin(nearest_distances(target.points, points.row(i)));
  }
  return points;
}

BQUAD_INLINE WeightedPoints PosteriorSurrogate::reference_points(Index size, Index replicate,
                                                                 bool capped) const {
  WeightedPoints set{widening * normal_sobol_points(size, dimension(), seed_, replicate), {}};
  const Vector halves = set.points.rowwise().squaredNorm() / 2;
  Vector exponents = (1 / square(widening) - 1) * halves.array() +
                     static_cast<double>(dimension()) * std::log(widening);
  if (capped) {
    const Vector excess =
        (process_->data().scale * process_->mean_at(set.points) - halves).array() +
        (process_->data().offset - ceiling_ - 2);
    exponents -= excess.cwiseMax(0).cwiseMin(280);
  }
  set.weights = exponents.unaryExpr([](double exponent) { return std::exp(exponent); })
                    .cwiseProduct(chance_inside(set.points)) /
                static_cast<double>(size);
  return set;
}

BQUAD_INLINE Exponentiated PosteriorSurrogate::exponentiated() const {
  return {*process_, ceiling_,
          [this](Index size, Index replicate) { return reference_points(size, replicate, true); }};
}

}  // namespace bquad::detail
