#pragma once

// A posterior as its peaks, found from the rows alone.

#include <bquad/active/evidence/peak.hpp>
#include <cstdint>
#include <set>
#include <vector>

namespace bquad::detail {

class ModelledPosterior {
 public:
  explicit ModelledPosterior(std::uint64_t seed) : seed_(seed) {}

  [[nodiscard]] const std::vector<Peak>& peaks() const { return peaks_; }

  /// Refits the peaks, gives one to any row that may lie on another, and joins those that meet.
  void update(const Survey& survey, bool thorough);

  /// The logarithm of a peak's mass. One with few rows may be as wide as the highest.
  [[nodiscard]] double likely_mass(const Peak& peak) const;

  /// A peak is no wider than the prior, so a row lower than this could top none that matters.
  [[nodiscard]] double least_top(const Survey& survey) const { return log_mass(survey) - 3; }

  /// For each peak, how much the error of its heights may move ln Z.
  [[nodiscard]] Vector needs(const Survey& survey) const;

  /// A rough ln Z, for a prior of mass 1.
  [[nodiscard]] double log_mass(const Survey& survey) const;

 private:
  void fit_peak(const Survey& survey, Index peak, bool thorough);
  void settle(const Survey& survey, Index peak, int most_rounds);
  bool add_peak(const Survey& survey);
  bool join_peaks();

  std::uint64_t seed_;
  std::vector<Peak> peaks_;
  Index restarted_at_ = 0;  // the number of rows when smeared peaks were last begun again
  std::set<Index> tried_;   // the rows from which a peak has been started
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/posterior.ipp>
#endif
