#pragma once

// A law on the line, and Gauss rules that follow its singularities, kinks and tails.

#include <bquad/numerics/rules/gauss_legendre.hpp>
#include <complex>
#include <functional>
#include <span>
#include <vector>

namespace bquad {

/// A continuous distribution on the line, by three functions that agree with each other.
/// `marginal::custom` takes one.
struct Distribution {
  /// Normalised, and 0 outside the support.
  std::function<double(double)> density{};
  /// The probability of a value at most the argument.
  std::function<double(double)> cdf{};
  /// The inverse of `cdf`, for probabilities strictly between 0 and 1.
  std::function<double(double)> quantile{};
};

namespace detail {

/// A law is followed this many normal sds into its tails, where the probabilities run out of
/// digits.
inline constexpr double farthest_score = 7.75;

/// Splits a law into panels on each of which one Gauss rule reproduces the panel's mass.
class PanelRule {
 public:
  static constexpr double tail_mass = 0x1p-51;

  PanelRule() = default;

  explicit PanelRule(Distribution law);

  /// A panel of no width for each atom.
  explicit PanelRule(const LineRule& atoms);

  [[nodiscard]] double lower() const { return panels_.front().lower; }
  [[nodiscard]] double upper() const { return panels_.back().upper; }

  /// The mass that the panels may have misplaced.
  [[nodiscard]] double error() const { return error_; }

  /// A rule whose panels also end at the ascending `cuts`.
  [[nodiscard]] LineRule cut_at(std::span<const double> cuts, int order = max_gauss_order) const;

  /// E exp(i w x).
  [[nodiscard]] std::complex<double> characteristic(double frequency) const;

 private:
  struct Panel {
    double lower;
    double upper;
    double below;    // the cdf at lower
    double through;  // the cdf at upper
    LineRule rule{};
    double error = 0;
  };

  [[nodiscard]] double quantile_at(double probability) const;

  /// Appends a composite rule, rescaled to hold `mass`, and returns the mass that it first held.
  double append(LineRule& rule, const std::vector<double>& edges, double mass, int order) const;

  [[nodiscard]] Panel make_panel(double lower, double upper, double below, double through) const;

  void refine();

  /// Subdivides the panel for a few oscillations, and uses Filon's method for many.
  [[nodiscard]] std::complex<double> oscillatory_integral(const Panel& panel,
                                                          double frequency) const;

  Distribution law_;
  std::vector<Panel> panels_;
  double spread_ = 1;
  double error_ = 2 * tail_mass;
};

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/line_law.ipp>
#endif
