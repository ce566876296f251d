#pragma once

#include <bquad/core/errors.hpp>
#include <bquad/core/random.hpp>
#include <bquad/measures/marginal.hpp>
#include <complex>
#include <concepts>
#include <string_view>

namespace bquad {

/// A distribution over the inputs. With a member `mass()`, it is that multiple of a probability
/// distribution; the members of the refinements always describe the probability distribution.
template <class M>
concept Measure = std::copy_constructible<M> && requires(const M& measure) {
  { measure.dimension() } -> std::convertible_to<Index>;
};

/// Has a density, known up to a constant. `support(tail)` leaves out at most that much mass.
template <class M>
concept DensityMeasure = Measure<M> && requires(const M& measure, const Vector& x, double tail) {
  { measure.density(x) } -> std::convertible_to<double>;
  { measure.support(tail) } -> std::convertible_to<Box>;
};

/// Is the image of the uniform distribution on the open unit cube.
template <class M>
concept QuantileMeasure = Measure<M> && requires(const M& measure, const Vector& uniform) {
  { measure.from_unit_cube(uniform) } -> std::convertible_to<Vector>;
};

/// Can be sampled, by either route.
template <class M>
concept SampleableMeasure =
    QuantileMeasure<M> || (Measure<M> && requires(const M& measure, Random& random) {
      { measure.sample(random) } -> std::convertible_to<Vector>;
    });

/// Has the characteristic function E exp(i w.x).
template <class M>
concept CharacteristicMeasure = Measure<M> && requires(const M& measure, const Vector& frequency) {
  { measure.characteristic(frequency) } -> std::convertible_to<std::complex<double>>;
};

/// May factor over axes; `factors()` says whether this value does.
template <class M>
concept ProductMeasure = Measure<M> && requires(const M& measure, Index axis) {
  { measure.factors() } -> std::convertible_to<bool>;
  { measure.marginal(axis) } -> std::convertible_to<Marginal>;
};

namespace detail {

inline void require_size(std::string_view name, const Vector& vector, Index dimension) {
  require(vector.size() == dimension, name, " has ", vector.size(),
          " values, but the dimension is ", dimension);
}

}  // namespace detail
}  // namespace bquad
