#pragma once

#include <bquad/models/low_rank/scoring.hpp>
#include <bquad/models/policy.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad {
namespace detail {

/// Lets bquad/mpi.hpp reduce the sums.
struct StreamAccess;

}  // namespace detail

/// The posterior that an `Accumulator` gives. The mean is ready at once, but the error bar needs
/// the model's residuals, so it holds only once every row has been given to `recheck`.
class StreamedPosterior {
 public:
  /// For the library's use.
  StreamedPosterior(std::shared_ptr<const detail::Regression> regression, double mass,
                    std::vector<Warning> warnings, bool needs_recheck)
      : regression_(std::move(regression)),
        mass_(mass),
        warnings_(std::move(warnings)),
        needs_recheck_(needs_recheck) {}

  /// The second pass: give it the same rows as `add`, each once, in any order and any blocks. A bad
  /// block, or more rows than were added, throws `std::invalid_argument` and changes nothing.
  void recheck(const detail::Points& x, const detail::ConstBlock& y);

  /// Takes in the rows that a copy of this posterior has rechecked, such as on another thread.
  /// Throws `std::invalid_argument` if `other` is not a copy, or the rows together are too many.
  void merge(const StreamedPosterior& other);

  /// The integral. If it needs a second pass that is not complete, it warns `single_pass`, and the
  /// sd may be far too small.
  [[nodiscard]] Estimate estimate() const;

  /// The function's value at each row of x, without noise. Throws `std::invalid_argument` if x has
  /// the wrong number of columns or is not finite.
  [[nodiscard]] Prediction predict(const detail::Points& x) const;

 private:
  friend detail::StreamAccess;

  void add(const detail::Residuals& more);

  std::shared_ptr<const detail::Regression> regression_;
  double mass_;
  std::vector<Warning> warnings_;
  bool needs_recheck_;
  detail::Residuals residuals_;
};

/// Takes data in blocks, for a low-rank model, in memory that does not grow with their number. The
/// kernel stays as given, its variance included, so fit it to a sample first.
class Accumulator {
 public:
  /// `policy` is a `SparseSpectrum`, a `Nystrom` or an `Equispaced`. Throws `OverBudget` if its
  /// model needs more than `memory_budget` bytes.
  template <Kernel K, Measure M, class Policy>
  Accumulator(const K& kernel, const M& measure, const Policy& policy,
              std::size_t memory_budget = default_memory_budget) {
    static_assert(
        detail::LowRankPolicy<Policy>,
        "bquad: an Accumulator needs a low-rank policy; use SparseSpectrum, Nystrom or Equispaced");
    if constexpr (detail::LowRankPolicy<Policy>) {
      const detail::AnyMeasure erased = detail::erase_measure(measure);
      *this = {
          policy.template recipe<K>(measure, erased)
              .basis({.kernel = detail::AnyKernel::with<Policy::needs>(kernel, erased.dimension),
                      .memory_budget = memory_budget}),
          erased};
    }
  }

  /// For the library's use.
  Accumulator(std::shared_ptr<const detail::Basis> basis, const detail::AnyMeasure& measure);

  /// Takes a value for each row of x. If the sizes are wrong, a number is not finite or a point is
  /// outside the bounds of `Equispaced`, it throws `std::invalid_argument` and changes nothing.
  void add(const detail::Points& x, const detail::ConstBlock& y);

  /// Takes in the rows of another, such as one filled on another thread. Throws
  /// `std::invalid_argument` unless it was made with the same kernel, measure, policy and seed.
  void merge(const Accumulator& other);

  /// The rows taken so far.
  [[nodiscard]] Index size() const { return static_cast<Index>(sums_.count); }

  /// The textbook posterior: prior mean zero, and this noise variance, in the squared units of y.
  /// Throws `std::invalid_argument` if it is negative, or there are no rows.
  [[nodiscard]] StreamedPosterior condition(double noise_variance) const;

  /// Learns a constant mean and, unless it is given, the noise variance. Throws
  /// `std::invalid_argument` if that is negative, or there are fewer than 2 rows.
  [[nodiscard]] StreamedPosterior fit(std::optional<double> noise_variance = {}) const;

 private:
  friend detail::StreamAccess;

  void include(detail::Sums sums, const Box& bounds);

  [[nodiscard]] StreamedPosterior posterior(const detail::RegressionSettings& settings,
                                            bool needs_recheck) const;

  std::shared_ptr<const detail::Basis> basis_;
  double mass_ = 1;
  Matrix probes_;
  Box bounds_;
  detail::Sums sums_;
};

namespace detail {

struct StreamAccess {
  static const Basis& basis(const Accumulator& accumulator) { return *accumulator.basis_; }
  static double mass(const Accumulator& accumulator) { return accumulator.mass_; }
  static Sums& sums(Accumulator& accumulator) { return accumulator.sums_; }
  static Box& bounds(Accumulator& accumulator) { return accumulator.bounds_; }
  static const std::shared_ptr<const Regression>& regression(const StreamedPosterior& posterior) {
    return posterior.regression_;
  }
  static Residuals& residuals(StreamedPosterior& posterior) { return posterior.residuals_; }
  static StreamedPosterior posterior(const Accumulator& accumulator,
                                     const RegressionSettings& settings);
};

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/accumulator.ipp>
#endif
