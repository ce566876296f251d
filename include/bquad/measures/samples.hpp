#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/numerics/categorical.hpp>
#include <complex>
#include <memory>

namespace bquad {

/// The options of `Samples`.
struct SamplesOptions {
  /// Whether the rows, in their order, are a random sample or an MCMC chain that only stands for
  /// the distribution that you mean. `fit` and `integrate` then add the sample's own error to every
  /// interval, allowing for the likeness of neighbouring rows. An `Estimator` cannot, and throws.
  bool chain = false;
};

/// Weighted points, one in each row. Unless they are said to be a chain, the integral is over
/// exactly these points, so its error bar leaves out how far they are from the distribution that
/// produced them. Copies share the points.
class Samples {
 public:
  /// The weights are equal by default, and are rescaled to sum to 1. Throws `std::invalid_argument`
  /// if the points are empty or not finite, or the weights are negative, all zero, or neither one
  /// number nor one for each row; or if a chain has fewer than 32 rows.
  explicit Samples(Matrix points, const Numbers& weights = 1, const SamplesOptions& options = {});

  [[nodiscard]] Index dimension() const;
  [[nodiscard]] const Matrix& points() const { return state_->points; }

  [[nodiscard]] bool is_chain() const { return state_->chain; }

  /// After rescaling.
  [[nodiscard]] const Vector& weights() const { return state_->weights; }

  /// The point that the first coordinate picks, each with the probability of its weight.
  [[nodiscard]] Vector from_unit_cube(Vector uniform) const;

  /// E exp(i frequency.(x - origin)). The origin is zero if not given.
  [[nodiscard]] std::complex<double> characteristic(const Vector& frequency,
                                                    const Vector& origin = {}) const;

 private:
  struct State {
    Matrix points;
    Vector weights;
    detail::Categorical choice;
    bool chain;
  };
  std::shared_ptr<const State> state_;
};

#ifdef BQUAD_COMPILED
extern template detail::AnyMeasure detail::erase_measure(const Samples&);
#endif

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/samples.ipp>
#endif
