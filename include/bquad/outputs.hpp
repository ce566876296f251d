#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/fit.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace bquad {

namespace detail {

class OutputSet;

}  // namespace detail

/// Several outputs of the same runs, such as the days of a curve or a design's specifications.
/// `fit_outputs` makes one. Copies are cheap, and any number of threads may use one.
class Outputs {
 public:
  /// For the library's use; call `fit_outputs`.
  explicit Outputs(std::shared_ptr<const detail::OutputSet> set, bool without_noise = false);

  [[nodiscard]] Index size() const;

  /// One output, counting from 0. Throws `std::invalid_argument` if there is no such output.
  [[nodiscard]] Surrogate operator[](Index output) const;

  /// The yield: the probability that a new run has every output from its `lower` limit to its
  /// `upper`, ends included. Each is one number for all outputs, or one for each, and may be
  /// infinite. Throws `std::invalid_argument` if one is NaN, or a lower limit is above its upper.
  [[nodiscard]] Quantity probability_within(const Numbers& lower, const Numbers& upper) const;

  /// The same for each output by itself. It is 1 for an output with no limits.
  [[nodiscard]] std::vector<Quantity> probabilities_within(const Numbers& lower,
                                                           const Numbers& upper) const;

  /// A new output that is a function of a run's others, such as a curve's peak. The result keeps a
  /// copy of `summary`, and calls it some 100,000 times for a question, from any thread but never
  /// from two at once. A question throws `std::invalid_argument` if it returns what is not finite.
  [[nodiscard]] Surrogate derived(std::function<double(const Vector& run)> summary) const;

  /// As for a `Surrogate`. To ask many outputs in one scenario, call these and then index the
  /// result, so that they share their work.
  template <Measure M>
  [[nodiscard]] Outputs under(const M& other) const {
    Automatic::check<Rbf, M>();
    return under_erased(detail::erase_measure(other));
  }
  [[nodiscard]] Outputs given(Index input, double value) const;
  [[nodiscard]] Outputs without_noise() const;

  /// For each output, what `Surrogate::draws` gives. The same row of each is one draw of them all.
  [[nodiscard]] std::vector<Matrix> draws(const detail::Points& x, Index count,
                                          std::uint64_t seed = 0) const;

  /// The points and the values that were given to `fit_outputs`.
  [[nodiscard]] const Matrix& x() const;
  [[nodiscard]] const Matrix& ys() const;

  /// The measure that it answers for.
  [[nodiscard]] RunTimeMeasure measure() const;

  /// For the library's use.
  [[nodiscard]] const detail::OutputSet& set() const { return *set_; }
  [[nodiscard]] bool is_without_noise() const { return without_noise_; }

 private:
  struct Surrogates;

  [[nodiscard]] Outputs under_erased(const detail::AnyMeasure& other) const;

  /// A function of these outputs alone, which takes a row for each of many runs.
  [[nodiscard]] Surrogate derived_from(const std::vector<Index>& outputs,
                                       detail::Closure<Vector(const Matrix&)> summary) const;
  [[nodiscard]] Quantity chance_within(const std::vector<Index>& outputs, const Box& limits) const;

  std::shared_ptr<const detail::OutputSet> set_;
  std::shared_ptr<Surrogates> surrogates_;
  bool without_noise_;
};

namespace detail {

Outputs fit_erased_outputs(const Points& x, const ConstBlock& ys, const AnyMeasure& measure,
                           const IntegrateOptions& options);

}  // namespace detail

/// Learns every column of `ys`, which has a row for each row of `x`, and NaN where a value is
/// missing. Many neighbouring columns that move together, as along a curve, share their work. Each
/// other column has the fit that `fit` would give it. The options serve every output.
///
/// Throws as `fit` does; and `std::invalid_argument` if a value is infinite, a column has fewer
/// than 2 values, or there are gradients for several outputs.
template <Measure M>
Outputs fit_outputs(const detail::Points& x, const detail::ConstBlock& ys, const M& measure,
                    const IntegrateOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::fit_erased_outputs(x, ys, detail::erase_measure(measure), options);
}

template <class X, class Y, Measure M>
  requires detail::PlainTable<X, Y>
Outputs fit_outputs(const X& x, const Y& ys, const M& measure,
                    const IntegrateOptions& options = {}) {
  return fit_outputs(detail::as_columns(x), detail::as_columns(ys), measure, options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/outputs.ipp>
#endif
