#pragma once

#include <bquad/core/threads.hpp>
#include <bquad/measures/line_law.hpp>
#include <bquad/numerics/special.hpp>
#include <complex>
#include <memory>

namespace bquad {

class Marginal;

namespace detail {

/// A marginal as the law of x - location, which keeps its digits far from the origin.
struct LocalLaw : Distribution {
  enum class Family : std::uint8_t { uniform, normal, other };

  double location = 0;
  Family family = Family::other;
  double scale = 0;  // the width of a uniform law, the sd of a normal one
  Lazy<PanelRule> panels{};

  [[nodiscard]] bool has_closed_forms() const { return family != Family::other; }

  [[nodiscard]] std::complex<double> characteristic(double frequency) const {
    if (family == Family::normal) {
      return std::exp(-square(frequency * scale) / 2);
    }
    if (family == Family::uniform) {
      const double half = frequency * scale / 2;
      return half == 0 ? 1 : std::polar(1.0, half) * (std::sin(half) / half);
    }
    return panels().characteristic(frequency);
  }

  /// An interval that leaves out at most `tail` of the mass.
  [[nodiscard]] std::pair<double, double> bulk(double tail) const {
    if (family == Family::uniform) {
      return {0, scale};
    }
    const double each = std::max(tail / 2, PanelRule::tail_mass);
    return {quantile(each), quantile(1 - each)};
  }
};

const LocalLaw& local_law(const Marginal& marginal);

}  // namespace detail

/// The distribution of one input. The functions in `bquad::marginal` make one.
class Marginal {
 public:
  explicit Marginal(detail::LocalLaw law) {
    law.panels = detail::Lazy<detail::PanelRule>(
        [functions = Distribution(law)] { return detail::PanelRule(functions); });
    law_ = std::make_shared<const detail::LocalLaw>(std::move(law));
  }

  [[nodiscard]] double density(double x) const { return law_->density(x - law_->location); }
  [[nodiscard]] double cdf(double x) const { return law_->cdf(x - law_->location); }

  [[nodiscard]] double quantile(double probability) const {
    return law_->location + law_->quantile(detail::require_fraction("probability", probability));
  }

 private:
  friend const detail::LocalLaw& detail::local_law(const Marginal& marginal);
  std::shared_ptr<const detail::LocalLaw> law_;
};

namespace detail {

inline const LocalLaw& local_law(const Marginal& marginal) { return *marginal.law_; }

inline double interval_width(double lower, double upper) {
  require(require_finite("lower", lower) < require_finite("upper", upper), "lower is ", lower,
          " and upper is ", upper, ", but lower must be less than upper");
  return require_finite("upper - lower", upper - lower);
}

}  // namespace detail

namespace marginal {

inline Marginal uniform(double lower, double upper) {
  const double width = detail::interval_width(lower, upper);
  return Marginal({{[=](double x) { return x >= 0 && x <= width ? 1 / width : 0; },
                    [=](double x) { return std::clamp(x / width, 0.0, 1.0); },
                    [=](double probability) { return probability * width; }},
                   lower,
                   detail::LocalLaw::Family::uniform,
                   width});
}

inline Marginal normal(double mean, double sd) {
  detail::require_positive("sd", sd);
  return Marginal({{[=](double x) { return detail::normal_density(x / sd) / sd; },
                    [=](double x) { return detail::normal_cdf(x / sd); },
                    [=](double probability) { return sd * detail::normal_quantile(probability); }},
                   detail::require_finite("mean", mean),
                   detail::LocalLaw::Family::normal,
                   sd});
}

/// A user's own, from its density, cdf and quantile function.
inline Marginal custom(Distribution distribution) {
  detail::require(distribution.density && distribution.cdf && distribution.quantile,
                  "a custom marginal needs all of density, cdf and quantile");
  Marginal made({std::move(distribution)});
  detail::local_law(made).panels();  // checks that the three agree
  return made;
}

}  // namespace marginal
}  // namespace bquad
