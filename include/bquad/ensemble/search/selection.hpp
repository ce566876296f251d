#pragma once

// The kernels that the default model tries, and the order in which it tries them.

#include <bquad/ensemble/maps/input_map.hpp>
#include <bquad/models/training/fitting.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

/// Kernels of one form, from smooth to rough.
using KernelFamily = std::vector<AnyKernel>;

KernelFamily radial_family(Index dimension);

KernelFamily anova_family(Index dimension);

/// The kernel of its family that is rougher by `step`, with the same inputs, if there is one.
std::optional<AnyKernel> roughened(const AnyKernel& kernel, Index step);

/// The kernel itself, unless the data have gradients.
AnyKernel for_gradients(const AnyKernel& kernel, const Observations& data);

/// The observations, after some map of the inputs.
struct View {
  Observations data;
  Vector spreads;
  /// What a fixed lengthscale is divided by; empty for the user's own inputs.
  Vector units{};
  std::vector<Index> categorical_axes{};
  /// The only inputs that a kernel sees; empty for all.
  std::vector<Index> kept_axes{};

  [[nodiscard]] Index kernel_dimension() const {
    return kept_axes.empty() ? spreads.size() : std::ssize(kept_axes);
  }

  /// A kernel of that dimension, made to take every input, and any gradients.
  [[nodiscard]] AnyKernel adapted(const AnyKernel& kernel) const;
};

/// `data` have been through the map.
std::shared_ptr<const View> view_of(Observations data, const InputMap& map,
                                    std::vector<Index> kept_axes = {});

struct Candidate {
  std::shared_ptr<const View> view;
  Hyperparameters found;
};

/// Fits candidates to a subset, and then the best few to more and more of the data.
class Selection {
 public:
  /// `size` counts slopes as well as values. The likelihood is the exact one unless it is given.
  Selection(const FitOptions& options, Index size, Likelihood likelihood = {});

  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
  [[nodiscard]] double best_loss() const;
  [[nodiscard]] Index stage_size() const { return stage_size_; }

  /// Fits the family's smoothest kernel, and returns its loss.
  double start_family(const std::shared_ptr<const View>& view, KernelFamily family);

  /// Goes on through each family that was started, while a rougher kernel might yet do well. One
  /// that started far behind an earlier family is given up.
  void finish_families();

  /// Both at once.
  double fit_family(const std::shared_ptr<const View>& view, KernelFamily family);

  /// Refits the best few on more rows, and then on more, until every loss is that of all the data.
  void scale_up(std::size_t survivors);

  /// One step of that, as tasks that may run side by side; none once it is complete. Kernels that
  /// are `outrun` keep their hyperparameters.
  [[nodiscard]] Tasks next_stage(std::size_t survivors, bool outrun = false);

  /// The geometric mean of the best kernel's sd for each row, given those before it.
  [[nodiscard]] double typical_error() const;

 private:
  struct StartedFamily {
    std::shared_ptr<const View> view;
    KernelFamily kernels;
    std::vector<Hyperparameters> fits;
    double limit;  // on the first loss
  };

  void fit_next(StartedFamily& family);
  void refit(Candidate& candidate, bool leads, bool searching) const;

  [[nodiscard]] FitOptions options_for(const View& view) const;

  /// The fit of the next smoother kernel, or for the smoothest the lengthscales of the best fit in
  /// the same view.
  [[nodiscard]] std::vector<Hyperparameters> hints_for(
      const AnyKernel& kernel, const View& view, const std::vector<Hyperparameters>& fits) const;

  void add(const Candidate& candidate);

  Likelihood likelihood_;
  const FitOptions& options_;
  Index size_;
  Index stage_size_;
  std::vector<StartedFamily> started_;
  std::vector<Candidate> candidates_;  // the best first
};

/// The single most likely radial kernel, in the user's coordinates.
Hyperparameters most_likely_kernel(const Observations& all, const AnyMeasure& measure,
                                   const Vector& spreads, const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/search/selection.ipp>
#endif
