#pragma once

#include <algorithm>
#include <bquad/active/evidence/climb.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

/// By central differences, at the origin.
BQUAD_INLINE Matrix Climb::curvature() const {
  const Index dimension = region_.mean.size();
  Matrix points = Matrix::Zero(2 * dimension * (dimension + 1), dimension);
  for (Index i = 0, row = 0; i < dimension; ++i) {
    for (Index j = 0; j <= i; ++j) {
      for (const auto& [a, b] : {std::pair{1, 1}, {-1, -1}, {1, -1}, {-1, 1}}) {
        points(row, i) += a * evidence::curvature_step;
        points(row++, j) += b * evidence::curvature_step;
      }
    }
  }
  const Vector values = heights(process_, points, 0);
  Matrix curvature(dimension, dimension);
  for (Index i = 0, row = 0; i < dimension; ++i) {
    for (Index j = 0; j <= i; ++j, row += 4) {
      curvature(i, j) = curvature(j, i) =
          (values[row + 2] + values[row + 3] - values[row] - values[row + 1]) /
          square(2 * evidence::curvature_step);
    }
  }
  return curvature;
}

BQUAD_INLINE Climb::Climb(const Survey& survey, Index row, Frame region, bool is_independent)
    : start_(row),
      ignored_(is_independent ? survey.size() : 0),
      tip_(row),
      centre_(row),
      seen_(survey.size()),
      region_(std::move(region)),
      chart_{region_, survey.flat_axes} {
  // Rows crowd where a climb has been before, and then they show how far it had come.
  const Index dimension = survey.dimension();
  for (int round = 0; round < evidence::sizing_rounds; ++round) {
    const Vector radii2 = entrywise(region_.squared_radii(survey.points),
                                    [](double each) { return each > 0 ? each : infinity; });
    const double crowd =
        std::sqrt(value_of_rank(radii2, std::min(2 * dimension, radii2.size() - 1)));
    const double higher = nearest_distances(
        Matrix::Zero(1, dimension),
        region_.to_local(select_rows(survey.points, survey.rows_above(survey.heights[row]))))[0];
    region_ = region_.widened(std::min({crowd, 0.7 * std::sqrt(higher), round == 0 ? 1 : 1.5}));
    fit(survey, 6);
    if (crowd > 1 && round == 0) {
      break;
    }
    reshape(0.3);
  }
  fit(survey, 6);
}

BQUAD_INLINE void Climb::advance(const Survey& survey) {
  if (seen_ == survey.size() || !is_finite(survey.heights[tip_])) {
    return;
  }
  const Vector radii2 = region_.squared_radii(survey.points);
  const auto axes = static_cast<double>(survey.dimension());
  const Index before = tip_;
  // A step that falls no more than a posterior's own draws do is no reason to take shorter ones.
  const double tolerated = 2 + 3 * noise();
  steps_.clear();
  double falls = 0;
  for (; seen_ < survey.size(); ++seen_) {
    if (radii2[seen_] < 2) {
      steps_.push_back(seen_);
      falls += survey.heights[seen_] < survey.heights[before] - tolerated ? 1 : 0;
      tip_ = survey.heights[seen_] > survey.heights[tip_] ? seen_ : tip_;
    }
  }
  const Index steps = std::ssize(steps_);
  // A step that could not be taken, as past a bound or between atoms, has failed too.
  failures_ = tip_ == before ? failures_ + std::max(steps, Index{1}) : 0;
  const Index centre = tip_ == before ? centre_ : tip_;
  region_.mean = survey.point(centre);
  region_ = region_.widened(
      (radii2[centre] > 0.5 ? evidence::climb_growth : 1) *
      (tip_ == before ? std::pow(evidence::climb_shrinkage, std::min(falls / axes, 1.0)) : 1));
  reshape(std::min(evidence::climb_reshaping * static_cast<double>(steps) / axes, 0.5));
  fit(survey, fits_++ % 4 == 0 ? 4 : 0);
}

BQUAD_INLINE double Climb::noise() const {
  const double sd = std::sqrt(process_.noise_variance());
  return sd < evidence::greatest_noise ? sd : 0;
}

BQUAD_INLINE void Climb::reshape(double rate) {
  const auto [values, vectors] = symmetric_eigensystem(curvature());
  const Vector sizes = magnitudes_of(values);
  const Vector logs = logarithms_of(shifted(sizes, 0.1 * sizes.mean() + square(epsilon)));
  const Matrix axes = region_.factor.colour(
      scaled_columns(vectors, exponentials_of(-rate / 2 * shifted(logs, -logs.mean()))));
  // No step need be longer than the prior is wide.
  const auto [widths2, directions] =
      symmetric_eigensystem(product(axes, As::is, axes, As::transposed));
  region_ = frame_of(
      region_.mean,
      product(scaled_columns(directions, lesser_of(widths2, Vector::Constant(widths2.size(), 2))),
              As::is, directions, As::transposed));
}

BQUAD_INLINE void Climb::fit(const Survey& survey, Index steps) {
  const Index dimension = survey.dimension();
  const Vector radii2 = region_.squared_radii(survey.points);
  const Index most = 3 * quadratic_terms(dimension) / 2 + 8;
  std::vector<Index> rows;
  for (const Index row : ascending_order(radii2)) {
    if (survey.heights[row] > survey.heights[tip_]) {
      has_joined_ = has_joined_ || radii2[row] < square(evidence::joining_radius);
    } else if (std::ssize(rows) < most &&
               (row >= ignored_ || survey.heights[row] <= survey.heights[start_]) &&
               (is_finite(survey.heights[row]) || radii2[row] < 4) &&
               (radii2[row] < square(evidence::farthest_radius) ||
                std::ssize(rows) < 2 * dimension + 2)) {
      rows.push_back(row);
    }
  }
  chart_ = {region_, chart_.flat_axes, true};
  const double loss = fit_process(survey, rows, steps);
  if (steps > 0 && !survey.flat_axes.empty()) {
    Climb other = *this;
    other.chart_.flat_axes = chart_.flat_axes.empty() ? survey.flat_axes : std::vector<Index>();
    if (other.fit_process(survey, rows, steps) < loss) {
      *this = std::move(other);
    }
  }
  look_ahead(survey, rows);
}

BQUAD_INLINE Vector Climb::prior_falls(const Matrix& points) const {
  const Vector centre = select_rows(chart_.frame.mean, chart_.flat_axes);
  return 0.5 *
         shifted(squared_lengths(select_columns(points, chart_.flat_axes)), -centre.squaredNorm());
}

BQUAD_INLINE Vector Climb::heights(const LocalProcess& process, const Matrix& local,
                                   double sds) const {
  const Matrix points = chart_.frame.from_local(local);
  const Matrix x = chart_.to_local(points);
  Vector warped = process.mean_at(x);
  if (sds > 0) {
    warped += sds * process.sd_at(x);
  }
  const Vector falls = prior_falls(points);
  return tabulate(x.rows(), [&](Index i) {
    return warped[i] - falls[i] * std::exp(std::min(warped[i], 0.0) / knee_);
  });
}

BQUAD_INLINE double Climb::fit_process(const Survey& survey, const std::vector<Index>& rows,
                                       Index steps) {
  Vector depths = tabulate(std::ssize(rows),
                           [&](Index i) { return survey.heights[tip_] - survey.heights[rows[i]]; });
  // A cliff counts as a steep slope.
  const Index finite = count_where(depths.size(), [&](Index i) { return is_finite(depths[i]); });
  const double typical = value_of_rank(depths, finite / 2) + 1e-3;
  const double deepest =
      std::min(value_of_rank(depths, finite - 1), evidence::cliff * typical) + typical;
  const Matrix points = select_rows(survey.points, rows);
  depths = lesser_of(depths, Vector::Constant(depths.size(), deepest)) - prior_falls(points);
  const Matrix x = chart_.to_local(points);
  const auto warped = [&](double knee) {
    return entrywise(depths, [&](double depth) {
      return depth > 0 ? -knee * std::log1p(depth / knee) : -depth;
    });
  };
  const Vector noise_scales = region_.squared_radii(points);
  // The knee is chosen by the likelihood of the depths, with its Jacobian.
  const auto log_jacobian = [](const Vector& y, double knee) {
    return sum_of(y.size(), [&](Index i) { return std::min(y[i], 0.0); }) / knee;
  };
  const LocalShape shape = process_.shape();
  const LocalProcess trial({x, warped(knee_), noise_scales}, shape, 0);
  double least = infinity;
  for (const double multiple : {0.1, 0.3, 1.0, 3.0, 10.0, 1e4}) {
    const double knee = multiple * typical;
    const Vector y = warped(knee);
    if (const double loss = trial.misfit_of(y) - log_jacobian(y, knee); loss < least) {
      least = loss;
      knee_ = knee;
    }
  }
  process_ = LocalProcess({x, warped(knee_), noise_scales}, shape, steps);
  return process_.loss() - log_jacobian(process_.rows().y, knee_);
}

BQUAD_INLINE void Climb::look_ahead(const Survey& survey, const std::vector<Index>& rows) {
  const Index dimension = survey.dimension();
  const Matrix x = region_.to_local(select_rows(survey.points, rows));
  // The highest of some noisy values is partly luck.
  Index best = 0;
  const double here = std::max(heights(process_, x, 0).maxCoeff(&best),
                               heights(process_, Matrix::Zero(1, dimension), 0)[0]);
  centre_ = noise() > 0.2 ? rows[best] : tip_;
  Random random(0, static_cast<std::uint64_t>(seen_));
  const auto [hope, height] = most_promising(process_, survey, random);
  hope_ = hope;
  // The process can be believed only among rows that are near, and nearly as high.
  const Vector radii2 = squared_lengths(x);
  const double low = survey.heights[tip_] - static_cast<double>(4 * dimension + 8);
  const bool informed =
      count_where(x.rows(), [&](Index i) { return radii2[i] < square(3); }) > 2 * dimension + 1 &&
      count_where(x.rows(), [&](Index i) { return survey.heights[rows[i]] > low; }) > dimension + 1;
  at_top_ = (informed && height - here < evidence::least_rise + noise() / 2) ||
            failures_ > 8 * dimension + 8;
}

BQUAD_INLINE std::pair<Vector, double> Climb::most_promising(const LocalProcess& process,
                                                             const Survey& survey,
                                                             Random& random) const {
  // The cross-entropy method: each round samples more narrowly about the best of the last.
  const Index dimension = survey.dimension();
  std::pair<Vector, double> best{Vector::Zero(dimension), -infinity};
  Vector centre = best.first;
  double spread = 1 / std::sqrt(static_cast<double>(dimension));
  for (int round = 0; round < evidence::step_rounds; ++round, spread *= 0.7) {
    Matrix points = centred(spread * random.normals(evidence::step_tries, dimension), -centre);
    points = scaled_rows(points, entrywise(squared_lengths(points), [](double each) {
                           return 1 / std::sqrt(std::max(each, 1.0));
                         }));
    Vector hopes = heights(process, points, evidence::climb_optimism);
    if (survey.prior->is_weighted()) {
      hopes += entrywise(survey.prior->log_weights(region_.from_local(points)),
                         [](double log) { return is_finite(log) ? 0 : -infinity; });
    }
    const std::vector<Index> order = ascending_order(-hopes);
    if (hopes[order[0]] > best.second) {
      best = {copy_of_row(points, order[0]), hopes[order[0]]};
    }
    centre = 0.5 * Vector(best.first +
                          centroid_of(select_rows(
                              points, {order.begin(), order.begin() + evidence::kept_tries})));
  }
  return best;
}

BQUAD_INLINE Matrix Climb::next_points(const Survey& survey, const Matrix& pending, Index count,
                                       Random& random) {
  has_moved_ = true;
  LocalProcess process = process_;
  const Vector radii2 = region_.squared_radii(pending);
  process.expect(chart_.to_local(
      select_rows(pending, rows_where(radii2.size(), [&](Index i) { return radii2[i] < 4; }))));
  Matrix points(count, survey.dimension());
  for (Index row = 0; row < count; ++row) {
    process.expect(
        chart_.to_local(points.middleRows(std::max(row - 1, Index{0}), std::min(row, Index{1}))));
    const Vector step =
        row + pending.rows() == 0 ? hope_ : most_promising(process, survey, random).first;
    set_row(points, row, copy_of_row(region_.from_local(transposed(step)), 0));
  }
  return points;
}

}  // namespace bquad::detail
