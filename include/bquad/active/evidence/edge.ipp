#pragma once

#include <bquad/active/evidence/edge.hpp>
#include <bquad/core/rows.hpp>

namespace bquad::detail {

BQUAD_INLINE Vector Edge::chance_inside(const Matrix& points) const {
  if (outside.rows() == 0) {
    return Vector::Ones(points.rows());
  }
  const Eigen::ArrayXd ratios = nearest_distances(points, inside).array() /
                                nearest_distances(points, outside).array().max(square(epsilon));
  return (1 + ratios.square().square()).inverse();
}

BQUAD_INLINE double Edge::error(const WeightedPoints& posterior) const {
  return posterior.weights.dot((1 - chance_inside(posterior.points).array()).matrix());
}

BQUAD_INLINE Matrix Edge::next_points(const WeightedPoints& posterior, const Matrix& pending,
                                      Index count) const {
  const Eigen::ArrayXd doubt =
      posterior.weights.array() * (1 - chance_inside(posterior.points).array());
  Vector clearance =
      nearest_distances(posterior.points, stack_rows(stack_rows(inside, outside), pending));
  Matrix points(count, inside.cols());
  for (Index i = 0; i < count; ++i) {
    Index best = 0;
    (doubt * clearance.array().sqrt()).maxCoeff(&best);
    points.row(i) = posterior.points.row(best);
    clearance = clearance.cwiseMin(nearest_distances(posterior.points, points.row(i)));
  }
  return points;
}

}  // namespace bquad::detail
