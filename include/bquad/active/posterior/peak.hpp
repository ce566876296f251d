#pragma once

// One peak of a posterior: a process for its heights, in the frame of its own mean and covariance,
// and a mixture of Gaussians from which to sample it.

#include <bquad/active/importance.hpp>
#include <bquad/active/local_process.hpp>
#include <bquad/active/posterior/edge.hpp>
#include <bquad/active/posterior/survey.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

/// A Gaussian stand-in for a peak. Each point belongs to the peak whose stand-in is highest there.
struct Claim {
  Frame frame;
  double log_mass = 0;

  [[nodiscard]] Vector heights(const Matrix& points) const;
};

/// The size of an importance sample that guides the search.
inline constexpr Index guiding_sample = 2048;

/// How far from a standard normal's centre its mass reaches.
double normal_reach(Index dimension);

class Peak {
 public:
  /// A first guess at the peak on which the row lies.
  Peak(const Survey& survey, Index row, std::uint64_t seed);

  /// What the last `fit` began from, which sets its borders with its rivals.
  [[nodiscard]] const Claim& claim() const { return claim_; }
  void set_rivals(std::vector<Claim> rivals) { rivals_ = std::move(rivals); }
  /// What the last `fit` found, which the next will take as its frame.
  [[nodiscard]] const Claim& found() const { return found_; }
  /// These two are in the frame of `claim()`.
  [[nodiscard]] const LocalProcess& process() const { return process_; }
  [[nodiscard]] const Edge& edge() const { return edge_; }
  /// The greatest height among its rows.
  [[nodiscard]] double top() const { return top_; }
  /// The root mean square sd of its heights, with the error of any edge.
  [[nodiscard]] double roughness() const { return roughness_; }
  /// The sd of the noise in its values.
  [[nodiscard]] double noise() const;
  /// Whether the last `fit` left the frame about where it was.
  [[nodiscard]] bool is_steady() const { return steady_; }
  /// Whether it has lost all of its rows or its mass to others.
  [[nodiscard]] bool is_empty() const { return !is_finite(found_.log_mass); }

  /// Fits the rows near what was last found, and finds the mass and its moments again. A thorough
  /// fit chooses the kernel too.
  void fit(const Survey& survey, std::vector<Claim> rivals, bool thorough);

  /// Takes over the ground of another.
  void absorb(const Peak& other);

  /// Whether the point is among its mass.
  [[nodiscard]] bool covers(const Vector& point) const;

  /// Whether a run is on its slopes: the way from there to its mass never leads down.
  [[nodiscard]] bool explains(const Vector& point, double height) const;

  /// The modelled height; minus infinity on a rival's ground.
  [[nodiscard]] Vector heights(const Survey& survey, const Matrix& points) const;

  /// Whether its centre is outside the hull of its rows.
  [[nodiscard]] bool is_seen_from_one_side() const;

  /// A mixture that is a little wider than its mass.
  [[nodiscard]] GaussianMixture proposal() const;

  /// Whether each point is on its ground, and not a rival's.
  [[nodiscard]] Eigen::Array<bool, Eigen::Dynamic, 1> owns(const Matrix& points) const;

  /// The `LocalRows::doubts` of rows that lie so far below its top.
  [[nodiscard]] Vector doubts(const Vector& depths) const;

 private:
  [[nodiscard]] Index dimension() const { return claim_.frame.mean.size(); }
  [[nodiscard]] std::vector<Index> rows_to_fit(const Survey& survey, const Matrix& local);
  void find_edge(const Survey& survey, const Matrix& local, const std::vector<Index>& fitted);

  /// The log-likelihood that the process expects, at points of the standard coordinates.
  [[nodiscard]] Vector log_likelihoods(const Matrix& points) const;

  /// Moves the mixture onto the mass, and says whether it was near enough to need no tempering.
  bool adapt(const Survey& survey, Index size);

  std::uint64_t seed_;
  Claim claim_;
  Claim found_;
  std::vector<Claim> rivals_;
  GaussianMixture mixture_;
  LocalProcess process_;
  Edge edge_;
  Vector centre_;  // the mean of the points that would be run for its mass
  double top_;
  double offset_ = 0;  // the height at which the process is zero
  double roughness_ = infinity;
  Index adaptations_ = 0;
  bool steady_ = false;
  bool is_lost_ = false;  // whether the process knows little of where the mass was thought to be
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/posterior/peak.ipp>
#endif
