#pragma once

// The hypotheses that have a trend and no kernel: polynomials and sinusoids.

#include <bquad/ensemble/members/member.hpp>
#include <bquad/ensemble/search/polynomial_search.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/ensemble/search/shifted_logarithm.hpp>
#include <bquad/ensemble/settings.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// The searched rows in one map.
struct Space {
  Space(SharedMap mapping, const Observations& searched, const std::vector<Index>& kept_axes);

  SharedMap map;
  Warp warp;
  std::shared_ptr<const View> view;
  Lazy<PolynomialBases> bases;
};

class TrendSearch {
 public:
  TrendSearch(const Observations& searched, const Settings& settings);

  [[nodiscard]] const std::vector<Hypothesis>& found() const { return found_; }

  /// Whether one of them leaves nothing for another member to explain.
  [[nodiscard]] bool is_exact() const { return exact_; }

  /// The least held-out error of a polynomial, in sds of its values.
  [[nodiscard]] double least_misfit() const { return least_misfit_; }

  void add_polynomial(const Space& space);
  void add_logarithmic_polynomial(const Space& space, ShiftedLogarithm logarithm);

  /// Moves the warp to where it best suits the terms of the space's polynomial, and returns whether
  /// they then fit clearly better than without it.
  bool prefers(ShiftedLogarithm& logarithm, const Space& space) const;

  void add_tones(const Space& space);

  /// For the rows off a plateau, after the warp.
  void add_plateau_polynomial(const Space& space, const Warp& warp, const Observations& warped,
                              double level);

  /// Adds the polynomials again where the space's last one shows a singularity.
  void add_singular_polynomials(const Space& space, const ShiftedLogarithm* logarithm);

 private:
  struct Polynomial {
    SharedMap map;
    Warp warp;
    std::shared_ptr<const PolynomialTrend> trend;
  };

  void add(const Space& space, const Warp& warp, const FoundPolynomial& polynomial);

  /// Null if the space has none.
  [[nodiscard]] const Polynomial* last_polynomial(const Space& space) const;

  [[nodiscard]] bool allows(Index rows) const;
  [[nodiscard]] FoundPolynomial polynomial_for(const Warp& warp, const Space& space) const;
  [[nodiscard]] Observations warped(const Warp& warp, const InputMap& map) const;

  const Observations& searched_;
  const Settings& settings_;
  Observations subset_;
  std::vector<Hypothesis> found_;
  std::vector<Polynomial> polynomials_;
  double least_misfit_ = infinity;
  bool exact_ = false;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/trend_search.ipp>
#endif
