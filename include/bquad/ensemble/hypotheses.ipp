#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/hypotheses.hpp>
#include <bquad/ensemble/logarithmic_map.hpp>
#include <bquad/ensemble/polynomial_search.hpp>
#include <bquad/ensemble/selection.hpp>
#include <bquad/ensemble/shifted_logarithm.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/models/low_rank/tones.hpp>
#include <bquad/models/tone_trend.hpp>
#include <bquad/numerics/dense.hpp>
#include <bquad/numerics/special.hpp>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace bquad::detail {

/// The search over maps whose likelihoods can be compared.
class HypothesisSearch {
 public:
  HypothesisSearch(const Observations& all, const Observations& searched,
                   const std::vector<SharedMap>& maps, const Settings& settings)
      : all_(all), searched_(searched), settings_(settings), options_(settings.fit) {
    for (const SharedMap& map : maps) {
      if (map) {
        const Observations mapped = map->mapped(searched);
        const Warp warp = Warp::linear(mapped, *map);
        spaces_.push_back({map, warp, view_of(warp.apply(mapped, *map), *map),
                           allows_trends() ? marginal_bases(map->measure, tuning::greatest_degree)
                                           : PolynomialBases()});
      }
    }
  }

  [[nodiscard]] std::vector<Hypothesis> run() && {
    const bool exact = add_polynomials() || add_tones();
    const std::vector<Hypothesis> trends = std::exchange(found_, {});
    const Leader leader = add_kernels(exact);
    found_.insert(found_.end(), trends.begin(), trends.end());
    if (!exact && leader.space != nullptr && leader.space->map->measure.from_unit_cube) {
      add_logarithms(leader);
      add_plateaus();
    }
    return std::move(found_);
  }

 private:
  /// The rows in one map.
  struct Space {
    SharedMap map;
    Warp warp;
    std::shared_ptr<const View> view;
    PolynomialBases bases;
  };

  struct Leader {
    const Space* space = nullptr;
    double loss = infinity;
    /// The least loss of a smooth kernel, on the first subset.
    double smooth_loss = infinity;
  };

  static std::shared_ptr<const View> view_of(Observations data, const InputMap& map) {
    Vector spreads = axis_spreads(data.x, typical_points(map.measure, coverage_probes));
    return std::make_shared<const View>(View{std::move(data), std::move(spreads), map.units});
  }

  [[nodiscard]] bool allows_trends() const {
    return settings_.use.polynomial && searched_.size() >= tuning::fewest_trend_rows;
  }

  [[nodiscard]] FoundPolynomial polynomial_for(const Observations& warped,
                                               const Space& space) const {
    return search_polynomial(warped.at_most(tuning::search_rows, options_.seed), space.bases,
                             options_.progress);
  }

  /// Returns whether one is exact.
  bool add_polynomials() {
    for (const Space& space : spaces_) {
      const FoundPolynomial found =
          allows_trends() ? polynomial_for(space.view->data, space) : FoundPolynomial();
      if (found.trend && found.trend->size() > 1) {
        found_.push_back({space.map, space.warp, found.trend});
        if (found.misfit < tuning::exact_misfit && !searched_.noise_given()) {
          return true;
        }
      }
    }
    return false;
  }

  /// On shared levels, a frequency cannot be told from its aliases.
  bool add_tones() {
    const Space& space = spaces_.front();
    const Observations data = space.view->data.at_most(tuning::tone_rows, options_.seed);
    if (!settings_.use.tones ||
        !tied_axes(data.x, typical_points(space.map->measure, coverage_probes)).empty()) {
      return false;
    }
    const Matrix frequencies = learn_tones(data, space.view->spreads,
                                           {.most = tuning::most_tones, .patience = 1}, options_);
    if (frequencies.rows() == 0) {
      return false;
    }
    const auto trend = std::make_shared<const ToneTrend>(
        frequencies, data.x.colwise().mean().transpose(), data.size());
    const bool exact = residuals_about(*trend, data)(data.y).norm() <
                       tuning::exact_misfit * std::sqrt(static_cast<double>(data.size()));
    // Less than a period is only a curve, which a sinusoid would continue with no reason.
    const Matrix phases =
        product(centred(data.x, data.x.row(0).transpose()), As::is, frequencies, As::transposed);
    if (exact || (phases.colwise().maxCoeff() - phases.colwise().minCoeff()).minCoeff() > two_pi) {
      found_.push_back({space.map, space.warp, trend});
    }
    return exact;
  }

  /// Beside an exact trend, one kernel is enough to give the lengthscales.
  Leader add_kernels(bool only_one) {
    Selection selection(options_,
                        only_one ? std::min(searched_.size(), first_stage_size) : searched_.size());
    Leader leader;
    const Index dimension = searched_.x.cols();
    for (const Space& space : spaces_) {
      std::vector<KernelFamily> families{radial_family(dimension)};
      if (dimension > 1 && space.map->measure.factors()) {  // only then do their means come cheaply
        families.push_back(anova_family(dimension));
      }
      if (only_one) {
        selection.fit_family(space.view, {families.front().front()});
        break;
      }
      for (const KernelFamily& family : families) {
        leader.smooth_loss = std::min(
            leader.smooth_loss,
            selection.fit_family(space.view, family, leader.smooth_loss + tuning::decisive_lead));
      }
    }
    selection.scale_up(tuning::surviving_kernels);
    leader.loss = selection.best_loss();
    for (const Candidate& candidate : selection.candidates()) {
      const Space& space = *std::find_if(spaces_.begin(), spaces_.end(), [&](const Space& each) {
        return each.view == candidate.view;
      });
      leader.space = leader.space != nullptr ? leader.space : &space;
      if (candidate.found.loss <= leader.loss + tuning::member_lead) {
        found_.push_back({space.map, space.warp, candidate.found});
      }
    }
    return leader;
  }

  void add_logarithms(Leader leader) {
    const Index dimension = searched_.x.cols();
    ShiftedLogarithm logarithm(all_);
    if (!settings_.use.logarithmic_warp || !logarithm.applies() ||
        searched_.size() < tuning::warp_rows_per_input * (dimension + 1)) {
      return;
    }
    const InputMap& map = *leader.space->map;
    if (map.density_ratio) {  // the leader's likelihood is of other values
      leader.loss = leader.smooth_loss = infinity;
    }
    Observations data = map.mapped(searched_);
    data.noise = Vector();  // noise that is even in the values is not so in their logarithms
    Selection selection(options_, data.size(),
                        std::bind_front(&ShiftedLogarithm::loss, &logarithm));
    const double limit = leader.smooth_loss - tuning::clear_lead / 2;
    if (selection.fit_family(view_of(data, map),
                             dimension > 1 ? anova_family(dimension) : radial_family(1),
                             limit) > limit) {
      return;
    }
    selection.scale_up(1);
    if (!(selection.best_loss() < leader.loss - tuning::clear_lead)) {
      return;
    }
    const Hyperparameters& best = selection.candidates().front().found;
    logarithm.loss(best.kernel, best.log_nugget, data, nullptr);  // sets the warp that goes with it
    found_.push_back({leader.space->map, logarithm.warp(), best});
    for (const Space& space : spaces_) {
      add_logarithmic_polynomial(space, logarithm);
    }
  }

  /// The kernel's gap is only roughly the polynomial's, so the two are found in turn.
  void add_logarithmic_polynomial(const Space& space, ShiftedLogarithm logarithm) {
    if (!allows_trends()) {
      return;
    }
    const Observations data =
        space.map->mapped(searched_.at_most(tuning::search_rows, options_.seed));
    const FoundPolynomial first = polynomial_for(logarithm.warp().apply(data, *space.map), space);
    logarithm.descend(data, residuals_about(*first.trend, data), false);
    const FoundPolynomial second = polynomial_for(logarithm.warp().apply(data, *space.map), space);
    if (second.trend->size() > 1) {
      found_.push_back({space.map, logarithm.warp(), second.trend});
    }
  }

  /// The heights above the plateau may add, or multiply.
  void add_plateaus() {
    const Space& space = spaces_.front();
    const std::optional<double> level = plateau_level(searched_);
    if (!settings_.use.plateau || !level || space.map->density_ratio ||
        (*level > all_.y.minCoeff() && *level < all_.y.maxCoeff())) {
      return;
    }
    const Observations off = searched_.rows(rows_off(*level, searched_));
    const bool flat = off.y.minCoeff() == off.y.maxCoeff();
    for (const Warp& warp :
         flat ? std::vector{Warp()} : std::vector{Warp(), logarithm_of_heights(*level, all_)}) {
      const Observations warped = warp.apply(off, *space.map);
      if (!flat) {
        found_.push_back({space.map, warp,
                          most_likely_kernel(warped.at_most(first_stage_size, options_.seed),
                                             space.view->spreads, options_),
                          level});
      }
      if (flat || (allows_trends() && off.size() >= tuning::fewest_trend_rows)) {
        found_.push_back(
            {space.map, warp,
             search_polynomial(warped.at_most(tuning::search_rows, options_.seed),
                               marginal_bases(space.map->measure, tuning::greatest_degree),
                               options_.progress)
                 .trend,
             level});
      }
    }
  }

  /// What is left of any values once the trend has been fitted to them.
  static ShiftedLogarithm::Whiten residuals_about(const Trend& trend, const Observations& data) {
    const Matrix features = trend.features(data.x);
    return [features, factor = CholeskyFactor(transpose_times(features, features))](Vector values) {
      for (int solve = 0; solve < 2 && factor.succeeded(); ++solve) {
        values -= times(features, factor.solve(transpose_times(features, values)));
      }
      return values;
    };
  }

  const Observations& all_;
  const Observations& searched_;
  const Settings& settings_;
  const FitOptions& options_;
  std::vector<Space> spaces_;
  std::vector<Hypothesis> found_;
};

BQUAD_INLINE std::vector<Hypothesis> propose_hypotheses(const Observations& all,
                                                        const Observations& searched,
                                                        const AnyMeasure& measure,
                                                        const Settings& settings) {
  const SharedMap identity = identity_map(measure);
  if (settings.model.kernel) {
    const Likelihood likelihood = exact_likelihood;
    const Vector spreads = axis_spreads(searched.x, typical_points(measure, coverage_probes));
    return {{identity,
             {},
             Search{likelihood, spreads, settings.fit}.run(
                 settings.model.kernel->erased(measure.dimension), searched)}};
  }
  std::vector<Hypothesis> found =
      HypothesisSearch(all, searched,
                       {identity, normal_scores(measure, all.x), decorrelated(measure)}, settings)
          .run();
  if (const SharedMap spaced =
          settings.use.logarithmic_map ? logarithmic_map(measure, searched.x) : nullptr) {
    const std::vector<Hypothesis> more = HypothesisSearch(all, searched, {spaced}, settings).run();
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

}  // namespace bquad::detail
