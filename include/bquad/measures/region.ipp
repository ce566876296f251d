#pragma once

#include <algorithm>
#include <bquad/measures/measure.hpp>
#include <bquad/measures/region.hpp>
#include <cmath>
#include <utility>

namespace bquad {

namespace detail {

BQUAD_INLINE const std::vector<Trapezoid>& trapezoids(const Region& region) {
  return region.state_->pieces;
}

inline Box checked_extent(const std::vector<Matrix>& rings) {
  require(!rings.empty(), "rings is empty, but a region needs at least one");
  Box box{Vector::Constant(2, infinity), Vector::Constant(2, -infinity)};
  Index vertices = 0;
  for (const Matrix& ring : rings) {
    require(ring.cols() == 2 && ring.rows() >= 3, "a ring has ", ring.rows(), " vertices of ",
            ring.cols(), " coordinates, but needs at least 3 vertices of 2");
    vertices += ring.rows();
    require(vertices <= Region::most_vertices, "the rings have more than the limit of ",
            Region::most_vertices, " vertices");
    require_all_finite("a ring", ring);
    box = {box.lower.cwiseMin(ring.colwise().minCoeff().transpose()),
           box.upper.cwiseMax(ring.colwise().maxCoeff().transpose())};
  }
  require_finite("the area of the box around the rings", (box.upper - box.lower).prod());
  return box;
}

}  // namespace detail

BQUAD_INLINE Region::Region(std::vector<Matrix> rings) {
  Box box = detail::checked_extent(rings);
  std::vector<detail::Trapezoid> pieces = detail::trapezoids_of(rings, box.lower);
  Vector areas(std::ssize(pieces));
  std::transform(pieces.begin(), pieces.end(), areas.begin(),
                 [](const detail::Trapezoid& piece) { return piece.area(); });
  detail::require(detail::is_normal(areas.sum()),
                  "the polygon is empty, but its rings must enclose some area");
  state_ = std::make_shared<const State>(State{std::move(rings), std::move(box), std::move(pieces),
                                               detail::Categorical(areas), areas.sum()});
}

BQUAD_INLINE Region::Region(std::initializer_list<Matrix> rings) : Region(std::vector(rings)) {}

BQUAD_INLINE double Region::density(const Vector& x) const {
  detail::require_size("x", x, dimension());
  const Vector offset = x - state_->box.lower;
  const bool inside = std::any_of(
      state_->pieces.begin(), state_->pieces.end(), [&](const detail::Trapezoid& piece) {
        const double along = (offset[0] - piece.left) / (piece.right - piece.left);
        return along >= 0 && along <= 1 &&
               offset[1] >= std::lerp(piece.bottom.left, piece.bottom.right, along) &&
               offset[1] <= std::lerp(piece.top.left, piece.top.right, along);
      });
  return inside ? 1 / area() : 0;
}

// The first coordinate picks x by its own law, and the second picks y across the piece there.
BQUAD_INLINE Vector Region::from_unit_cube(Vector uniform) const {
  detail::require_size("uniform", uniform, dimension());
  const detail::Trapezoid& piece = state_->pieces[state_->choice.pick(uniform[0])];
  const double start = piece.left_height() / (piece.left_height() + piece.right_height());
  const double along =
      uniform[0] /
      (start + std::sqrt(std::lerp(detail::square(start), detail::square(1 - start), uniform[0])));
  return state_->box.lower +
         Eigen::Vector2d(std::lerp(piece.left, piece.right, along),
                         std::lerp(std::lerp(piece.bottom.left, piece.bottom.right, along),
                                   std::lerp(piece.top.left, piece.top.right, along),
                                   detail::require_fraction("uniform", uniform[1])));
}

}  // namespace bquad
