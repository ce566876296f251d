#pragma once

// One peak of a posterior: a process for its heights, in the frame of its own mean and covariance,
// and a mixture of Gaussians from which to sample it.

#include <bquad/active/evidence/edge.hpp>
#include <bquad/active/evidence/surface.hpp>
#include <bquad/active/importance.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

/// A Gaussian stand-in for a peak. Each point belongs to the peak whose stand-in is highest there.
struct Claim {
  Frame frame;
  double log_mass = 0;

  [[nodiscard]] Vector heights(const Matrix& points) const;
};

/// How far from a standard normal's centre its mass reaches.
double normal_reach(Index dimension);

/// A process can soar where it has no rows. A wary outlook holds such a rise back.
enum class Outlook : bool { wary, open };

/// Shares of a sample, in a blend of powers of the posterior.
Vector blended_shares(const Vector& log_weights, const Vector& heights);

class Peak {
 public:
  /// A first guess at the peak on which the row lies.
  Peak(const Survey& survey, Index row, std::uint64_t seed);

  /// What the last `fit` began from, which sets its borders with its rivals.
  [[nodiscard]] const Claim& claim() const { return claim_; }
  void set_rivals(std::vector<Claim> rivals) { rivals_ = std::move(rivals); }
  /// What the last `fit` found, which the next will take as its frame.
  [[nodiscard]] const Claim& found() const { return found_; }
  [[nodiscard]] const Surface& surface() const { return surface_; }
  /// In the frame of `claim()`.
  [[nodiscard]] const Edge& edge() const { return edge_; }
  /// The greatest height among its rows.
  [[nodiscard]] double top() const { return top_; }
  [[nodiscard]] Index top_row() const { return top_row_; }
  /// The root mean square sd of its heights, with the error of any edge.
  [[nodiscard]] double roughness() const { return roughness_; }
  /// The sd of the noise in its values.
  [[nodiscard]] double noise() const;
  /// Whether the last `fit` left the frame about where it was.
  [[nodiscard]] bool is_steady() const { return steady_; }
  /// Whether it is so far from a Gaussian that its mixture has many parts.
  [[nodiscard]] bool is_bent() const { return std::ssize(mixture_.parts()) > evidence::few_parts; }
  /// Whether it has lost all of its rows or its mass to others.
  [[nodiscard]] bool is_empty() const { return !is_finite(found_.log_mass); }

  /// Fits the rows near what was last found, and finds the mass and its moments again. A thorough
  /// fit chooses its kind of surface too.
  void fit(const Survey& survey, std::vector<Claim> rivals, bool thorough);

  /// Whether it puts mass where several rows show that there is none, as between two peaks.
  [[nodiscard]] bool is_smeared() const { return is_smeared_; }
  /// Those that its surface is fitted to.
  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  /// Whether they could not fix a quadratic, and so say nothing of how far off the surface is.
  [[nodiscard]] bool has_few_rows() const {
    return std::ssize(rows_) <= quadratic_terms(dimension()) + 1;
  }

  /// Whether any part of its mass touches one of the other's.
  [[nodiscard]] bool meets(const Peak& other) const;

  /// Takes over the ground of another.
  void absorb(const Peak& other);

  /// By how many sds each point is within its mass. Negative outside it.
  [[nodiscard]] Vector cover(const Matrix& points) const;
  [[nodiscard]] bool covers(const Vector& point, double sds) const {
    return cover(transposed(point))[0] > sds;
  }

  /// Whether a run is on its slopes: the way from there to its mass never leads down.
  [[nodiscard]] bool explains(const Vector& point, double height) const;

  /// The modelled height; minus infinity on a rival's ground.
  [[nodiscard]] Vector heights(const Survey& survey, const Matrix& points,
                               Outlook outlook = Outlook::wary) const;

  /// Whether its centre is outside the hull of its rows.
  [[nodiscard]] bool is_seen_from_one_side(const Survey& survey) const;

  /// A mixture that is a little wider than its mass.
  [[nodiscard]] GaussianMixture proposal() const;

  /// By how much its claim tops its rivals' at each point. Negative on their ground.
  [[nodiscard]] Vector advantage(const Matrix& points) const;

  /// The `LocalRows::noise_scales` of rows that lie so far below its top.
  [[nodiscard]] Vector noise_scales(const Vector& depths) const;

 private:
  [[nodiscard]] Index dimension() const { return claim_.frame.mean.size(); }
  [[nodiscard]] std::vector<Index> rows_to_fit(const Survey& survey, const Matrix& local);
  void heed_deep_rows(const Survey& survey);
  void find_edge(const Survey& survey, const Matrix& local);
  /// How far these rows lie below its top.
  [[nodiscard]] Vector depths_of(const Survey& survey, const std::vector<Index>& rows) const;

  /// The log-likelihood that the process expects, at points of the standard coordinates.
  [[nodiscard]] Vector log_likelihoods(const Matrix& points, Outlook outlook) const;

  /// Moves the mixture onto the mass, and says whether it was near enough to need no tempering.
  bool adapt(const Survey& survey, Index size);

  std::uint64_t seed_;
  Claim claim_;
  Claim found_;
  std::vector<Claim> rivals_;
  GaussianMixture mixture_;
  Surface surface_;
  std::vector<Index> rows_;
  std::size_t thorough_at_ = 0;  // the number of them at the last thorough fit
  Edge edge_;
  Vector centre_;  // the mean of the points that would be run for its mass
  Index top_row_;
  double top_;
  double roughness_ = infinity;
  Index adaptations_ = 0;
  bool steady_ = false;
  bool is_smeared_ = false;
  bool is_lost_ = false;  // whether the process knows little of where the mass was thought to be
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/peak.ipp>
#include <bquad/active/evidence/peak_mixture.ipp>
#include <bquad/active/evidence/peak_rows.ipp>
#endif
