#pragma once

// Where to run a log-likelihood next. The search explores the prior, climbs from the rows that the
// known peaks do not account for, and then refines the peaks. It can start from any rows.

#include <bquad/active/evidence/climb.hpp>
#include <bquad/active/evidence/leads.hpp>
#include <bquad/active/evidence/summaries.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace bquad::detail {

class PosteriorSearch {
 public:
  /// `planned` is the number of rows that there should be in the end.
  PosteriorSearch(std::shared_ptr<const StandardMeasure> prior, Index planned, std::uint64_t seed);

  [[nodiscard]] const Survey& survey() const { return survey_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] bool is_refining() const { return refining_; }

  void add(const Matrix& x, const Vector& log_likelihoods);

  /// About `count` points: more if they are best chosen together, and fewer if they are all that is
  /// wanted for now. These and `pending` are in the standard coordinates.
  [[nodiscard]] Matrix next_points(const Matrix& pending, Index count);

  /// Fitted with care to all of the rows. The search itself is not changed.
  [[nodiscard]] ModelledPosterior posterior() const;

  [[nodiscard]] SearchHistory history() const;

 private:
  /// The share of the planned rows that are taken. Past the plan, it starts again.
  [[nodiscard]] double progress(Index pending) const;
  [[nodiscard]] double seeking_share() const;
  [[nodiscard]] bool is_noisy() const;
  /// Whether all that is known is one plain hump. Climbs to a bent or noisy one are too dear to
  /// repeat.
  [[nodiscard]] bool has_lone_peak() const;
  [[nodiscard]] bool wants_other_peaks(Index pending);
  void update_posterior();

  void start_climb(Index row);
  /// Ends the climb if it is at a top or on known ground.
  void review_climb();
  /// Points that look for another peak, or else refine. None if it has only changed its own state.
  [[nodiscard]] Matrix seek(const Matrix& pending, Index count);

  [[nodiscard]] Matrix explore(const Matrix& pending, Index count) const;
  [[nodiscard]] Matrix refine(const Matrix& pending, Index count);

  Survey survey_;
  Index planned_;
  std::uint64_t seed_;
  ModelledPosterior posterior_;
  Index modelled_ = 0;                  // the rows that it has seen
  std::map<Index, double> log_masses_;  // by the number of rows
  std::optional<Climb> climb_;
  std::set<Index> climbed_;  // the rows that climbs have passed
  std::set<Index> probed_;
  std::vector<Index> summits_;  // the separate tops that they reached
  int returns_ = 0;  // the climbs that came back to known ground, less twice those that did not
  int independent_returns_ = 0;
  bool explore_next_ = false;
  bool refining_ = false;
  bool has_new_summit_ = false;  // since the posterior was modelled
  bool was_refining_ = false;    // at the last step
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/search.ipp>
#endif
