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

/// Eigen's vector exp gives a tiny number for minus infinity, where this gives zero.
inline Eigen::ArrayXXd exp_or_zero(const Eigen::ArrayXXd& logs) {
  return (logs < -greatest_exponent).select(0, logs.max(-greatest_exponent).exp());
}

BQUAD_INLINE double log_total(const Vector& logs) {
  const double top = logs.size() > 0 ? logs.maxCoeff() : -infinity;
  return is_finite(top) ? top + std::log(exp_or_zero(logs.array() - top).sum()) : top;
}

BQUAD_INLINE Vector shares_of(const Vector& logs) {
  const double total = log_total(logs);
  return is_finite(total) ? Vector(exp_or_zero(logs.array() - total)) : Vector::Zero(logs.size());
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

BQUAD_INLINE GaussianMixture::GaussianMixture(const WeightedPoints& set, Index parts) {
  const Matrix overall = frame_of(set).covariance();
  // Each part starts as far as it can from the others, so that no separate cluster is left out.
  const Matrix local = frame_of(set).to_local(set.points);
  Vector clearance = local.rowwise().squaredNorm();
  for (Index part = 0; part < parts; ++part) {
    Index row = 0;
    clearance.cwiseMin(static_cast<double>(2 * local.cols()))
        .cwiseProduct(set.weights)
        .maxCoeff(&row);
    clearance = clearance.cwiseMin(squared_distances(local, local.row(row).transpose()));
    add(frame_of(set.points.row(row).transpose(), overall / 2), 1 / static_cast<double>(part + 1));
  }
  for (int round = 0; round < planning::mixture_rounds; ++round) {
    improve(set, overall / 2);
  }
}

BQUAD_INLINE void GaussianMixture::improve(const WeightedPoints& set, const Matrix& shape) {
  const Matrix weights = set.weights.asDiagonal() * responsibilities(set.points).first;
  const GaussianMixture before = std::exchange(*this, {});
  double total = 0;
  for (Index part = 0; part < weights.cols(); ++part) {
    if (const double share = weights.col(part).sum(); share > 1e-3) {
      const Vector own = weights.col(part) / share;
      const double trust = 1 / (1 + static_cast<double>(set.points.cols()) * own.squaredNorm());
      const Frame fitted = frame_of({set.points, own});
      const Matrix other = shape.size() > 0 ? shape : before.parts_[part].covariance();
      total += share;
      add(frame_of(fitted.mean, trust * fitted.covariance() + (1 - trust) * other), share / total);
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
    least = least.cwiseMin(part.squared_radii(points));
  }
  return least;
}

BQUAD_INLINE std::pair<Matrix, Vector> GaussianMixture::responsibilities(
    const Matrix& points) const {
  Matrix terms(points.rows(), shares_.size());
  for (Index part = 0; part < terms.cols(); ++part) {
    terms.col(part) = parts_[part].log_density(points).array() + std::log(shares_[part]);
  }
  const Vector tops = terms.rowwise().maxCoeff();
  terms = exp_or_zero(terms.colwise() - tops);
  const Vector sums = terms.rowwise().sum();
  return {sums.cwiseInverse().asDiagonal() * terms, tops.array() + sums.array().log()};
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
      -drawn.responsibilities(points).second.array() - std::log(static_cast<double>(count));
  return {std::move(points), std::move(log_weights)};
}

}  // namespace bquad::detail
