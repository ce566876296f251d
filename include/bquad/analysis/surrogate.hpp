#pragma once

#include <bquad/kernels/radial.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/operators/automatic.hpp>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace bquad {

namespace detail {

class Ensemble;

}  // namespace detail

/// One of the models that a `Surrogate` averages.
struct MemberSummary {
  /// Such as "matern32 of the logarithm" or "polynomial with 12 terms". It is meant to be read, and
  /// its wording may change.
  std::string name{};
  /// Its share of the average. The weights sum to 1.
  double weight = 0;
  /// The integral by this model alone, and its sd.
  double mean = 0;
  double sd = 0;
};

/// What has been learned of a function from its values: a weighted average of models, which stands
/// in for the function and knows how wrong it may be. `fit` makes one. It refers to nothing of the
/// caller's, copies are cheap, and any number of threads may use one.
class Surrogate {
 public:
  explicit Surrogate(std::shared_ptr<const detail::Ensemble> ensemble)
      : ensemble_(std::move(ensemble)) {}

  /// The integral over the measure that was given to `fit`.
  [[nodiscard]] Estimate integral() const;

  /// The integral over another measure, by the same models with the same weights. It warns if the
  /// rows do not cover that measure. Throws `std::invalid_argument` if its dimension differs.
  template <Measure M>
  [[nodiscard]] Estimate integral(const M& other) const {
    Automatic::check<Rbf, M>();
    return integral_over(detail::erase_measure(other));
  }

  /// The function's value at each row of `x`, without noise. Throws `std::invalid_argument` if `x`
  /// has the wrong number of columns or is not finite.
  [[nodiscard]] Prediction predict(const detail::Points& x) const;

  /// Each of `y()` as the other rows predict it, with an sd that includes the noise.
  [[nodiscard]] Prediction leave_one_out() const;

  /// The models in the average, the heaviest first.
  [[nodiscard]] std::vector<MemberSummary> members() const;

  /// The points and the values that were given to `fit`; after `fit_stream`, a sample of them.
  [[nodiscard]] Matrix x() const;
  [[nodiscard]] const Vector& y() const;

 private:
  [[nodiscard]] Estimate integral_over(const detail::AnyMeasure& other) const;

  std::shared_ptr<const detail::Ensemble> ensemble_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/analysis/surrogate.ipp>
#endif
