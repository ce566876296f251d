#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/cosines.hpp>
#include <bquad/models/low_rank/fourier_basis.hpp>
#include <bquad/models/low_rank/likelihood.hpp>
#include <bquad/models/low_rank/sparse_spectrum.hpp>
#include <bquad/models/low_rank/tones.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/spectra/features.hpp>
#include <bquad/spectra/spread.hpp>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

namespace bquad::detail {

/// Learns a scale for each axis of the frequencies, or the frequencies themselves.
class FrequencySearch {
 public:
  explicit FrequencySearch(const SparseSpectrumRecipe& recipe) : recipe_(recipe) {}

  [[nodiscard]] LearnedBasis learn(const BasisRequest& request, const Vector& spreads,
                                   const FitOptions& options) const {
    const Observations& data = *request.sample;
    const Matrix drawn_frequencies = recipe_.drawn(request);
    require_memory("fitting so many frequencies",
                   10.0 * static_cast<double>(drawn_frequencies.rows() * data.size()),
                   request.memory_budget, "use fewer");
    if (recipe_.options.learn_frequencies && std::holds_alternative<Adam>(options.optimiser)) {
      return finish(request.kernel,
                    descend_frequencies(request.kernel, drawn_frequencies, data, spreads, options),
                    data, 0);
    }
    auto [kernel, best] = fit_scales(request.kernel, drawn_frequencies, data, spreads, options);
    Index learned = 0;
    if (recipe_.options.learn_frequencies) {
      const Matrix tones = learn_tones(data.at_most(2048, options.seed), spreads,
                                       {drawn_frequencies.rows()}, options);
      // The tones alone, and in place of some of the drawn frequencies, which take up what is left.
      Matrix mixed = best.frequencies;
      for (Index row = 0; row < tones.rows(); ++row) {
        set_row(mixed, row, copy_of_row(tones, row));
      }
      for (const Matrix& frequencies :
           tones.rows() > 0 ? std::vector{tones, mixed} : std::vector<Matrix>()) {
        Fitted other = fit_noise(kernel, frequencies, data, spreads, options);
        if (other.found.loss + static_cast<double>(tones.size()) <
            best.found.loss + static_cast<double>(learned)) {
          best = std::move(other);
          learned = tones.size();
        }
      }
    }
    return finish(kernel, best, data, learned);
  }

 private:
  struct Fitted {
    Matrix frequencies;
    Hyperparameters found;
  };

  /// The loss, and its gradient in the frequencies followed by the log nugget.
  FeatureLoss loss(const Matrix& frequencies, double variance, double log_nugget,
                   const Observations& data, Vector* gradient) const {
    const Matrix x = centred(data.x, recipe_.origin);
    Matrix features = fourier_features(x, frequencies);
    features *= std::sqrt(variance / static_cast<double>(frequencies.rows()));
    FeatureLoss result =
        feature_likelihood(features, {data, log_nugget, variance}, gradient != nullptr);
    if (gradient != nullptr && is_finite(result.loss)) {
      const Matrix slopes = frequency_gradient(x, features, result.in_features);
      *gradient = join(entries_of(slopes), Vector::Constant(1, result.in_log_nugget));
    }
    return result;
  }

  /// Stretches each axis. An RBF kernel stands in during the search, only to carry the lengths.
  [[nodiscard]] std::pair<AnyKernel, Fitted> fit_scales(const AnyKernel& kernel,
                                                        const Matrix& frequencies,
                                                        const Observations& data,
                                                        const Vector& spreads,
                                                        const FitOptions& options) const {
    const Vector lengths = lengthscales_of(kernel);
    if (lengths.size() == 0) {
      require(options.fixed_lengthscales.empty(), "fixed_lengthscales is set, but the kernel ",
              kernel.name(), " has none in the units of an axis");
      return {kernel, fit_noise(kernel, frequencies, data, spreads, options)};
    }
    const auto frequencies_for = [&](const AnyKernel& carrier) {
      return scaled_columns(frequencies, quotients_of(lengths, lengthscales_of(carrier)));
    };
    const Likelihood likelihood = [&](const AnyKernel& carrier, double log_nugget,
                                      const Observations& subset, Vector* gradient) {
      const Matrix current = frequencies_for(carrier);
      const double value = loss(current, kernel.variance(), log_nugget, subset, gradient).loss;
      if (gradient != nullptr && is_finite(value)) {
        const Vector in_log_lengths =
            -1 *
            column_products(matrix_from(gradient->data(), current.rows(), current.cols()), current);
        *gradient =
            join(join(Vector::Zero(1), quotients_of(in_log_lengths, lengthscales_of(carrier))),
                 gradient->tail(1));
      }
      return value;
    };
    const Hyperparameters found = Search{likelihood, spreads, options}.run(
        {Rbf(lengths, {kernel.variance()}), lengths.size()}, data, 2048);
    return {stretched(kernel, quotients_of(lengthscales_of(found.kernel), lengths)),
            {frequencies_for(found.kernel), found}};
  }

  [[nodiscard]] Fitted fit_noise(const AnyKernel& kernel, const Matrix& frequencies,
                                 const Observations& data, const Vector& spreads,
                                 FitOptions options) const {
    options.fixed_lengthscales.clear();
    const Likelihood likelihood = [&](const AnyKernel& /*carrier*/, double log_nugget,
                                      const Observations& subset, Vector* gradient) {
      const double value = loss(frequencies, kernel.variance(), log_nugget, subset, gradient).loss;
      if (gradient != nullptr && is_finite(value)) {
        *gradient = join(Vector::Zero(1), gradient->tail(1));
      }
      return value;
    };
    return {frequencies, Search{likelihood, spreads, options}.run(
                             {Constant(kernel.variance()), spreads.size()}, data, data.size())};
  }

  /// The paper's protocol: plain descent on every frequency.
  [[nodiscard]] Fitted descend_frequencies(const AnyKernel& kernel, const Matrix& frequencies,
                                           const Observations& data, const Vector& spreads,
                                           const FitOptions& options) const {
    const Likelihood likelihood = [&](const AnyKernel& carrier, double log_nugget,
                                      const Observations& subset, Vector* gradient) {
      const double value = loss(carrier.as<Cosines>()->frequencies(), kernel.variance(), log_nugget,
                                subset, gradient)
                               .loss;
      if (gradient != nullptr && is_finite(value)) {
        *gradient = join(Vector::Zero(1), *gradient);
      }
      return value;
    };
    const Hyperparameters found = Search{likelihood, spreads, options}.run(
        {Cosines(frequencies, {kernel.variance()}), spreads.size()}, data);
    return {found.kernel.as<Cosines>()->frequencies(), found};
  }

  [[nodiscard]] LearnedBasis finish(const AnyKernel& kernel, const Fitted& fitted,
                                    const Observations& data, Index learned) const {
    const auto basis = shared_new<FourierBasis>(kernel, fitted.frequencies, recipe_.origin,
                                                recipe_.rule, recipe_.options.execution);
    basis->fitted_parameters = learned;
    return {basis,
            loss(fitted.frequencies, kernel.variance(), fitted.found.log_nugget, data, nullptr)
                .amplitude,
            kernel.variance() * Nugget{data, fitted.found.log_nugget, 1}.relative_noise().mean(),
            fitted.found.converged};
  }

  const SparseSpectrumRecipe& recipe_;
};

BQUAD_INLINE SparseSpectrumRecipe::SparseSpectrumRecipe(SparseSpectrumOptions given,
                                                        const AnyMeasure& measure,
                                                        FeatureRule feature_rule,
                                                        MeansRule means_rule)
    : options(std::move(given)),
      origin(measure_centre(measure)),
      rule(std::move(feature_rule)),
      means(std::move(means_rule)) {
  require_at_least("frequencies", options.frequencies, 1);
}

BQUAD_INLINE std::shared_ptr<const Basis> SparseSpectrumRecipe::basis(
    const BasisRequest& request) const {
  require<Unsupported>(!options.learn_frequencies,
                       "learn_frequencies is set, but only an Estimator's fit learns; use that, "
                       "or leave it unset");
  return shared_new<const FourierBasis>(request.kernel, drawn(request), origin, rule,
                                        options.execution);
}

BQUAD_INLINE LearnedBasis SparseSpectrumRecipe::learn(const BasisRequest& request,
                                                      const Vector& spreads,
                                                      const FitOptions& fit) const {
  return FrequencySearch(*this).learn(request, spreads, fit);
}

BQUAD_INLINE Matrix SparseSpectrumRecipe::drawn(const BasisRequest& request) const {
  const auto* cosines = request.kernel.as<Cosines>();
  require_basis_memory(
      2 * (cosines != nullptr ? cosines->frequencies().rows() : options.frequencies),
      request.memory_budget);
  if (cosines != nullptr) {
    return cosines->frequencies();
  }
  const std::optional<Spectrum> spectrum = request.kernel.spectrum();
  if (!spectrum) {
    refuse<Unsupported>(
        {text("SparseSpectrum needs a spectral density, which ", request.kernel.name(), " lacks"),
         {Remedy::nystrom}});
  }
  Random random = random_for(options.seed, Stream::frequencies);
  return spread_frequencies(*spectrum, options.frequencies, origin.size(), random);
}

}  // namespace bquad::detail
