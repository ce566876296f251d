#pragma once

#include <bquad/measures/any_measure.hpp>

namespace bquad {

/// Holds a measure of any type, for a program that chooses one while it runs. It gives the same
/// results as that measure. A pairing that cannot work throws `Unsupported`, where the type would
/// have failed to compile.
class RunTimeMeasure {
 public:
  template <class M>
    requires(!std::same_as<M, RunTimeMeasure>) &&
            (DensityMeasure<M> || SampleableMeasure<M> || ProductMeasure<M>)
  explicit RunTimeMeasure(const M& measure) : erased_(detail::erase_measure(measure)) {}

  [[nodiscard]] Index dimension() const { return erased_.dimension; }
  [[nodiscard]] double mass() const { return erased_.mass; }

  /// As for `ProductMeasure`. `marginal` throws `std::out_of_range` unless the inputs are
  /// independent and there is such an axis.
  [[nodiscard]] bool factors() const { return erased_.factors(); }
  [[nodiscard]] const Marginal& marginal(Index axis) const { return erased_.marginals.at(axis); }

  /// One input's own law, whether or not it is independent of the others, if that is known.
  [[nodiscard]] std::optional<Marginal> known_marginal(Index axis) const;

  /// The values of a discrete or a categorical input, in ascending order. Any other has none.
  [[nodiscard]] std::vector<double> levels(Index axis) const;
  [[nodiscard]] std::vector<Index> categorical_axes() const { return erased_.categorical_axes(); }

  /// As for `QuantileMeasure`. Throws `Unsupported` if the measure is not one.
  [[nodiscard]] Vector from_unit_cube(const Vector& uniform) const;

  /// For the library's use.
  explicit RunTimeMeasure(detail::AnyMeasure erased) : erased_(std::move(erased)) {}
  [[nodiscard]] const detail::AnyMeasure& erased() const { return erased_; }

 private:
  detail::AnyMeasure erased_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/run_time.ipp>
#endif
