#pragma once

#include <bquad/models/low_rank/scoring.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad {
namespace detail {

/// Stands in the operator's place and replaces the model too.
template <class Policy>
concept LowRankPolicy = requires { typename Policy::MeansOperator; };

/// Lets bquad/mpi.hpp reduce the sums.
struct StreamAccess;

}  // namespace detail

/// The posterior of a stream. Its error bar holds only once every row has been given to `recheck`.
class StreamedPosterior {
 public:
  StreamedPosterior(std::shared_ptr<const detail::Regression> regression, double mass,
                    std::vector<Warning> warnings, bool needs_recheck)
      : regression_(std::move(regression)),
        mass_(mass),
        warnings_(std::move(warnings)),
        needs_recheck_(needs_recheck) {}

  /// The second pass, over the same rows in any order and blocks. A bad block is refused whole.
  void recheck(const detail::Points& x, const detail::ConstBlock& y);

  /// Takes in the rows that a copy of this posterior has rechecked.
  void merge(const StreamedPosterior& other);

  [[nodiscard]] Estimate estimate() const;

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

/// Takes data in blocks, in memory that does not grow with their number. The kernel stays as given,
/// so fit it to a sample first.
class Accumulator {
 public:
  template <Kernel K, Measure M, class Policy>
  Accumulator(const K& kernel, const M& measure, const Policy& policy,
              std::size_t memory_budget = default_memory_budget) {
    static_assert(
        detail::LowRankPolicy<Policy>,
        "bquad: an Accumulator needs a low-rank policy; use SparseSpectrum, Nystrom or Equispaced");
    if constexpr (detail::LowRankPolicy<Policy>) {
      const detail::AnyMeasure erased = detail::erase_measure(measure);
      *this = {policy.template recipe<K>(measure, erased)
                   .basis({.kernel = {kernel, erased.dimension}, .memory_budget = memory_budget}),
               erased};
    }
  }

  Accumulator(std::shared_ptr<const detail::Basis> basis, const detail::AnyMeasure& measure);

  /// A bad block is refused whole, and leaves the accumulator as it was.
  void add(const detail::Points& x, const detail::ConstBlock& y);

  /// The other must have been made with the same kernel, measure and policy.
  void merge(const Accumulator& other);

  [[nodiscard]] Index size() const { return static_cast<Index>(sums_.count); }

  /// The textbook posterior: mean zero, and the noise as given.
  [[nodiscard]] StreamedPosterior condition(double noise_variance) const;

  /// Learns a constant mean and, unless it is given, the noise.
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
