#pragma once

// The kernels that the default model tries, and the order in which it tries them.

#include <bquad/ensemble/coordinates.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/models/fitting.hpp>
#include <utility>

namespace bquad::detail {

/// The likelihood is overconfident about functions that no kernel made, so it is tempered by this.
inline constexpr double temperature = 10;

/// A candidate this far behind the best has no weight worth its cost.
inline constexpr double negligible_loss_gap = 4 * temperature;

/// Kernels of one form, from smooth to rough.
using KernelFamily = std::vector<AnyKernel>;

inline KernelFamily radial_family(Index dimension) {
  return {{Rbf(), dimension},
          {Matern52(), dimension},
          {Matern32(), dimension},
          {Matern12(), dimension}};
}

inline KernelFamily anova_family(Index dimension) {
  return {{AnovaRbf(), dimension},
          {AnovaMatern52(), dimension},
          {AnovaMatern32(), dimension},
          {AnovaMatern12(), dimension}};
}

/// The observations in some coordinates.
struct View {
  Coordinates coordinates;
  Observations data;
  Vector spreads;
};

struct Candidate {
  std::shared_ptr<const View> view;
  Hyperparameters found;
};

/// Whether to try models that are not Gaussian in the values. They could not honour a given noise
/// or lengthscale, are integrated on Sobol points, and need some data to choose from.
inline bool allows_warps(const Observations& data, const AnyMeasure& measure,
                         const FitOptions& options) {
  return !data.noise_given() && options.fixed_lengthscales.empty() && measure.from_unit_cube &&
         data.size() >= 4 * (measure.dimension + 1);
}

/// Fits candidates to a subset, and then the best few to more and more of the data.
class Selection {
 public:
  /// Hyperparameters are sought on at most about this many points.
  static constexpr Index largest_search = 1024;

  Selection(const FitOptions& options, Index size, Likelihood likelihood = exact_likelihood)
      : likelihood_(std::move(likelihood)),
        options_(options),
        size_(size),
        stage_size_(next_stage_size(first_stage_size, size)) {}

  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
  [[nodiscard]] double best_loss() const {
    return candidates_.empty() ? infinity : candidates_.front().found.loss;
  }

  /// Goes through the family while a rougher kernel might yet do well, and returns the first's
  /// loss. It gives up at once if that is above `limit`.
  double fit_family(const std::shared_ptr<const View>& view, const KernelFamily& family,
                    double limit = infinity) {
    const Observations subset = view->data.at_most(stage_size_, options_.seed);
    std::vector<Hyperparameters> fits;
    for (const AnyKernel& kernel : family) {
      fits.push_back(
          search(*view, options_).descend(kernel, subset, hints_for(kernel, *view, fits), true));
      add({view, fits.back()});
      const double loss = fits.back().loss;
      const bool worsening = fits.size() > 1 && loss > fits[fits.size() - 2].loss;
      if (fits.front().loss > limit || (worsening && loss > best_loss() + temperature)) {
        break;
      }
    }
    return fits.front().loss;
  }

  /// Afterwards, every loss is that of all the data.
  void scale_up(std::size_t survivors) {
    while (stage_size_ < size_) {
      stage_size_ = next_stage_size(4 * stage_size_, size_);
      const bool searching = stage_size_ <= 3 * largest_search / 2;
      FitOptions options = options_;
      options.optimiser = searching ? options.optimiser : Bfgs{0};
      std::vector<Candidate> earlier = std::exchange(candidates_, {});
      earlier.resize(std::min(earlier.size(), survivors));
      for (const auto& [view, found] : earlier) {
        if (found.loss <= earlier.front().found.loss + negligible_loss_gap) {
          Hyperparameters refitted =
              search(*view, options)
                  .descend(found.kernel, view->data.at_most(stage_size_, options.seed),
                           with_more_noise(found), searching && may_hide_structure(found));
          refitted.converged = searching ? refitted.converged : found.converged;
          add({view, refitted});
        }
      }
    }
  }

 private:
  [[nodiscard]] Search search(const View& view, const FitOptions& options) const {
    return {likelihood_, view.spreads, options};
  }

  /// The fit of the next smoother kernel, or for the smoothest the lengthscales of the best fit in
  /// the same view.
  [[nodiscard]] std::vector<Hyperparameters> hints_for(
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

  void add(const Candidate& candidate) {
    if (std::isfinite(candidate.found.loss)) {
      const auto worse = std::find_if(
          candidates_.begin(), candidates_.end(),
          [&](const Candidate& other) { return other.found.loss > candidate.found.loss; });
      candidates_.insert(worse, candidate);
    }
  }

  Likelihood likelihood_;
  const FitOptions& options_;
  Index size_;
  Index stage_size_;
  std::vector<Candidate> candidates_;  // the best first
};

/// The single most likely radial kernel, in the user's coordinates.
inline Hyperparameters most_likely_kernel(const AnyMeasure& measure, const Observations& all,
                                          const Vector& spreads, const FitOptions& options) {
  Observations data = all.at_most(Selection::largest_search, options.seed);
  drop_copies(data);
  Selection selection(options, data.size());
  selection.fit_family(std::make_shared<const View>(View{raw_coordinates(measure), data, spreads}),
                       radial_family(measure.dimension));
  selection.scale_up(2);
  require<std::runtime_error>(!selection.candidates().empty(),
                              "no kernel could be fitted to the data");
  return selection.candidates().front().found;
}

}  // namespace bquad::detail
