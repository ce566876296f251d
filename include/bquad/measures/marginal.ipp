#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/measures/marginal.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>

namespace bquad {
namespace detail {

BQUAD_INLINE std::complex<double> LocalLaw::characteristic(double frequency) const {
  if (family == Family::normal) {
    return std::exp(-square(frequency * scale) / 2);
  }
  if (family == Family::uniform) {
    const double half = frequency * scale / 2;
    return half == 0 ? 1 : std::polar(1.0, half) * (std::sin(half) / half);
  }
  return panels().characteristic(frequency);
}

BQUAD_INLINE std::pair<double, double> LocalLaw::bulk(double tail) const {
  if (family == Family::uniform) {
    return {0, scale};
  }
  if (has_atoms()) {  // a box must have some width
    return {atoms.nodes.front(),
            atoms.nodes.size() > 1 ? atoms.nodes.back() : atoms.nodes.front() + 1};
  }
  const double each = std::max(tail / 2, PanelRule::tail_mass);
  return {quantile(each), quantile(1 - each)};
}

}  // namespace detail

BQUAD_INLINE Marginal::Marginal(detail::LocalLaw law) {
  law.panels = detail::Lazy<detail::PanelRule>([functions = Distribution(law), atoms = law.atoms] {
    return atoms.nodes.empty() ? detail::PanelRule(functions) : detail::PanelRule(atoms);
  });
  law.score_table = detail::Lazy<Vector>([quantile = law.quantile]() -> Vector {
    constexpr Index nodes = 4097;
    return detail::tabulate(nodes, [&](Index node) {
      const double share = 2 * static_cast<double>(node) / (nodes - 1) - 1;
      return quantile(detail::normal_cdf(share * detail::farthest_score));
    });
  });
  law_ = detail::shared_new<const detail::LocalLaw>(std::move(law));
}

BQUAD_INLINE double Marginal::density(double x) const { return law_->density(x - law_->location); }

BQUAD_INLINE double Marginal::cdf(double x) const { return law_->cdf(x - law_->location); }

BQUAD_INLINE double Marginal::quantile(double probability) const {
  return law_->location + law_->quantile(detail::require_fraction("probability", probability));
}

namespace detail {

BQUAD_INLINE Marginal made_by(const char* maker, std::vector<double> arguments,
                              const Marginal& marginal) {
  LocalLaw law = local_law(marginal);
  law.maker = maker;
  law.arguments = std::move(arguments);
  return Marginal(std::move(law));
}

BQUAD_INLINE double interval_width(double lower, double upper) {
  require(require_finite("lower", lower) < require_finite("upper", upper), "lower is ", lower,
          " and upper is ", upper, ", but lower must be less than upper");
  return require_finite("upper - lower", upper - lower);
}

}  // namespace detail

namespace marginal {

BQUAD_INLINE Marginal uniform(double lower, double upper) {
  const double width = detail::interval_width(lower, upper);
  return detail::made_by("uniform", {lower, upper},
                         Marginal({{[=](double x) { return x >= 0 && x <= width ? 1 / width : 0; },
                                    [=](double x) { return std::clamp(x / width, 0.0, 1.0); },
                                    [=](double probability) { return probability * width; }},
                                   lower,
                                   detail::LocalLaw::Family::uniform,
                                   width}));
}

BQUAD_INLINE Marginal normal(double mean, double sd) {
  detail::require_positive("sd", sd);
  return detail::made_by(
      "normal", {mean, sd},
      Marginal({{[=](double x) { return detail::normal_density(x / sd) / sd; },
                 [=](double x) { return detail::normal_cdf(x / sd); },
                 [=](double probability) { return sd * detail::normal_quantile(probability); }},
                detail::require_finite("mean", mean),
                detail::LocalLaw::Family::normal,
                sd}));
}

BQUAD_INLINE Marginal custom(Distribution distribution) {
  detail::require(distribution.density && distribution.cdf && distribution.quantile,
                  "a custom marginal needs all of density, cdf and quantile");
  Marginal made({std::move(distribution)});
  detail::local_law(made).panels();  // checks that the three agree
  return made;
}

}  // namespace marginal
}  // namespace bquad
