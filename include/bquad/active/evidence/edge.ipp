#pragma once

#include <bquad/active/evidence/edge.hpp>
#include <bquad/core/rows.hpp>

namespace bquad::detail {

BQUAD_INLINE Vector Edge::chance_inside(const Matrix& points) const {
  if (outside.rows() == 0) {
    return Vector::Ones(points.rows());
  }
  const Vector to_inside = nearest_distances(points, inside);
  const Vector to_outside = nearest_distances(points, outside);
  return tabulate(points.rows(), [&](Index i) {
    return 1 / (1 + square(square(to_inside[i] / std::max(to_outside[i], square(epsilon)))));
  });
}

BQUAD_INLINE double Edge::error(const WeightedPoints& posterior) const {
  return posterior.weights.dot(shifted(-chance_inside(posterior.points), 1));
}

BQUAD_INLINE Matrix Edge::next_points(const WeightedPoints& posterior, const Matrix& pending,
                                      Index count) const {
  const Vector doubt = products_of(shifted(-chance_inside(posterior.points), 1), posterior.weights);
  Vector clearance =
      nearest_distances(posterior.points, stack_rows(stack_rows(inside, outside), pending));
  std::vector<Index> chosen;
  while (std::ssize(chosen) < count) {
    chosen.push_back(place_of_greatest(products_of(products_of(doubt, doubt), clearance)));
    clearance = lesser_of(
        clearance,
        squared_distances(posterior.points, copy_of_row(posterior.points, chosen.back())));
  }
  return select_rows(posterior.points, chosen);
}

}  // namespace bquad::detail
