#pragma once

#include <algorithm>
#include <bquad/active/posterior/refinement.hpp>
#include <bquad/active/posterior/search.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Other peaks are sought first, since refining a peak is wasted if a higher one turns up. That
/// takes between these shares of the rows, and a climb that is under way may overrun by the third.
inline constexpr double least_seeking_share = 0.4;
inline constexpr double most_seeking_share = 0.6;
inline constexpr double overrun_share = 0.12;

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
  return std::clamp(1 - to_refine / static_cast<double>(planned_), least_seeking_share,
                    most_seeking_share);
}

BQUAD_INLINE void PosteriorSearch::update_posterior() {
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

BQUAD_INLINE std::optional<double> PosteriorSearch::earlier_log_mass() const {
  const auto later = log_masses_.upper_bound(survey_.size() - survey_.size() / 8);
  return later == log_masses_.begin() ? std::nullopt : std::optional(std::prev(later)->second);
}

BQUAD_INLINE void PosteriorSearch::start_climb(Index row) {
  climbed_.insert(row);
  climb_.emplace(survey_, row);
  review_climb();
}

BQUAD_INLINE void PosteriorSearch::review_climb() {
  climb_->advance(survey_);
  const Index tip = climb_->tip();
  // The way to another peak may cross the slopes of a known one, so only its top ends a climb.
  const bool returned =
      climb_->has_joined() ||
      std::any_of(posterior_.peaks().begin(), posterior_.peaks().end(), [&](const Peak& peak) {
        const double depth = peak.top() - survey_.heights[tip];
        return !summits_.empty() && depth > 0 &&
               depth < static_cast<double>(survey_.dimension()) / 2 + 1 + 3 * peak.noise() &&
               peak.covers(survey_.point(tip));
      });
  if (returned || climb_->at_top() || !is_finite(survey_.heights[tip])) {
    if (!returned) {
      summits_.push_back(tip);
    }
    explore_next_ = explore_next_ || climb_->has_moved();
    climbed_.insert(tip);
    climb_.reset();
  }
}

BQUAD_INLINE std::vector<Index> PosteriorSearch::starts() {
  // On a Gaussian's slope, the depth is half the squared radius. Rows that fall more slowly than
  // that are the likeliest to be on another peak.
  constexpr double fall_tolerance = 0.06;
  Vector falls = Vector::Constant(survey_.size(), -infinity);
  Vector distances = Vector::Constant(survey_.size(), infinity);

  Eigen::Array<bool, Eigen::Dynamic, 1> odd = survey_.heights.array() > -infinity;
  for (const Peak& peak : posterior_.peaks()) {
    const Claim& claim = peak.found();
    const Eigen::ArrayXd radii2 = claim.frame.squared_radii(survey_.points);
    const Eigen::ArrayXd fall =
        (claim.log_mass - claim.frame.log_volume() - survey_.heights.array()) / radii2;
    odd = odd && (fall - 0.5).abs() > fall_tolerance &&
          radii2 > square(normal_reach(survey_.dimension()));
    falls = falls.cwiseMax(fall.matrix());
    distances = distances.cwiseMin(squared_distances(survey_.points, claim.frame.mean));
  }
  if (!summits_.empty()) {
    distances = distances.cwiseMin(
        nearest_distances(survey_.points, select_rows(survey_.points, summits_)));
  }
  // A row with a higher one close by would lead the same way.
  constexpr Index most = 8;
  std::vector<Index> rows;
  for (const Index row : ascending_order(falls)) {
    if (odd[row] && !climbed_.contains(row) && std::ssize(rows) < most &&
        !(odd && survey_.heights.array() > survey_.heights[row] &&
          squared_distances(survey_.points, survey_.point(row)).array() < distances[row] / 4)
             .any()) {
      rows.push_back(row);
    }
  }
  return rows;
}

BQUAD_INLINE bool PosteriorSearch::wants_other_peaks(Index pending) {
  // Noise makes climbs long and refining dear.
  constexpr double much_noise = 0.4;
  const bool noisy = !posterior_.peaks().empty() && posterior_.peaks().front().noise() > much_noise;
  if (progress(pending) < (noisy ? least_seeking_share / 2 : seeking_share())) {
    return true;
  }
  // Once the peaks are known well, there is more to gain elsewhere, until the last few rows.
  constexpr double known_well = 0.005;
  return refining_ && progress(pending) < 1 - overrun_share &&
         posterior_.needs(survey_).sum() < known_well;
}

BQUAD_INLINE Matrix PosteriorSearch::next_points(const Matrix& pending, Index count) {
  const Index dimension = survey_.dimension();
  const Index taken = survey_.size() + pending.rows();
  const Index first_design = std::min(4 * dimension + 8, planned_ / 4);
  if (taken < first_design || !survey_.has_heights() || survey_.size() < first_design / 2) {
    return explore(pending, count);
  }
  Index top = 0;
  survey_.heights.maxCoeff(&top);
  if (climb_) {
    review_climb();
  }
  if (climb_ && climb_->tip() != top && !refining_ &&
      progress(pending.rows()) > seeking_share() + overrun_share) {
    climb_.reset();
  }
  // Rows that were told may be at the top already, as a chain's are.
  const auto axes = static_cast<double>(dimension);
  if (!climb_ && summits_.empty() &&
      (survey_.heights.array() > survey_.heights[top] - axes - 4).count() > 4 * dimension + 8) {
    summits_.push_back(top);
  }
  // A climb stops a little short of the top, so only a row well above every summit starts another.
  constexpr double well_above = 5;
  const double known =
      summits_.empty() ? -infinity : select_rows(survey_.heights, summits_).maxCoeff();
  if (!climb_ && !climbed_.contains(top) && survey_.heights[top] > known + well_above) {
    start_climb(top);
  }
  if (!climb_ && (refining_ || modelled_ == 0 || explore_next_)) {
    update_posterior();
  }
  if (!climb_ && wants_other_peaks(pending.rows())) {
    for (const Index row : std::exchange(explore_next_, false) ? std::vector<Index>() : starts()) {
      if (!climb_) {
        start_climb(row);
      }
    }
    if (!climb_) {
      return explore(pending, std::max(count, refining_ ? taken / 16 : dimension + 2));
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
  refining_ = true;
  update_posterior();
  const Index taken = survey_.size() + pending.rows();
  const std::vector<Peak>& peaks = posterior_.peaks();
  if (peaks.empty()) {
    return explore(pending, count);
  }
  // The model is refitted each time that its rows have grown by an eighth.
  Index fitted = 0;
  for (const Peak& peak : peaks) {
    fitted += peak.process().rows().y.size();
  }
  const Index batch = std::max({fitted / 8, survey_.dimension() + 2, taken / 40});
  const Index total = std::max(count, std::min(batch, planned_ - taken % planned_));
  const Vector needs = posterior_.needs(survey_).array().sqrt() + epsilon;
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
