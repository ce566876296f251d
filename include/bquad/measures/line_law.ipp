#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/errors.hpp>
#include <bquad/measures/line_law.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE PanelRule::PanelRule(Distribution law) : law_(std::move(law)) {
  spread_ = law_.quantile(0.9) - law_.quantile(0.1);
  double lower = quantile_at(tail_mass);
  double below = 0;
  for (const double probability : {1e-6, 0.1, 0.5, 0.9, 1 - 1e-6, 1 - tail_mass}) {
    const double upper = quantile_at(probability);
    require(upper >= lower, "the marginal's quantile function must not decrease");
    if (upper > lower) {
      const double through = law_.cdf(upper);
      panels_.push_back(make_panel(lower, upper, below, through));
      lower = upper;
      below = through;
    }
  }
  require(!panels_.empty(), "the marginal is narrower than double precision resolves");
  panels_.back() = make_panel(panels_.back().lower, lower, panels_.back().below, 1);
  refine();
}

BQUAD_INLINE PanelRule::PanelRule(const LineRule& atoms) : error_(0) {
  for (std::size_t i = 0; i < atoms.nodes.size(); ++i) {
    const double below = i > 0 ? panels_.back().through : 0;
    panels_.push_back({atoms.nodes[i],
                       atoms.nodes[i],
                       below,
                       below + atoms.weights[i],
                       {{atoms.nodes[i]}, {atoms.weights[i]}}});
  }
}

BQUAD_INLINE LineRule PanelRule::cut_at(std::span<const double> cuts, int order) const {
  LineRule rule;
  auto cut = cuts.begin();
  std::vector<double> edges;
  for (const Panel& panel : panels_) {
    edges.assign(1, panel.lower);
    for (; cut != cuts.end() && *cut < panel.upper; ++cut) {
      if (*cut > edges.back()) {
        edges.push_back(*cut);
      }
    }
    edges.push_back(panel.upper);
    if (edges.size() == 2) {
      rule.nodes.insert(rule.nodes.end(), panel.rule.nodes.begin(), panel.rule.nodes.end());
      rule.weights.insert(rule.weights.end(), panel.rule.weights.begin(), panel.rule.weights.end());
    } else {
      // A lower order is safe only where the cuts are much finer than the panel.
      append(rule, edges, panel.through - panel.below, edges.size() > 16 ? order : max_gauss_order);
    }
  }
  return rule;
}

BQUAD_INLINE std::complex<double> PanelRule::characteristic(double frequency) const {
  std::complex<double> total = 0;
  for (const Panel& panel : panels_) {
    total += oscillatory_integral(panel, frequency);
  }
  return total;
}

BQUAD_INLINE double PanelRule::quantile_at(double probability) const {
  return require_finite(text("the marginal's quantile at ", probability),
                        law_.quantile(probability));
}

BQUAD_INLINE double PanelRule::append(LineRule& rule, const std::vector<double>& edges, double mass,
                                      int order) const {
  const LineRule& gauss = gauss_legendre(order);
  const std::size_t first = rule.nodes.size();
  double found = 0;
  for (std::size_t piece = 1; piece < edges.size(); ++piece) {
    const double width = edges[piece] - edges[piece - 1];
    for (int i = 0; i < order; ++i) {
      const double node = edges[piece - 1] + width * gauss.nodes[i];
      const double density = law_.density(node);
      require(density >= 0, "the marginal's density is ", density, " at ", node,
              ", but must not be negative or NaN");
      rule.nodes.push_back(node);
      rule.weights.push_back(width * gauss.weights[i] * density);
      found += rule.weights.back();
    }
  }
  // A node can round onto an end where the density is infinite.
  const bool usable = is_normal(found);
  const auto count = static_cast<double>(rule.nodes.size() - first);
  for (std::size_t i = first; i < rule.nodes.size(); ++i) {
    rule.weights[i] = usable ? rule.weights[i] * (mass / found) : mass / count;
  }
  return usable ? found : 0;
}

BQUAD_INLINE PanelRule::Panel PanelRule::make_panel(double lower, double upper, double below,
                                                    double through) const {
  Panel panel{lower, upper, below, through};
  const double mass = through - below;
  require(mass > -1e-12, "the marginal's cdf must not decrease or be NaN, but does so near ",
          upper);
  const double found = append(panel.rule, {lower, upper}, mass, max_gauss_order);
  // Mass misplaced within a very narrow panel has hardly moved.
  panel.error = std::abs(found - mass) * std::min(1.0, 1e3 * (upper - lower) / spread_);
  return panel;
}

BQUAD_INLINE void PanelRule::refine() {
  constexpr std::size_t most_panels = 1000;
  while (panels_.size() < most_panels) {
    const auto worst =
        std::max_element(panels_.begin(), panels_.end(),
                         [](const Panel& a, const Panel& b) { return a.error < b.error; });
    const double middle = worst->lower + (worst->upper - worst->lower) / 2;
    if (worst->error < 2e-14 || middle <= worst->lower || middle >= worst->upper) {
      break;
    }
    const double through = law_.cdf(middle);
    Panel left = make_panel(worst->lower, middle, worst->below, through);
    *worst = make_panel(middle, worst->upper, through, worst->through);
    panels_.insert(worst, std::move(left));
  }
  for (const Panel& panel : panels_) {
    error_ += panel.error;
  }
  require(error_ < 1e-3, "the marginal's density and cdf disagree by a mass of ", error_,
          "; the density must integrate to the cdf");
}

BQUAD_INLINE std::complex<double> PanelRule::oscillatory_integral(const Panel& panel,
                                                                  double frequency) const {
  const double width = panel.upper - panel.lower;
  const double half_phase = frequency * width / 2;
  std::complex<double> total = 0;
  if (std::abs(half_phase) < 48) {
    const int pieces = static_cast<int>(std::abs(half_phase) / 3) + 1;
    std::vector<double> edges;
    for (int piece = 0; piece <= pieces; ++piece) {
      edges.push_back(std::lerp(panel.lower, panel.upper, static_cast<double>(piece) / pieces));
    }
    LineRule fine;
    if (pieces > 1) {
      append(fine, edges, panel.through - panel.below, max_gauss_order);
    }
    const LineRule& rule = pieces > 1 ? fine : panel.rule;
    for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
      total += rule.weights[i] * std::polar(1.0, frequency * rule.nodes[i]);
    }
    return total;
  }
  // exp(i a t) = sum (2n + 1) i^n j_n(a) P_n(t), cut at the degree that the rule resolves.
  std::array<double, max_gauss_order> bessel{std::sin(half_phase) / half_phase};
  bessel[1] = (bessel[0] - std::cos(half_phase)) / half_phase;
  for (int n = 2; n < max_gauss_order; ++n) {
    bessel[n] = (2 * n - 1) / half_phase * bessel[n - 1] - bessel[n - 2];
  }
  for (int i = 0; i < max_gauss_order; ++i) {
    const auto polynomials = legendre(2 * gauss_legendre(max_gauss_order).nodes[i] - 1);
    std::complex<double> power = panel.rule.weights[i];
    for (int n = 0; n < max_gauss_order; ++n, power *= std::complex<double>(0, 1)) {
      total += power * ((2 * n + 1) * bessel[n] * polynomials[n]);
    }
  }
  return total * std::polar(1.0, frequency * (panel.lower + width / 2));
}

}  // namespace bquad::detail
