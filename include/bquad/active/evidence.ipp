#pragma once

#include <algorithm>
#include <bquad/active/evidence.hpp>
#include <bquad/active/evidence/summaries.hpp>
#include <bquad/active/run.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/diagnostics/gathering.hpp>
#include <memory>
#include <stdexcept>

namespace bquad {
namespace detail {

inline Index usual_evaluations(Index dimension) { return 50 * (dimension + 2); }

}  // namespace detail

BQUAD_INLINE Matrix Evidence::draws(Index count, std::uint64_t seed) const {
  detail::require(static_cast<bool>(sampler_),
                  "this Evidence is empty, but draws need one from log_evidence");
  return sampler_(count, seed);
}

BQUAD_INLINE EvidencePlanner::EvidencePlanner(detail::AnyMeasure prior,
                                              const EvidenceOptions& options)
    : BasicPlanner(std::move(prior), options.seed, 1, detail::AlsoTakes::minus_infinity),
      search_(detail::shared_new<const detail::StandardMeasure>(measure()),
              detail::require_at_least("planned_evaluations", options.planned_evaluations, 0) > 0
                  ? options.planned_evaluations
                  : detail::usual_evaluations(x().cols()),
              options.seed),
      queue_(0, x().cols()) {}

BQUAD_INLINE Matrix EvidencePlanner::propose(Index count) {
  detail::require_batch(count);
  const detail::StandardMeasure& prior = *search_.survey().prior;
  while (queue_.rows() < count) {
    queue_ = detail::stack_rows(
        queue_, search_.next_points(detail::stack_rows(prior.from_user(ledger().pending), queue_),
                                    count - queue_.rows()));
  }
  Matrix wanted = prior.runnable(queue_.topRows(count));
  queue_ = Matrix(queue_.bottomRows(queue_.rows() - count));
  return wanted;
}

BQUAD_INLINE void EvidencePlanner::learn(Index told, Index failed) {
  search_.add(told > 0 ? x().bottomRows(told) : ledger().failed.bottomRows(failed),
              told > 0 ? Vector(y().tail(told)) : Vector::Constant(failed, -detail::infinity));
}

BQUAD_INLINE std::optional<Standing> EvidencePlanner::standing() const {
  // The lowest value may stand for a likelihood of zero.
  if (!is_refining() ||
      y().size() - std::count(y().begin(), y().end(), y().minCoeff()) <= x().cols() + 2) {
    return std::nullopt;
  }
  const Evidence evidence = estimate();
  return standing_of(evidence.mean, evidence.interval(0.95), evidence.warnings);
}

BQUAD_INLINE Evidence EvidencePlanner::estimate() const {
  const detail::Survey& survey = search_.survey();
  const Index finite = std::ssize(survey.rows_above(-detail::infinity));
  detail::require<std::runtime_error>(
      finite > 2 || detail::is_finite(survey.floor), "the log-likelihood was finite at only ",
      finite, " of ", survey.size(),
      " points, so there is no estimate; more evaluations are needed, or a narrower prior");
  detail::ModelledPosterior posterior = search_.posterior();
  Estimate estimate =
      detail::posterior_evidence(posterior, survey, search_.history(), search_.seed());
  estimate.n = y().size();
  // Rows that this search chose say nothing of the values' sign.
  if (!is_refining()) {
    detail::warn_all(estimate.warnings,
                     detail::gathering_warnings(survey.points, survey.log_likelihoods));
  }
  if (ledger().failed.rows() > 0) {
    detail::warn(
        estimate.warnings,
        {"failed_runs",
         detail::text("The likelihood is taken to be zero about the ", ledger().failed.rows(),
                      " points at which it failed. If it is not, ln Z may be too low.")});
  }
  return {{std::move(estimate), evaluations()},
          [posterior = std::move(posterior), survey](Index count, std::uint64_t seed) {
            return detail::posterior_draws(posterior, survey, count, seed);
          }};
}

BQUAD_INLINE Evidence detail::find_evidence(const Function& log_likelihood, const AnyMeasure& prior,
                                            const ActiveOptions& options) {
  // Enough to pin down a quadratic twice over.
  const Index fewest = 2 * quadratic_terms(prior.dimension) + 4;
  const Index usual = usual_evaluations(prior.dimension);
  const Schedule schedule(options, prior.dimension, fewest, usual);
  const Index most =
      options.known.x.rows() + std::min(schedule.budget, std::numeric_limits<Index>::max() / 2);
  const bool has_tolerance = options.absolute_tolerance > 0 || options.relative_tolerance > 0;
  EvidencePlanner planner(prior, {options.seed, has_tolerance ? std::min(most, usual) : most});
  return run_planner(planner, log_likelihood, options, schedule,
                     [&] { return planner.estimate(); });
}

}  // namespace bquad
