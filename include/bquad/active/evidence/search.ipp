#pragma once

#include <algorithm>
#include <bquad/active/evidence/refinement.hpp>
#include <bquad/active/evidence/search.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE PosteriorSearch::PosteriorSearch(std::shared_ptr<const StandardMeasure> prior,
                                              Index planned, std::uint64_t seed)
    : survey_(std::move(prior)), planned_(planned), seed_(seed), posterior_(seed) {}

BQUAD_INLINE void PosteriorSearch::add(const Matrix& x, const Vector& log_likelihoods) {
  survey_.add(x, log_likelihoods);
}

BQUAD_INLINE double PosteriorSearch::progress(Index pending) const {
  return static_cast<double>((survey_.size() + pending) % planned_) / static_cast<double>(planned_);
}

BQUAD_INLINE double PosteriorSearch::seeking_share() const {
  // So many rows refine a peak to about 0.02.
  const auto to_refine = static_cast<double>(30 * (survey_.dimension() + 2));
  return std::clamp(1 - to_refine / static_cast<double>(planned_), evidence::least_seeking_share,
                    evidence::most_seeking_share);
}

BQUAD_INLINE void PosteriorSearch::update_posterior() {
  has_new_summit_ = false;
  if (modelled_ != survey_.size()) {
    posterior_.update(survey_, false);
    modelled_ = survey_.size();
    log_masses_[modelled_] = posterior_.log_mass(survey_);
  }
}

BQUAD_INLINE ModelledPosterior PosteriorSearch::posterior() const {
  ModelledPosterior posterior = posterior_;
  posterior.update(survey_, true);
  return posterior;
}

BQUAD_INLINE SearchHistory PosteriorSearch::history() const {
  const auto later = log_masses_.upper_bound(survey_.size() - survey_.size() / 8);
  return {later == log_masses_.begin() ? std::nullopt : std::optional(std::prev(later)->second),
          climbed_};
}

BQUAD_INLINE void PosteriorSearch::start_climb(Index row) {
  climbed_.insert(row);
  // Peaks are often alike, and then a row's depth tells how far it is from its top.
  Frame region = round_frame(survey_.point(row), 1);
  bool is_far = false;
  if (!posterior_.peaks().empty()) {
    const Peak& known = posterior_.peaks().front();
    const double depth = std::abs(known.top() - survey_.heights[row]);
    const Frame alike = known.found().frame.widened(
        std::sqrt(2 * depth + static_cast<double>(survey_.dimension())));
    is_far = depth >= square(normal_reach(survey_.dimension()));
    if (!is_far && alike.total_variance() < static_cast<double>(survey_.dimension())) {
      region.factor = alike.factor;
    }
  }
  climb_.emplace(survey_, row, region, is_far && has_lone_peak());
  review_climb();
}

BQUAD_INLINE void PosteriorSearch::review_climb() {
  climb_->advance(survey_);
  const Index tip = climb_->tip();
  climbed_.insert(climb_->steps().begin(), climb_->steps().end());
  // The way to another peak may cross the slopes of a known one, so only its top ends a climb. But
  // an independent climb would have to learn those slopes again, and ends at their foot.
  const bool returned =
      climb_->has_joined() ||
      std::any_of(posterior_.peaks().begin(), posterior_.peaks().end(), [&](const Peak& peak) {
        const double depth = peak.top() - survey_.heights[tip];
        const double sds_within = peak.cover(transposed(survey_.point(tip)))[0];
        const bool is_at_top =
            sds_within > 1 &&
            depth < static_cast<double>(survey_.dimension()) / 2 + 1 + 3 * peak.noise();
        return !summits_.empty() && depth > 0 &&
               (climb_->is_independent() ? sds_within > -1 : is_at_top);
      });
  if (returned || climb_->at_top() || !is_finite(survey_.heights[tip])) {
    returns_ += climb_->has_moved() ? (returned ? 1 : -2) : 0;
    independent_returns_ += returned && climb_->has_moved() && climb_->is_independent() ? 1 : 0;
    if (!returned) {
      summits_.push_back(tip);
      has_new_summit_ = true;
    }
    explore_next_ = explore_next_ || climb_->has_moved();
    climbed_.insert(tip);
    climb_.reset();
  }
}

BQUAD_INLINE Matrix PosteriorSearch::seek(const Matrix& pending, Index count) {
  // A lone row could not be modelled as a peak, so it is climbed first.
  for (const Index row : ascending_order(-survey_.heights)) {
    if (row >= modelled_ && !climbed_.contains(row) && may_be_top(posterior_, survey_, row)) {
      start_climb(row);
      return {};
    }
  }
  if (has_new_summit_) {
    update_posterior();
  }
  const Index left = planned_ - (survey_.size() + pending.rows()) % planned_;
  if (Matrix guesses = guessed_points(posterior_, survey_, pending);
      guesses.rows() > 0 && 4 * guesses.rows() < left) {
    return guesses;
  }
  if (!wants_other_peaks(pending.rows())) {
    return refine(pending, count);
  }
  for (const Lead& lead : std::exchange(explore_next_, false) ? std::vector<Lead>()
                                                              : find_leads(posterior_, survey_)) {
    if (lead.probe && probed_.insert(lead.row).second) {
      return transposed(*lead.probe);
    }
    if (!lead.probe && !climbed_.contains(lead.row)) {
      start_climb(lead.row);
    }
    if (climb_) {
      return {};
    }
  }
  return explore(pending,
                 std::max(count, refining_ ? survey_.size() / 16 : survey_.dimension() + 2));
}

BQUAD_INLINE bool PosteriorSearch::is_noisy() const {
  return !posterior_.peaks().empty() && posterior_.peaks().front().noise() > evidence::much_noise;
}

BQUAD_INLINE bool PosteriorSearch::has_lone_peak() const {
  const std::vector<Peak>& peaks = posterior_.peaks();
  return peaks.size() == 1 && !peaks[0].is_bent() && !peaks[0].surface().is_tilted() &&
         !is_noisy() && unfound_mass(posterior_, survey_) == 0;
}

BQUAD_INLINE bool PosteriorSearch::wants_other_peaks(Index pending) {
  if (progress(pending) <
      (is_noisy() || returns_ > 0 ? evidence::least_seeking_share / 2 : seeking_share())) {
    return true;
  }
  // From here the rows go to the greater doubt: the known peaks' errors, or the unknown peaks. Each
  // independent climb has an even chance of finding a lone peak's twin.
  const double drift =
      std::abs(posterior_.log_mass(survey_) - history().earlier_log_mass.value_or(infinity));
  const double unknown = has_lone_peak() && drift < evidence::settled_drift
                             ? std::ldexp(1.0, -independent_returns_)
                             : evidence::seeking_worth * unfound_mass(posterior_, survey_);
  return refining_ && posterior_.needs(survey_).sum() < std::max(evidence::known_well, unknown);
}

BQUAD_INLINE Matrix PosteriorSearch::next_points(const Matrix& pending, Index count) {
  const Index dimension = survey_.dimension();
  const Index taken = survey_.size() + pending.rows();
  const Index first_design = std::min(4 * dimension + 8, planned_ / 4);
  if (taken < first_design || !survey_.has_heights() || survey_.size() < first_design / 2) {
    return explore(pending, count);
  }
  const Index top = place_of_greatest(survey_.heights);
  if (climb_) {
    review_climb();
  }
  if (climb_ && climb_->tip() != top &&
      progress(pending.rows()) > (refining_ ? 1 - evidence::overrun_share / 2
                                            : seeking_share() + evidence::overrun_share)) {
    climb_.reset();
  }
  // Rows that were told may be at the top already, as a chain's are.
  const auto axes = static_cast<double>(dimension);
  if (!climb_ && summits_.empty() &&
      std::ssize(survey_.rows_above(survey_.heights[top] - axes - 4)) > 4 * dimension + 8) {
    summits_.push_back(top);
  }
  const double known =
      summits_.empty() ? -infinity : Vector(select_rows(survey_.heights, summits_)).maxCoeff();
  if (!climb_ && !climbed_.contains(top) && survey_.heights[top] > known + evidence::well_above) {
    start_climb(top);
  }
  if (!climb_ && (std::exchange(was_refining_, false) || modelled_ == 0)) {
    update_posterior();
  }
  while (!climb_ && progress(pending.rows()) < 1 - evidence::overrun_share) {
    if (Matrix points = seek(pending, count); points.rows() > 0) {
      return points;
    }
  }
  if (!climb_) {
    return refine(pending, count);
  }
  // One step of a climb can use only so many points.
  Random random = random_for(seed_, Stream::starts, taken);
  const Matrix steps =
      climb_->next_points(survey_, pending, std::min(count, 4 * dimension + 4), random);
  return stack_rows(steps, explore(pending, count - steps.rows()));
}

BQUAD_INLINE Matrix PosteriorSearch::explore(const Matrix& pending, Index count) const {
  return survey_.prior->fresh_points(stack_rows(survey_.points, pending), count, 1, seed_);
}

BQUAD_INLINE Matrix PosteriorSearch::refine(const Matrix& pending, Index count) {
  refining_ = was_refining_ = true;
  update_posterior();
  const Index taken = survey_.size() + pending.rows();
  const std::vector<Peak>& peaks = posterior_.peaks();
  if (peaks.empty()) {
    return explore(pending, count);
  }
  Index fitted = 0;
  for (const Peak& peak : peaks) {
    fitted += std::ssize(peak.rows());
  }
  const Vector doubts = posterior_.needs(survey_);
  const Index usual = std::max(fitted, taken / 5) / evidence::refit_growth;
  const Index batch =
      std::max(doubts.sum() > evidence::rough_needs ? usual / evidence::rough_haste : usual,
               survey_.dimension() + 2);
  const Index total = std::max(count, std::min(batch, planned_ - taken % planned_));
  const Vector needs = entrywise(doubts, [](double doubt) { return std::sqrt(doubt) + epsilon; });
  const Resample shares =
      resample(needs / needs.sum(), total, random_for(seed_, Stream::subset, taken).uniform());
  Matrix points(0, survey_.dimension());
  for (Index i = 0; i < shares.counts.size(); ++i) {
    points = stack_rows(points, refining_points(peaks[shares.rows[i]], survey_, pending,
                                                static_cast<Index>(shares.counts[i]), seed_));
  }
  return points;
}

}  // namespace bquad::detail
