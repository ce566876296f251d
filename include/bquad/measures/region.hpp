#pragma once

#include <bquad/numerics/categorical.hpp>
#include <bquad/numerics/rules/trapezoids.hpp>
#include <initializer_list>
#include <memory>
#include <vector>

namespace bquad {

struct RegionOptions {
  /// The vertices are longitudes and latitudes in degrees, and the distribution is uniform by area
  /// on the Earth. Edges stay straight in degrees, as those of GeoJSON are.
  bool on_sphere = false;
  /// On the sphere, whether the latitude is the first coordinate and not the second.
  bool latitude_first = false;
};

class Region;

namespace detail {

/// A region's pieces, as offsets from the lower corner of its box.
const std::vector<Trapezoid>& trapezoids(const Region& region);

/// The formula that a region's density has inside it, at any point.
double inner_density(const Region& region, double x, double y);

}  // namespace detail

/// The uniform distribution over a polygon: the integral is the average over it, and
/// that times `area()` is the total. Rows outside it still inform a fit. Copies share the polygon.
class Region {
 public:
  static constexpr Index most_vertices = 1'000'000;

  /// Each ring has a vertex (x, y) in each row, in either direction, and need not repeat its first.
  /// A ring inside another is a hole, and one inside a hole is an island. Rings may touch.
  ///
  /// Throws `std::invalid_argument` if a ring has fewer than 3 vertices or one that is not finite,
  /// if edges cross, if the area is zero, if there are more than `most_vertices` in all, or if on
  /// the sphere they are not within the range of degrees.
  explicit Region(std::vector<Matrix> rings, const RegionOptions& options = {});
  Region(std::initializer_list<Matrix> rings);

  [[nodiscard]] static Index dimension() { return 2; }
  [[nodiscard]] const std::vector<Matrix>& rings() const { return state_->rings; }

  [[nodiscard]] const RegionOptions& options() const { return state_->options; }

  /// In the product of the two inputs' units, or on the sphere in square metres.
  [[nodiscard]] double area() const { return state_->area; }

  /// As for `DensityMeasure`: the smallest box around it, and a density that is 0 outside it.
  [[nodiscard]] const Box& support(double /*tail*/ = 0) const { return state_->box; }
  [[nodiscard]] double density(const Vector& x) const;

  /// As for `QuantileMeasure`.
  [[nodiscard]] Vector from_unit_cube(Vector uniform) const;

 private:
  friend const std::vector<detail::Trapezoid>& detail::trapezoids(const Region& region);

  struct State {
    std::vector<Matrix> rings;
    Box box;
    std::vector<detail::Trapezoid> pieces;
    detail::Categorical choice;
    double area;
    RegionOptions options;
  };
  std::shared_ptr<const State> state_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/points/region_masses.ipp>
#include <bquad/measures/region.ipp>
#endif
