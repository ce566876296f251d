#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/measures/measure.hpp>
#include <bquad/measures/region.hpp>
#include <bquad/numerics/rules/gauss_legendre.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace bquad {

namespace detail {

BQUAD_INLINE const std::vector<Trapezoid>& trapezoids(const Region& region) {
  return region.state_->pieces;
}

inline constexpr double radians_per_degree = std::numbers::pi / 180;

/// At the equator of a sphere with the Earth's mean radius, 6,371,008.8 m.
inline constexpr double square_degree_in_metres = square(6'371'008.8 * radians_per_degree);

BQUAD_INLINE double inner_density(const Region& region, double x, double y) {
  const RegionOptions& options = region.options();
  return options.on_sphere ? std::cos(radians_per_degree * (options.latitude_first ? x : y)) *
                                 square_degree_in_metres / region.area()
                           : 1 / region.area();
}

/// A piece of a region on the sphere, where area goes as the cosine of the latitude. A place along
/// it is a fraction of the way from its left side to its right.
class SphericalPiece {
 public:
  SphericalPiece(const Trapezoid& piece, const Vector& origin, bool latitude_first)
      : piece_(piece), origin_(origin[latitude_first ? 0 : 1]), latitude_first_(latitude_first) {}

  [[nodiscard]] double area() const {
    return square_degree_in_metres * (piece_.right - piece_.left) * mass_before(1);
  }

  /// The place with this share of the area to its left, by Newton's method within a bracket.
  [[nodiscard]] double along(double share, double guess) const {
    constexpr int most_steps = 60;  // bisection alone would have reached rounding
    const double whole = mass_before(1);
    double lower = 0;
    double upper = 1;
    for (int step = 0; step < most_steps; ++step) {
      const double excess = mass_before(guess) - share * whole;
      if (std::abs(excess) <= 16 * epsilon * whole) {
        break;
      }
      (excess > 0 ? upper : lower) = guess;
      const double next = guess - excess / slice(guess);
      guess = next > lower && next < upper ? next : std::midpoint(lower, upper);
    }
    return guess;
  }

  /// The offset in y with this share of the slice from `bottom` to `top` below it.
  [[nodiscard]] double across(double bottom, double top, double share) const {
    if (latitude_first_) {
      return std::lerp(bottom, top, share);
    }
    const double sine = std::lerp(std::sin(angle(bottom)), std::sin(angle(top)), share);
    return std::min(std::max(std::asin(sine) / radians_per_degree - origin_, bottom), top);
  }

 private:
  [[nodiscard]] double angle(double offset) const {
    return radians_per_degree * (origin_ + offset);
  }

  /// The cosine's integral from the bottom to the top.
  [[nodiscard]] double slice(double along) const {
    const double bottom = std::lerp(piece_.bottom.left, piece_.bottom.right, along);
    const double top = std::lerp(piece_.top.left, piece_.top.right, along);
    return latitude_first_
               ? (top - bottom) * std::cos(angle(std::lerp(piece_.left, piece_.right, along)))
               : 2 * std::cos(angle(std::midpoint(bottom, top))) *
                     std::sin(radians_per_degree * (top - bottom) / 2) / radians_per_degree;
  }

  [[nodiscard]] double mass_before(double along) const {
    const LineRule& gauss = gauss_legendre(8);  // exact to rounding over half a turn
    double mass = 0;
    for (std::size_t q = 0; q < gauss.nodes.size(); ++q) {
      mass += gauss.weights[q] * along * slice(along * gauss.nodes[q]);
    }
    return mass;
  }

  Trapezoid piece_;
  double origin_;  // of the latitude
  bool latitude_first_;
};

inline void require_degrees(const Box& box, Index latitude) {
  require(box.lower[latitude] >= -90 && box.upper[latitude] <= 90, "the latitudes run from ",
          box.lower[latitude], " to ", box.upper[latitude],
          ", but on the sphere must lie from -90 to 90");
  const Index longitude = 1 - latitude;
  require(box.upper[longitude] - box.lower[longitude] <= 360, "the longitudes run from ",
          box.lower[longitude], " to ", box.upper[longitude],
          ", but on the sphere must span at most 360");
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
    const Box own = bounding_box(ring);
    for (Index axis = 0; axis < 2; ++axis) {
      box.lower[axis] = std::min(box.lower[axis], own.lower[axis]);
      box.upper[axis] = std::max(box.upper[axis], own.upper[axis]);
    }
  }
  require_finite("the area of the box around the rings",
                 (box.upper[0] - box.lower[0]) * (box.upper[1] - box.lower[1]));
  return box;
}

}  // namespace detail

BQUAD_INLINE Region::Region(std::vector<Matrix> rings, const RegionOptions& options) {
  Box box = detail::checked_extent(rings);
  if (options.on_sphere) {
    detail::require_degrees(box, options.latitude_first ? 0 : 1);
  }
  std::vector<detail::Trapezoid> pieces = detail::trapezoids_of(rings, box.lower);
  Vector areas(std::ssize(pieces));
  std::transform(pieces.begin(), pieces.end(), areas.data(), [&](const detail::Trapezoid& piece) {
    return options.on_sphere
               ? detail::SphericalPiece(piece, box.lower, options.latitude_first).area()
               : piece.area();
  });
  detail::require(detail::is_normal(areas.sum()),
                  "the polygon is empty, but its rings must enclose some area");
  state_ =
      detail::shared_new<const State>(State{std::move(rings), std::move(box), std::move(pieces),
                                            detail::Categorical(areas), areas.sum(), options});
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
  return inside ? detail::inner_density(*this, x[0], x[1]) : 0;
}

// The first coordinate picks x by its own law, and the second picks y across the piece there.
BQUAD_INLINE Vector Region::from_unit_cube(Vector uniform) const {
  detail::require_size("uniform", uniform, dimension());
  const detail::Trapezoid& piece = state_->pieces[state_->choice.pick(uniform[0])];
  const double start = piece.left_height() / (piece.left_height() + piece.right_height());
  double along =
      uniform[0] /
      (start + std::sqrt(std::lerp(detail::square(start), detail::square(1 - start), uniform[0])));
  const detail::SphericalPiece curved(piece, state_->box.lower, options().latitude_first);
  along = options().on_sphere ? curved.along(uniform[0], along) : along;
  const double bottom = std::lerp(piece.bottom.left, piece.bottom.right, along);
  const double top = std::lerp(piece.top.left, piece.top.right, along);
  const double share = detail::require_fraction("uniform", uniform[1]);
  Vector point = state_->box.lower;
  point[0] += std::lerp(piece.left, piece.right, along);
  point[1] +=
      options().on_sphere ? curved.across(bottom, top, share) : std::lerp(bottom, top, share);
  return point;
}

}  // namespace bquad
