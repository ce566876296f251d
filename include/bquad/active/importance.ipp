#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/importance.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Vector weights_from(const Vector& logs) {
  const Vector weights = exponentials_of(
      entrywise(logs, [](double log) { return std::max(log, -greatest_exponent); }));
  return tabulate(logs.size(),
                  [&](Index i) { return logs[i] < -greatest_exponent ? 0 : weights[i]; });
}

BQUAD_INLINE double log_total(const Vector& logs) {
  const double top = logs.size() > 0 ? logs.maxCoeff() : -infinity;
  return is_finite(top) ? top + std::log(weights_from(shifted(logs, -top)).sum()) : top;
}

BQUAD_INLINE Vector shares_of(const Vector& logs) {
  const double total = log_total(logs);
  return is_finite(total) ? weights_from(shifted(logs, -total)) : Vector::Zero(logs.size());
}

BQUAD_INLINE Resample resample(const Vector& shares, Index count, double offset) {
  std::vector<Index> rows;
  std::vector<double> counts;
  double reached = offset;
  for (Index row = 0; row < shares.size(); ++row) {
    const double before = std::floor(reached);
    reached += static_cast<double>(count) * shares[row];
    if (std::floor(reached) > before) {
      rows.push_back(row);
      counts.push_back(std::floor(reached) - before);
    }
  }
  return {std::move(rows), Numbers(counts).values()};
}

BQUAD_INLINE Thinned::Thinned(const Vector& all_log_weights, const Vector& shares, Index count,
                              double offset) {
  const Resample drawn = resample(shares, count, offset);
  rows = drawn.rows;
  log_weights = tabulate(drawn.counts.size(), [&](Index i) {
    return all_log_weights[rows[i]] +
           std::log(drawn.counts[i] / static_cast<double>(count) / shares[rows[i]]);
  });
}

BQUAD_INLINE GaussianMixture::GaussianMixture(const WeightedPoints& set, Index parts) {
  const Matrix shape = 0.5 * frame_of(set).covariance();
  // Each part starts as far as it can from the others, so that no separate cluster is left out.
  const Matrix local = frame_of(set).to_local(set.points);
  Vector clearance =
      lesser_of(squared_lengths(local),
                Vector::Constant(local.rows(), static_cast<double>(2 * local.cols())));
  for (Index part = 0; part < parts; ++part) {
    const Index row = place_of_greatest(products_of(clearance, set.weights));
    clearance = lesser_of(clearance, squared_distances(local, copy_of_row(local, row)));
    add(frame_of(copy_of_row(set.points, row), shape), 1 / static_cast<double>(part + 1));
  }
  for (int round = 0; round < planning::mixture_rounds; ++round) {
    improve(set, shape);
  }
}

BQUAD_INLINE void GaussianMixture::improve(const WeightedPoints& set, const Matrix& shape) {
  const Matrix weights = scaled_rows(responsibilities(set.points).first, set.weights);
  const GaussianMixture before = std::exchange(*this, {});
  double total = 0;
  for (Index part = 0; part < weights.cols(); ++part) {
    Vector own = copy_of_column(weights, part);
    if (const double share = own.sum(); share > 1e-3) {
      own /= share;
      const double trust = 1 / (1 + static_cast<double>(set.points.cols()) * own.squaredNorm());
      const Frame fitted = frame_of({set.points, own});
      const Matrix other = shape.size() > 0 ? shape : before.parts_[part].covariance();
      total += share;
      add(frame_of(fitted.mean, plus_multiple(trust * fitted.covariance(), 1 - trust, other)),
          share / total);
    }
  }
}

BQUAD_INLINE void GaussianMixture::add(Frame part, double share) {
  parts_.push_back(std::move(part));
  shares_ = join((1 - share) * shares_, Vector::Constant(1, share));
}

BQUAD_INLINE void GaussianMixture::add(const GaussianMixture& other, double share) {
  parts_.insert(parts_.end(), other.parts_.begin(), other.parts_.end());
  shares_ = join((1 - share) * shares_, share * other.shares_);
}

BQUAD_INLINE GaussianMixture GaussianMixture::widened(double factor) const {
  GaussianMixture wider = *this;
  for (Frame& part : wider.parts_) {
    part = part.widened(factor);
  }
  return wider;
}

BQUAD_INLINE GaussianMixture GaussianMixture::with_shape_of(const Frame& frame) const {
  GaussianMixture reshaped = *this;
  for (Frame& part : reshaped.parts_) {
    part.factor = frame.factor;
  }
  return reshaped;
}

BQUAD_INLINE Vector GaussianMixture::least_squared_radii(const Matrix& points) const {
  Vector least = Vector::Constant(points.rows(), infinity);
  for (const Frame& part : parts_) {
    least = lesser_of(least, part.squared_radii(points));
  }
  return least;
}

BQUAD_INLINE std::pair<Matrix, Vector> GaussianMixture::responsibilities(
    const Matrix& points) const {
  Matrix terms(points.rows(), shares_.size());
  Vector tops = Vector::Constant(points.rows(), -infinity);
  for (Index part = 0; part < terms.cols(); ++part) {
    set_column(terms, part, shifted(parts_[part].log_density(points), std::log(shares_[part])));
    tops = greater_of(tops, copy_of_column(terms, part));
  }
  for (Index part = 0; part < terms.cols(); ++part) {
    set_column(terms, part, weights_from(copy_of_column(terms, part) - tops));
  }
  const Vector sums = row_sums(terms);
  return {scaled_rows(std::move(terms), reciprocals_of(sums)), tops + logarithms_of(sums)};
}

BQUAD_INLINE Nodes GaussianMixture::nodes(Index count, std::uint64_t seed, Index replicate) const {
  Matrix points = normal_sobol_points(count, parts_.front().mean.size(), seed, replicate);
  // The weights use the shares that were drawn, so that rounding them adds no error.
  const Resample sizes = resample(shares_, count);
  GaussianMixture drawn;
  drawn.shares_ = sizes.counts / static_cast<double>(count);
  for (Index i = 0, first = 0; i < sizes.counts.size(); ++i) {
    drawn.parts_.push_back(parts_[sizes.rows[i]]);
    auto block = points.middleRows(first, static_cast<Index>(sizes.counts[i]));
    block = drawn.parts_.back().from_local(block);
    first += block.rows();
  }
  Vector log_weights =
      shifted(-drawn.responsibilities(points).second, -std::log(static_cast<double>(count)));
  return {std::move(points), std::move(log_weights)};
}

}  // namespace bquad::detail
