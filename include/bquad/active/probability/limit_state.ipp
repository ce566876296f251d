#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/probability/limit_state.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

/// A function may be wild far out, which must not spoil its model where the probability lies. But a
/// run that fails is never taken for noise.
inline Vector remote_noise_scales(const Matrix& points, const Vector& margins) {
  const double reach = std::sqrt(static_cast<double>(points.cols() - 1)) + planning::trusted_reach;
  return tabulate(points.rows(), [&](Index row) {
    return margins[row] < 0 ? 0 : std::max(copy_of_row(points, row).norm() - reach, 0.0);
  });
}

/// The flat pieces on either side of a kink favour a smooth kernel, which then bridges the kink
/// with false confidence.
inline double charged_loss(const LocalProcess& process) {
  const bool is_smooth = process.shape().kernel != LocalShape::Kernel::matern32;
  return process.loss() + (is_smooth ? planning::smoothness_charge : 0) *
                              static_cast<double>(process.rows().y.size());
}

BQUAD_INLINE LimitState::LimitState(const StandardMeasure& measure, const Matrix& points,
                                    const Vector& margins, double origin, std::uint64_t seed,
                                    const LimitState* earlier) {
  // The first rows stay too, since a search spreads those over the whole measure.
  std::vector<Index> rows = ascending_order(tabulate(margins.size(), [&](Index row) {
    return row < planning::most_limit_rows / 4 ? 0 : std::abs(margins[row]);
  }));
  rows.resize(std::min(margins.size(), planning::most_limit_rows));
  std::sort(rows.begin(), rows.end());
  const Matrix kept = select_rows(points, rows);
  const Vector kept_margins = select_rows(margins, rows);
  const Index fresh = margins.size() - (earlier != nullptr ? earlier->runs_ : 0);
  if (earlier != nullptr && earlier->expects(points.bottomRows(fresh), margins.tail(fresh))) {
    *this = *earlier;
    process_ = LocalProcess(
        {local(kept), warped(kept_margins, warp_).first, remote_noise_scales(kept, kept_margins)},
        process_.shape(), planning::update_steps);
  } else {
    origin_ = origin;
    refit(kept, kept_margins);
  }
  runs_ = margins.size();
  surprises_ = select_rows(kept, surprising_rows(kept_margins));
  if (!measure.atoms()) {
    approach(measure,
             select_rows(points,
                         rows_where(margins.size(), [&](Index row) { return margins[row] < 0; })),
             seed);
  }
}

BQUAD_INLINE std::pair<Vector, double> LimitState::warped(const Vector& margins,
                                                          MarginWarp warp) const {
  Vector values = margins / unit_;
  double log_jacobian = 0;
  for (double& value : values) {
    if (warp == MarginWarp::logarithm) {
      const double log_ratio = std::log1p(-value * unit_ / origin_);
      value = -origin_ / unit_ * log_ratio;
      log_jacobian -= log_ratio;
    } else if (warp == MarginWarp::asinh) {
      log_jacobian -= std::log1p(square(value / planning::asinh_knee)) / 2;
      value = planning::asinh_knee * std::asinh(value / planning::asinh_knee);
    }
  }
  return {std::move(values), log_jacobian};
}

BQUAD_INLINE Matrix LimitState::local(const Matrix& u) const {
  return 1 / planning::limit_unit * (directions_.size() > 0 ? times(u, directions_) : u);
}

BQUAD_INLINE bool LimitState::expects(const Matrix& points, const Vector& margins) const {
  const Vector errors = warped(margins, warp_).first - mean_at(points);
  const Vector sds =
      shifted(sd_at(points), std::sqrt(noise_variance()) + planning::negligible_margin);
  return all_finite(errors) && largest_magnitude(quotients_of(errors, sds)) < planning::surprise;
}

BQUAD_INLINE std::vector<Index> LimitState::surprising_rows(const Vector& margins) const {
  // Another way of failing may show only as a far deeper failure than the known one. That is judged
  // before the warp, which would flatten it.
  const Vector shrunk = entrywise(margins, [&](double margin) {
    const double beyond = std::max(std::abs(margin) - planning::steep_margin * unit_, 0.0);
    return std::copysign(beyond / planning::steep_ratio, margin);
  });
  const Vector least = magnitudes_of(warped(shrunk, warp_).first);
  const Vector expected = process_.forecasts();
  return rows_where(margins.size(), [&](Index i) {
    const double foreseen = margins[i] < 0 ? -expected[i] : expected[i];
    return i >= process_.rows().x.cols() + 2 &&
           foreseen < (least[i] > 0 ? least[i] : -planning::plain_margin);
  });
}

BQUAD_INLINE void LimitState::refit(const Matrix& points, const Vector& margins) {
  using Kernel = LocalShape::Kernel;
  const double typical =
      std::max(EmpiricalLaw(magnitudes_of(margins), Vector::Ones(margins.size())).quantile(0.75),
               epsilon * largest_magnitude(margins));
  unit_ = typical > 0 ? typical : 1;
  // Values that span orders of magnitude are smoother as logarithms, or if they change sign,
  // through asinh.
  const bool has_one_sign = origin_ != 0 && Vector(margins / origin_).maxCoeff() < 1;
  double least = infinity;
  for (const MarginWarp warp :
       {MarginWarp::none, has_one_sign ? MarginWarp::logarithm : MarginWarp::asinh}) {
    const auto [values, log_jacobian] = warped(margins, warp);
    const LocalRows rows{local(points), values, remote_noise_scales(points, margins)};
    LocalProcess process(rows, {Kernel::rbf}, planning::refit_steps);
    const auto keep_if_likelier = [&](const LocalShape& shape) {
      LocalProcess other(rows, shape, planning::refit_steps);
      if (charged_loss(other) < charged_loss(process)) {
        process = std::move(other);
      }
    };
    keep_if_likelier({Kernel::matern52});
    keep_if_likelier({Kernel::matern32});
    // Too few rows for every product of two inputs may yet fix each input's own square.
    if (points.rows() < quadratic_terms(points.cols())) {
      keep_if_likelier({.kernel = process.shape().kernel, .is_additive = true});
    }
    if (charged_loss(process) - log_jacobian < least) {
      least = charged_loss(process) - log_jacobian;
      process_ = std::move(process);
      warp_ = warp;
    }
  }
  learn_directions();
}

// A limit that is oblique to the inputs may yet bend along only a few directions. They are the
// principal axes of the gradients, less their mean, which the trend takes. Each fit sharpens them.
BQUAD_INLINE void LimitState::learn_directions() {
  const Index dimension = process_.rows().x.cols();
  const Index size = process_.rows().x.rows();
  const double bar = process_.loss() - planning::direction_charge * static_cast<double>(dimension);
  LocalProcess process = process_;
  Matrix directions = Matrix::Identity(dimension, dimension);
  for (int round = 0;
       round < planning::direction_rounds && dimension > 1 && size > 4 * dimension + 8; ++round) {
    LocalRows rows = process.rows();
    Matrix gradients(dimension, size);
    for (Index axis = 0; axis < dimension; ++axis) {
      Vector shift = Vector::Zero(dimension);
      shift[axis] = planning::gradient_step;
      set_row(gradients, axis,
              process.mean_at(centred(rows.x, -shift)) - process.mean_at(centred(rows.x, shift)));
    }
    gradients = less_row_means(gradients);
    const Matrix turn =
        symmetric_eigensystem(product(gradients, As::is, gradients, As::transposed)).vectors;
    rows.x = times(rows.x, turn);
    LocalShape shape = process.shape();
    shape.logs.resize(round == 0 ? 0 : shape.logs.size());
    LocalProcess turned(std::move(rows), std::move(shape), planning::refit_steps);
    if (turned.loss() > process.loss() - 1) {
      break;
    }
    process = std::move(turned);
    directions = times(directions, turn);
  }
  if (process.loss() < bar) {
    process_ = std::move(process);
    directions_ = std::move(directions);
  }
}

BQUAD_INLINE Matrix LimitState::covariance(const Matrix& points, const Matrix& pending) const {
  LocalProcess process = process_;
  process.expect(local(pending));
  return process.covariance(local(points));
}

BQUAD_INLINE void LimitState::approach(const StandardMeasure& measure, const Matrix& events,
                                       std::uint64_t seed) {
  // The wide parts never leave, so that a region that one level missed can be found by the next.
  const Index dimension = measure.dimension();
  const auto axes = static_cast<double>(dimension);
  const Frame standard = round_frame(Vector::Zero(dimension), 1);
  GaussianMixture wide(standard);
  wide.add(standard.widened(std::sqrt(1 + 16 / axes)), 0.7);
  // No level may lose a region in which a run has failed.
  GaussianMixture seen = wide;
  for (const Index row : ascending_order(squared_lengths(events))) {
    const Index known = std::ssize(seen.parts());
    if (known < planning::mixture_parts &&
        seen.least_squared_radii(events.middleRows(row, 1))[0] > 1) {
      seen.add({copy_of_row(events, row), standard.factor}, 1 / static_cast<double>(known));
    }
  }
  // An update starts where the last refit arrived.
  int arrivals = mixture_.parts().empty() ? 0 : 1;
  mixture_ = arrivals == 0 ? wide : mixture_;
  for (int level = 0; level < planning::most_levels && arrivals < 2; ++level) {
    GaussianMixture trial = mixture_;
    trial.add(seen, 0.1);
    const Nodes drawn = measure.nodes(trial, planning::level_nodes, seed, 100 + level);
    const Matrix snapped = measure.snapped(drawn.points);
    const Vector hopes = plus_multiple(mean_at(snapped), -planning::hope, sd_at(snapped));
    const double bar = std::max(
        EmpiricalLaw(hopes, Vector::Ones(hopes.size())).quantile(planning::kept_share), 0.0);
    arrivals += bar == 0 ? 1 : 0;
    const auto log_weights_below = [&](double hope) {
      return tabulate(hopes.size(),
                      [&](Index i) { return hopes[i] <= hope ? drawn.log_weights[i] : -infinity; });
    };
    mass_ = std::exp(log_total(log_weights_below(0)));
    // Flatter weights keep a part for a region that holds little of the probability.
    const Resample kept =
        resample(shares_of(0.6 * log_weights_below(bar)), planning::level_nodes / 4);
    if (std::ssize(kept.rows) < std::min(4 * dimension, planning::level_nodes / 32)) {
      break;
    }
    const WeightedPoints found{select_rows(drawn.points, kept.rows),
                               kept.counts / kept.counts.sum()};
    const GaussianMixture fitted(found, planning::mixture_parts);
    // Parts as wide as the measure itself bound the weights beyond the limit.
    mixture_ = fitted.widened(1.1);
    mixture_.add(fitted.with_shape_of(standard), 0.5);
    // In many inputs a fitted covariance is mostly noise, but one common sd is not.
    const Frame overall = frame_of(found);
    mixture_.add(round_frame(overall.mean, std::sqrt(overall.total_variance() / axes)),
                 axes / (axes + planning::inputs_for_round_part));
    mixture_.add(wide, 0.15);
  }
}

}  // namespace bquad::detail
