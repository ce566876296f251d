#pragma once

#include <algorithm>
#include <bquad/active/evidence.hpp>
#include <bquad/active/posterior/summaries.hpp>
#include <bquad/active/run.hpp>
#include <bquad/core/rows.hpp>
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
    : ledger_(prior.dimension),
      search_(std::make_shared<const detail::StandardMeasure>(std::move(prior)),
              detail::require_at_least("planned_evaluations", options.planned_evaluations, 0) > 0
                  ? options.planned_evaluations
                  : detail::usual_evaluations(ledger_.x.cols()),
              options.seed),
      queue_(0, ledger_.x.cols()) {}

BQUAD_INLINE Matrix EvidencePlanner::ask(Index count) {
  detail::require_batch(count);
  const detail::StandardMeasure& prior = *search_.survey().prior;
  while (queue_.rows() < count) {
    queue_ = detail::stack_rows(
        queue_, search_.next_points(detail::stack_rows(prior.from_user(ledger_.pending), queue_),
                                    count - queue_.rows()));
  }
  const Matrix wanted = prior.runnable(queue_.topRows(count));
  queue_ = queue_.bottomRows(queue_.rows() - count).eval();
  return ledger_.propose(wanted, prior.original(), search_.seed());
}

BQUAD_INLINE void EvidencePlanner::expect(const detail::Points& x) { ledger_.expect(x); }

BQUAD_INLINE void EvidencePlanner::tell(const detail::Points& x,
                                        const detail::ConstBlock& log_likelihoods) {
  ledger_.tell(x, log_likelihoods, true);
  search_.add(x, log_likelihoods);
}

BQUAD_INLINE void EvidencePlanner::tell_failed(const detail::Points& x) {
  ledger_.tell_failed(x);
  search_.add(x, Vector::Constant(x.rows(), -detail::infinity));
}

BQUAD_INLINE Evidence EvidencePlanner::estimate() const {
  const detail::Survey& survey = search_.survey();
  const Index finite = (survey.heights.array() > -detail::infinity).count();
  detail::require<std::runtime_error>(
      finite > 2 || detail::is_finite(survey.floor), "the log-likelihood was finite at only ",
      finite, " of ", survey.size(),
      " points, so there is no estimate; more evaluations are needed, or a narrower prior");
  detail::ModelledPosterior posterior = search_.posterior();
  Estimate estimate =
      detail::posterior_evidence(posterior, survey, search_.earlier_log_mass(), search_.seed());
  estimate.n = y().size();
  detail::warn_all(estimate.warnings,
                   detail::gathering_warnings(survey.points, survey.log_likelihoods));
  if (ledger_.failed.rows() > 0) {
    detail::warn(
        estimate.warnings,
        {"failed_runs",
         detail::text("The likelihood is taken to be zero about the ", ledger_.failed.rows(),
                      " points at which it failed. If it is not, ln Z may be too low.")});
  }
  return {{std::move(estimate), {x(), y()}},
          [posterior = std::move(posterior), survey](Index count, std::uint64_t seed) {
            return detail::posterior_draws(posterior, survey, count, seed);
          }};
}

BQUAD_INLINE Evidence detail::find_evidence(const Function& log_likelihood, const AnyMeasure& prior,
                                            const ActiveOptions& options) {
  // Enough to pin down a quadratic twice over.
  const Index fewest = 2 * quadratic_terms(prior.dimension) + 4;
  Run run(log_likelihood, options, prior.dimension,
          {fewest, usual_evaluations(prior.dimension), true});
  Evidence result;
  static_cast<ActiveEstimate&>(result) = run.guarded([&]() -> Estimate {
    const Index most =
        run.size() + std::min(run.remaining(), std::numeric_limits<Index>::max() / 2);
    EvidencePlanner planner(
        prior,
        {.seed = options.seed,
         .planned_evaluations =
             run.has_tolerance() ? std::min(most, usual_evaluations(prior.dimension)) : most});
    run.follow(
        planner, [] { return 1; },
        [&] {
          if (planner.is_refining() && run.size() > result.n + result.n / 12) {
            result = planner.estimate();
            if (result.warnings.empty()) {
              run.check_tolerance(result);
            }
          }
        });
    return result.n == run.size() ? result : result = planner.estimate();
  });
  return result;
}

}  // namespace bquad
