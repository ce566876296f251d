#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/selection.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/kernels/unordered.hpp>
#include <bquad/measures/point_sets.hpp>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE KernelFamily radial_family(Index dimension) {
  return {{Rbf(), dimension},
          {Matern52(), dimension},
          {Matern32(), dimension},
          {Matern12(), dimension}};
}

BQUAD_INLINE KernelFamily anova_family(Index dimension) {
  return {{AnovaRbf(), dimension},
          {AnovaMatern52(), dimension},
          {AnovaMatern32(), dimension},
          {AnovaMatern12(), dimension}};
}

BQUAD_INLINE std::shared_ptr<const View> view_of(Observations data, const InputMap& map) {
  Vector spreads = axis_spreads(data.x, typical_points(map.measure, coverage_probes));
  return std::make_shared<const View>(
      View{std::move(data), std::move(spreads), map.units, map.measure.categorical_axes()});
}

BQUAD_INLINE Selection::Selection(const FitOptions& options, Index size, Likelihood likelihood)
    : likelihood_(std::move(likelihood)),
      options_(options),
      size_(size),
      stage_size_(next_stage_size(first_stage_size, size)) {}

BQUAD_INLINE double Selection::best_loss() const {
  return candidates_.empty() ? infinity : candidates_.front().found.loss;
}

BQUAD_INLINE double Selection::fit_family(const std::shared_ptr<const View>& view,
                                          const KernelFamily& family, double limit) {
  const Observations subset = view->data.at_most(stage_size_, options_.seed);
  const FitOptions options = options_for(*view);
  std::vector<Hyperparameters> fits;
  for (const AnyKernel& form : family) {
    const AnyKernel kernel = with_categories(form, view->categorical_axes);
    fits.push_back(Search{likelihood_, view->spreads, options}.descend(
        kernel, subset, hints_for(kernel, *view, fits), true));
    add({view, fits.back()});
    const double loss = fits.back().loss;
    const bool worsening = fits.size() > 1 && loss > fits[fits.size() - 2].loss;
    if (fits.front().loss > limit || (worsening && loss > best_loss() + tuning::clear_lead)) {
      break;
    }
  }
  return fits.front().loss;
}

BQUAD_INLINE void Selection::scale_up(std::size_t survivors) {
  while (stage_size_ < size_) {
    stage_size_ = next_stage_size(4 * stage_size_, size_);
    const bool searching = stage_size_ <= 3 * tuning::search_rows / 2;

    std::vector<Candidate> earlier = std::exchange(candidates_, {});
    earlier.resize(std::min(earlier.size(), survivors));
    for (const auto& [view, found] : earlier) {
      if (found.loss <= earlier.front().found.loss + tuning::decisive_lead) {
        FitOptions options = options_for(*view);
        options.optimiser = searching ? options.optimiser : Bfgs{0};
        Hyperparameters refitted = Search{likelihood_, view->spreads, options}.descend(
            found.kernel, view->data.at_most(stage_size_, options.seed), with_more_noise(found),
            searching && may_hide_structure(found));
        refitted.converged = searching ? refitted.converged : found.converged;
        add({view, refitted});
      }
    }
  }
}

BQUAD_INLINE FitOptions Selection::options_for(const View& view) const {
  FitOptions options = options_;
  for (auto& [axis, lengthscale] : options.fixed_lengthscales) {
    lengthscale /= axis >= 0 && axis < view.units.size() ? view.units[axis] : 1;
  }
  return options;
}

BQUAD_INLINE std::vector<Hyperparameters> Selection::hints_for(
    const AnyKernel& kernel, const View& view, const std::vector<Hyperparameters>& fits) const {
  if (!fits.empty()) {
    const AnyKernel next = kernel.with_parameters(values_of(fits.back().kernel.parameters()));
    return {{next, fits.back().log_nugget},
            {stretched(next, Vector::Constant(kernel.dimension(), 2)), fits.back().log_nugget}};
  }
  for (const Candidate& other : candidates_) {
    if (other.view.get() == &view) {
      return {{stretched(kernel, lengthscales_of(other.found.kernel)), other.found.log_nugget}};
    }
  }
  return {};
}

BQUAD_INLINE void Selection::add(const Candidate& candidate) {
  if (is_finite(candidate.found.loss)) {
    const auto worse = std::find_if(
        candidates_.begin(), candidates_.end(),
        [&](const Candidate& other) { return other.found.loss > candidate.found.loss; });
    candidates_.insert(worse, candidate);
  }
}

BQUAD_INLINE Hyperparameters most_likely_kernel(const Observations& all, const AnyMeasure& measure,
                                                const Vector& spreads, const FitOptions& options) {
  Observations data = all.at_most(tuning::search_rows, options.seed);
  drop_copies(data);
  Selection selection(options, data.size());
  selection.fit_family(
      std::make_shared<const View>(View{data, spreads, {}, measure.categorical_axes()}),
      radial_family(spreads.size()));
  selection.scale_up(2);
  require<std::runtime_error>(!selection.candidates().empty(),
                              "no kernel could be fitted to the data");
  return selection.candidates().front().found;
}

}  // namespace bquad::detail
