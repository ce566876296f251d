#pragma once

// The evidence Z of a model: its likelihood's integral over the prior.

#include <bquad/active/evaluations.hpp>
#include <bquad/active/ledger.hpp>
#include <bquad/active/posterior/search.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/operators/automatic.hpp>
#include <cstdint>
#include <functional>

namespace bquad {

/// What `log_evidence` returns. Its `mean` and `sd` are for ln Z, and `y` holds log-likelihoods.
class Evidence : public ActiveEstimate {
 public:
  Evidence() = default;
  /// For the library's use.
  Evidence(ActiveEstimate estimate, std::function<Matrix(Index, std::uint64_t)> sampler)
      : ActiveEstimate(std::move(estimate)), sampler_(std::move(sampler)) {}

  /// Draws from the posterior, one in each row, in the prior's coordinates. They come from the
  /// model of the likelihood, so they cost no evaluation. Throws `std::invalid_argument` if `count`
  /// is below 1.
  [[nodiscard]] Matrix draws(Index count, std::uint64_t seed = 0) const;

 private:
  std::function<Matrix(Index, std::uint64_t)> sampler_;
};

/// The options of `EvidencePlanner`, and of `log_evidence` from a table.
struct EvidenceOptions {
  /// Scrambles the points and the sampling. Keep it the same to resume a design.
  std::uint64_t seed = 0;
  /// How many evaluations a planner should expect in all. It seeks peaks for about the first half,
  /// then refines them, and past this number it does both again. Zero means 50(d + 2), for d
  /// inputs.
  Index planned_evaluations = 0;
};

/// Chooses points for a log-likelihood that runs elsewhere. It is used as a `Planner` is, and can
/// start from any runs that are told to it.
class EvidencePlanner {
 public:
  /// Throws `std::invalid_argument` if `planned_evaluations` is negative.
  template <Measure M>
  explicit EvidencePlanner(const M& prior, const EvidenceOptions& options = {})
      : EvidencePlanner(detail::erase_measure(prior), options) {
    Automatic::check<Rbf, M>();
  }

  /// For the library's use.
  EvidencePlanner(detail::AnyMeasure prior, const EvidenceOptions& options);

  /// The next points, one in each row. Until they are told, later proposals keep away from them.
  /// No point is proposed twice, so a finite measure may give fewer than `count`, and after that it
  /// throws `MeasureUsedUp`. Throws `std::invalid_argument` unless `count` is from 1 to 2048.
  Matrix ask(Index count = 1);

  /// Notes points that are being evaluated, though this planner did not propose them.
  void expect(const detail::Points& x);

  /// Takes a log-likelihood, which may be minus infinity, for each row of x. If the sizes are wrong
  /// or any other number is not finite, it throws `std::invalid_argument` and takes none of them.
  void tell(const detail::Points& x, const detail::ConstBlock& log_likelihoods);

  /// Notes points at which the function gave no value. The search takes the likelihood there to be
  /// zero, and the estimate warns of them.
  void tell_failed(const detail::Points& x);

  /// From the values so far. Throws `std::runtime_error` if too few of them are finite.
  [[nodiscard]] Evidence estimate() const;

  /// Whether it has sought peaks and gone on to refine them. Until then, a narrow interval is no
  /// reason to stop.
  [[nodiscard]] bool is_refining() const { return search_.is_refining(); }

  /// The points and the values that it has been told, in order.
  [[nodiscard]] const Matrix& x() const { return ledger_.x; }
  [[nodiscard]] const Vector& y() const { return ledger_.y; }

 private:
  detail::Ledger ledger_;
  detail::PosteriorSearch search_;
  Matrix queue_;  // chosen but not yet proposed, in the standard coordinates
};

namespace detail {

Evidence find_evidence(const Function& log_likelihood, const AnyMeasure& prior,
                       const ActiveOptions& options);

}  // namespace detail

/// The log evidence ln Z, at points that the library chooses. The tolerances are for ln Z.
/// `log_likelihood` takes a `Vector`, and may be noisy or return minus infinity;
/// docs/evidence.md says what can be missed.
///
/// Throws `std::invalid_argument` for bad options, before any evaluation. Any later failure throws
/// `EvaluationError`.
template <detail::Integrand F, Measure M>
Evidence log_evidence(F&& log_likelihood, const M& prior, const ActiveOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::find_evidence([&](const Vector& x) -> double { return log_likelihood(x); },
                               detail::erase_measure(prior), options);
}

/// The same from runs already made, such as a short chain, with a point in each row of x. It throws
/// as an `EvidencePlanner`'s `tell` and `estimate` do.
template <Measure M>
Evidence log_evidence(const detail::Points& x, const detail::ConstBlock& log_likelihoods,
                      const M& prior, const EvidenceOptions& options = {}) {
  EvidencePlanner planner(prior, options);
  planner.tell(x, log_likelihoods);
  return planner.estimate();
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence.ipp>
#endif
