#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/kernels/erased/screened.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <cmath>
#include <functional>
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

BQUAD_INLINE std::optional<AnyKernel> roughened(const AnyKernel& kernel, Index step) {
  if (const auto* unordered = kernel.as<Unordered>()) {
    const std::optional<AnyKernel> within = roughened(unordered->within(), step);
    return within ? with_categories(*within, unordered->axes()) : within;
  }
  if (const auto* screened = kernel.as<Screened>()) {
    const std::optional<AnyKernel> within = roughened(screened->within(), step);
    return within ? AnyKernel(Screened(*within, screened->axes()), kernel.dimension()) : within;
  }
  for (const KernelFamily& family :
       {radial_family(kernel.dimension()), anova_family(kernel.dimension())}) {
    for (Index place = 0; place < std::ssize(family); ++place) {
      if (family[place].name() == kernel.name() && place + step >= 0 &&
          place + step < std::ssize(family)) {
        return family[place + step];
      }
    }
  }
  return std::nullopt;
}

BQUAD_INLINE AnyKernel for_gradients(const AnyKernel& kernel, const Observations& data) {
  return data.has_gradients() ? AnyKernel(Differentiated(kernel, tuning::starting_slope_noise),
                                          kernel.dimension() + stacked_columns)
                              : kernel;
}

BQUAD_INLINE AnyKernel View::adapted(const AnyKernel& kernel) const {
  return for_gradients(
      with_categories(
          kept_axes.empty() ? kernel : AnyKernel(Screened(kernel, kept_axes), spreads.size()),
          categorical_axes),
      data);
}

BQUAD_INLINE std::shared_ptr<const View> view_of(Observations data, const InputMap& map,
                                                 std::vector<Index> kept_axes) {
  Vector spreads = axis_spreads(data.x, typical_points(map.measure(), coverage_probes));
  return shared_new<const View>(View{std::move(data), std::move(spreads), map.units(),
                                     map.measure().categorical_axes(), std::move(kept_axes)});
}

BQUAD_INLINE Selection::Selection(const FitOptions& options, Index size, Likelihood likelihood)
    : likelihood_(likelihood ? std::move(likelihood) : exact_likelihood_on(options.execution)),
      options_(options),
      size_(size),
      stage_size_(next_stage_size(first_stage_size, size)) {}

BQUAD_INLINE double Selection::best_loss() const {
  return candidates_.empty() ? infinity : candidates_.front().found.loss;
}

BQUAD_INLINE double Selection::typical_error() const {
  return std::exp(best_loss() / static_cast<double>(stage_size_) - 0.5);
}

BQUAD_INLINE void Selection::fit_next(StartedFamily& family) {
  const View& view = *family.view;
  const AnyKernel kernel = view.adapted(family.kernels[family.fits.size()]);
  const FitOptions options = options_for(view);
  // A smoother kernel's fit is a better start than any other, unless it has found little but noise.
  const bool explore = family.fits.empty() || may_hide_structure(family.fits.back());
  family.fits.push_back(
      Search{likelihood_, view.spreads, options, tuning::least_gain(stage_size_)}.descend(
          kernel, view.data.thinned(stage_size_, options_.seed),
          hints_for(kernel, view, family.fits), explore));
  add({family.view, family.fits.back()});
}

BQUAD_INLINE double Selection::start_family(const std::shared_ptr<const View>& view,
                                            KernelFamily family) {
  if (view->data.has_gradients()) {
    std::erase_if(family, std::not_fn(Differentiated::serves));
  }
  fit_next(started_.emplace_back(
      StartedFamily{view, std::move(family), {}, best_loss() + tuning::decisive_lead}));
  return started_.back().fits.front().loss;
}

BQUAD_INLINE void Selection::finish_families() {
  for (StartedFamily& family : std::exchange(started_, {})) {
    const std::vector<Hyperparameters>& fits = family.fits;
    const auto is_losing = [&] {
      return fits.size() > 1 && fits.back().loss > std::max(fits[fits.size() - 2].loss,
                                                            best_loss() + tuning::clear_lead);
    };
    while (fits.size() < family.kernels.size() && !(fits.front().loss > family.limit) &&
           !is_losing()) {
      fit_next(family);
    }
  }
}

BQUAD_INLINE double Selection::fit_family(const std::shared_ptr<const View>& view,
                                          KernelFamily family) {
  const double loss = start_family(view, std::move(family));
  finish_families();
  return loss;
}

BQUAD_INLINE void Selection::scale_up(std::size_t survivors) {
  for (Tasks tasks; !(tasks = next_stage(survivors)).empty();) {
    run_together(tasks);
  }
}

BQUAD_INLINE Tasks Selection::next_stage(std::size_t survivors, bool outrun) {
  std::erase_if(candidates_, [](const Candidate& each) { return !is_finite(each.found.loss); });
  sort_by(candidates_, [](const Candidate& each) { return each.found.loss; });
  if (stage_size_ >= size_) {
    return {};
  }
  const double limit = best_loss() + tuning::decisive_lead;
  candidates_.resize(std::min(candidates_.size(), survivors));
  std::erase_if(candidates_, [&](const Candidate& each) { return each.found.loss > limit; });
  // Past the searched rows no steps are taken, so there is no use for a stage between.
  stage_size_ = stage_size_ < tuning::search_rows ? next_stage_size(2 * stage_size_, size_) : size_;
  const bool searching = !outrun && stage_size_ <= 3 * tuning::search_rows / 2;
  Tasks tasks;
  for (Candidate& candidate : candidates_) {
    tasks.emplace_back([this, &candidate, searching, leads = tasks.empty()] {
      refit(candidate, leads, searching);
    });
  }
  return tasks;
}

BQUAD_INLINE void Selection::refit(Candidate& candidate, bool leads, bool searching) const {
  const View& view = *candidate.view;
  Hyperparameters& found = candidate.found;
  FitOptions options = options_for(view);
  if (!searching) {
    options.optimiser = Bfgs{0};
  }
  const bool converged = found.converged;
  found = Search{likelihood_, view.spreads, options, tuning::least_gain(stage_size_)}.carry_on(
      found, view.data.thinned(stage_size_, options.seed),
      searching && may_hide_structure(found) &&
          (leads || found.log_nugget > std::log(tuning::notable_nugget)));
  found.converged = searching ? found.converged : converged;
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
    return hints_from(fits.back(), kernel, 2);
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
  Selection selection(options, data.count());
  selection.fit_family(shared_new<const View>(View{data, spreads, {}, measure.categorical_axes()}),
                       radial_family(spreads.size()));
  selection.scale_up(2);
  require<std::runtime_error>(!selection.candidates().empty(),
                              "no kernel could be fitted to the data");
  return selection.candidates().front().found;
}

}  // namespace bquad::detail
