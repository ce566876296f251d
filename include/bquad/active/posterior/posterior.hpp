#pragma once

// A posterior as its peaks, found from the rows alone.

#include <bquad/active/posterior/peak.hpp>
#include <cstdint>
#include <set>
#include <vector>

namespace bquad::detail {

inline constexpr Index most_peaks = 24;

/// A peak with less than exp(-this) of the mass is left out.
inline constexpr double negligible_log_share = 12;

class ModelledPosterior {
 public:
  explicit ModelledPosterior(std::uint64_t seed) : seed_(seed) {}

  [[nodiscard]] const std::vector<Peak>& peaks() const { return peaks_; }

  /// Refits the peaks, gives one to any row that may lie on another, and joins those that meet.
  void update(const Survey& survey, bool thorough);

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
  std::set<Index> tried_;  // the rows from which a peak has been started
  Index thorough_at_ = 0;  // the number of rows at the last thorough fit
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/posterior/posterior.ipp>
#endif
