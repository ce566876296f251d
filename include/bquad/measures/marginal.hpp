#pragma once

#include <bquad/core/threads.hpp>
#include <bquad/measures/line_law.hpp>
#include <complex>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace bquad {

class Marginal;

namespace detail {

/// A marginal as the law of x - location, which keeps its digits far from the origin.
struct LocalLaw : Distribution {
  enum class Family : std::uint8_t { uniform, normal, loguniform, discrete, categorical, other };

  double location = 0;
  Family family = Family::other;
  double scale = 0;  // the width of a uniform law or a log-uniform one's logarithm; a normal sd
  LineRule atoms{};  // the ascending values of a discrete or categorical law, with their weights
  Lazy<PanelRule> panels{};
  /// The quantiles at even steps of the normal score, between minus and plus `farthest_score`.
  Lazy<Vector> score_table{};
  /// The function of `bquad::marginal` that made a continuous law, with its arguments. Null for a
  /// user's own.
  const char* maker = nullptr;
  std::vector<double> arguments{};

  [[nodiscard]] bool has_closed_forms() const {
    return family == Family::uniform || family == Family::normal;
  }
  [[nodiscard]] bool has_atoms() const { return !atoms.nodes.empty(); }

  [[nodiscard]] std::complex<double> characteristic(double frequency) const;

  /// An interval that leaves out at most `tail` of the mass.
  [[nodiscard]] std::pair<double, double> bulk(double tail) const;
};

const LocalLaw& local_law(const Marginal& marginal);

}  // namespace detail

/// The distribution of one input. The functions in `bquad::marginal` make one, and `Independent`
/// joins them into a measure. Copies are cheap.
class Marginal {
 public:
  /// For the library's use.
  explicit Marginal(detail::LocalLaw law);

  /// The normalised density, and the probability of a value at most x. For a discrete or
  /// categorical input, the density is the probability of x itself.
  [[nodiscard]] double density(double x) const;
  [[nodiscard]] double cdf(double x) const;

  /// The inverse of `cdf`. Throws `std::invalid_argument` unless 0 < probability < 1.
  [[nodiscard]] double quantile(double probability) const;

  /// By itself it is a `ProductMeasure` of one input.
  [[nodiscard]] static Index dimension() { return 1; }
  [[nodiscard]] static bool factors() { return true; }
  [[nodiscard]] const Marginal& marginal(Index /*axis*/) const { return *this; }

 private:
  friend const detail::LocalLaw& detail::local_law(const Marginal& marginal);
  std::shared_ptr<const detail::LocalLaw> law_;
};

namespace detail {

inline const LocalLaw& local_law(const Marginal& marginal) { return *marginal.law_; }

Marginal made_by(const char* maker, std::vector<double> arguments, const Marginal& marginal);

double interval_width(double lower, double upper);

}  // namespace detail

namespace marginal {

/// Throws `std::invalid_argument` unless the bounds are finite, with lower < upper.
Marginal uniform(double lower, double upper);

/// Takes the sd, where `Gaussian` takes a variance. Throws `std::invalid_argument` unless both
/// arguments are finite and the sd is positive.
Marginal normal(double mean, double sd);

/// Your own, from its density, cdf and quantile function. Throws `std::invalid_argument` if one is
/// missing, or if the density does not integrate to the cdf.
Marginal custom(Distribution distribution);

}  // namespace marginal
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/marginal.ipp>
#endif
