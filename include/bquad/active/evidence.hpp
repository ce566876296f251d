#pragma once

// The evidence Z of a model: its likelihood's integral over the prior.

#include <bquad/active/basic_planner.hpp>
#include <bquad/active/evidence/search.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/operators/automatic.hpp>
#include <cstdint>

namespace bquad {

/// What `log_evidence` returns. Its `mean` and `sd` are for ln Z, and `y` holds log-likelihoods.
class Evidence : public ActiveEstimate {
 public:
  Evidence() = default;
  /// For the library's use.
  Evidence(ActiveEstimate estimate, detail::Closure<Matrix(Index, std::uint64_t)> sampler)
      : ActiveEstimate(std::move(estimate)), sampler_(std::move(sampler)) {}

  /// Draws from the posterior, one in each row, in the prior's coordinates. They come from the
  /// model of the likelihood, so they cost no evaluation. Throws `std::invalid_argument` if `count`
  /// is below 1.
  [[nodiscard]] Matrix draws(Index count, std::uint64_t seed = 0) const;

 private:
  detail::Closure<Matrix(Index, std::uint64_t)> sampler_;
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

/// Chooses points for a log-likelihood, which may be minus infinity. It can start from any runs,
/// and takes the likelihood to be zero where one failed.
class EvidencePlanner : public BasicPlanner {
 public:
  /// Throws `std::invalid_argument` if `planned_evaluations` is negative.
  template <Measure M>
  explicit EvidencePlanner(const M& prior, const EvidenceOptions& options = {})
      : EvidencePlanner(detail::erase_measure(prior), options) {
    Automatic::check<Rbf, M>();
  }

  /// For the library's use.
  EvidencePlanner(detail::AnyMeasure prior, const EvidenceOptions& options);

  /// From the values so far. Throws `std::runtime_error` if too few of them are finite.
  [[nodiscard]] Evidence estimate() const;

  /// Whether it has sought peaks and gone on to refine them. Until then, a narrow interval is no
  /// reason to stop.
  [[nodiscard]] bool is_refining() const { return search_.is_refining(); }

  [[nodiscard]] BQUAD_INLINE std::optional<Standing> standing() const override;
  [[nodiscard]] bool has_explored() const override { return is_refining(); }

 private:
  BQUAD_INLINE Matrix propose(Index count) override;
  BQUAD_INLINE void learn(Index told, Index failed) override;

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
  return detail::find_evidence(detail::one_output(log_likelihood), detail::erase_measure(prior),
                               options);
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
