#pragma once

#include <algorithm>
#include <bquad/active/evidence/posterior.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE double ModelledPosterior::log_mass(const Survey& survey) const {
  const Index count = std::ssize(peaks_);
  return log_total(tabulate(
      count + 1, [&](Index i) { return i < count ? peaks_[i].found().log_mass : survey.floor; }));
}

BQUAD_INLINE void ModelledPosterior::fit_peak(const Survey& survey, Index peak, bool thorough) {
  std::vector<Claim> rivals;
  for (Index other = 0; other < std::ssize(peaks_); ++other) {
    if (other != peak && !peaks_[other].is_empty()) {
      rivals.push_back(peaks_[other].found());
    }
  }
  peaks_[peak].fit(survey, std::move(rivals), thorough);
}

BQUAD_INLINE void ModelledPosterior::settle(const Survey& survey, Index peak, int most_rounds) {
  for (int round = 0; round < most_rounds && !peaks_[peak].is_steady() && !peaks_[peak].is_empty();
       ++round) {
    fit_peak(survey, peak, false);
  }
}

BQUAD_INLINE bool ModelledPosterior::add_peak(const Survey& survey) {
  const double least = least_top(survey);
  for (const Index row : ascending_order(-survey.heights)) {
    const double height = survey.heights[row];
    if (!is_finite(height) || (height < least && !peaks_.empty())) {
      break;
    }
    if ((peaks_.empty() || !tried_.contains(row)) &&
        std::none_of(peaks_.begin(), peaks_.end(), [&](const Peak& peak) {
          return height < peak.top() + 1 && peak.explains(survey.point(row), height);
        })) {
      tried_.insert(row);
      peaks_.emplace_back(survey, row, seed_);
      settle(survey, std::ssize(peaks_) - 1, 8);
      return true;
    }
  }
  return false;
}

BQUAD_INLINE bool ModelledPosterior::join_peaks() {
  const std::size_t before = peaks_.size();
  std::erase_if(peaks_, [](const Peak& peak) { return peak.is_empty(); });
  sort_by(peaks_, [](const Peak& peak) { return -peak.top(); });
  for (auto high = peaks_.begin(); high != peaks_.end(); ++high) {
    for (auto low = high + 1; low != peaks_.end();) {
      const bool meets = high->meets(*low);
      const bool slight = likely_mass(*low) + 2 * std::min(low->roughness(), 3.0) <
                          high->found().log_mass - evidence::negligible_log_share;
      if (meets && !slight) {
        high->absorb(*low);
      }
      low = meets || slight ? peaks_.erase(low) : low + 1;
    }
  }
  return peaks_.size() != before;
}

BQUAD_INLINE void ModelledPosterior::update(const Survey& survey, bool thorough) {
  // A row far above all that was known is on a new peak, which no old frame would suit.
  const double risen = survey.heights.maxCoeff() - static_cast<double>(survey.dimension() + 4);
  if (std::all_of(peaks_.begin(), peaks_.end(),
                  [&](const Peak& peak) { return peak.top() < risen; })) {
    peaks_.clear();
    tried_.clear();
  }
  bool fresh = peaks_.empty();
  const auto fit_all = [&](bool choose_kernels) {
    do {
      for (Index peak = 0; peak < std::ssize(peaks_); ++peak) {
        fit_peak(survey, peak, choose_kernels);
        settle(survey, peak, thorough ? 3 : 0);
      }
    } while (join_peaks());
  };
  fit_all(thorough);
  // A surface that spans a valley seldom recovers, but its rows now show where to begin again.
  const double earlier_log_mass = log_mass(survey);
  std::vector<Peak> earlier;
  if ((thorough || 4 * survey.size() > 5 * restarted_at_) &&
      std::ranges::any_of(peaks_, &Peak::is_smeared)) {
    earlier = peaks_;
    std::erase_if(peaks_, [](const Peak& peak) { return peak.is_smeared(); });
    restarted_at_ = survey.size();
    tried_.clear();
    fresh = true;
  }
  bool changed = false;
  for (Index tries = 0; std::ssize(peaks_) < evidence::most_peaks &&
                        tries < (fresh ? 2 * evidence::most_peaks : 3) && add_peak(survey);
       ++tries) {
    changed = true;
    join_peaks();
  }
  if (changed) {
    fit_all(fresh && thorough);
  }
  // A fresh start can lose the mass altogether, as from a top in a funnel's neck.
  if (!earlier.empty() && log_mass(survey) < earlier_log_mass - evidence::negligible_log_share) {
    peaks_ = std::move(earlier);
  }
  // The peaks must agree on their borders, so all take their claims from the same moment.
  for (Peak& peak : peaks_) {
    std::vector<Claim> rivals;
    for (const Peak& other : peaks_) {
      if (&other != &peak) {
        rivals.push_back(other.claim());
      }
    }
    peak.set_rivals(std::move(rivals));
  }
}

BQUAD_INLINE double ModelledPosterior::likely_mass(const Peak& peak) const {
  const double alike = peaks_.front().found().log_mass + peak.top() - peaks_.front().top();
  return std::max(peak.found().log_mass, peak.has_few_rows() ? alike : -infinity);
}

BQUAD_INLINE Vector ModelledPosterior::needs(const Survey& survey) const {
  return tabulate(std::ssize(peaks_), [this, total = log_mass(survey)](Index i) {
    const double roughness = std::min(peaks_[i].roughness(), 3.0);
    return std::exp(std::min(likely_mass(peaks_[i]) + 2 * roughness - total, 0.0)) * roughness;
  });
}

}  // namespace bquad::detail
