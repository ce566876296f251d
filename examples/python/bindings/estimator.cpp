#include "watcher.hpp"

namespace bindings {
namespace {

using Tolerance = std::optional<double>;
using Posterior = bq::Posterior<Kernel>;

template <class... More>
using OperatorOr = std::variant<bq::Automatic, bq::Analytic, bq::Separable, bq::Fft<bq::Lagrange>,
                                bq::Fft<bq::Pchip>, bq::MonteCarlo, bq::QuasiMonteCarlo, More...>;
using Policy = OperatorOr<bq::SparseSpectrum<>, bq::Nystrom<>, bq::Equispaced<>>;

/// A `bq::Estimator`, whatever its policy.
struct Estimator {
  Estimator(const Kernel& kernel, const Measure& measure, const Policy& policy) {
    std::visit([&](const auto& chosen) { hold(bq::Estimator(kernel, measure, chosen)); }, policy);
  }

  template <class Typed>
  void hold(const Typed& typed) {
    condition = [typed](const auto&... arguments) { return typed.condition(arguments...); };
    fit = [typed](const auto&... arguments) { return typed.fit(arguments...); };
  }

  std::function<Posterior(const Matrix&, const Vector&, const bq::ConditionOptions&)> condition;
  std::function<Posterior(const Matrix&, const Vector&, const bq::FitOptions&)> fit;
};

template <class Fft>
void bind_fft(nb::module_& module, const char* name) {
  nb::class_<Fft>(module, name)
      .def(
          "__init__",
          [](Fft* self, Tolerance tolerance, const std::optional<bq::FixedGrid>& grid,
             std::size_t memory_budget) {
            new (self) Fft({.tolerance = tolerance, .grid = grid, .memory_budget = memory_budget});
          },
          "tolerance"_a, "grid"_a, "memory_budget"_a);
}

template <class Operator>
void bind_sampling_operator(nb::module_& module, const char* name) {
  nb::class_<Operator>(module, name)
      .def(
          "__init__",
          [](Operator* self, Index samples, Tolerance tolerance, std::uint64_t seed,
             std::size_t memory_budget) {
            new (self) Operator({samples, tolerance, seed, memory_budget});
          },
          "samples"_a, "tolerance"_a, "seed"_a, "memory_budget"_a);
}

void bind_operators(nb::module_& module) {
  nb::class_<bq::Automatic>(module, "Automatic")
      .def(
          "__init__",
          [](bq::Automatic* self, Tolerance tolerance, std::uint64_t seed,
             std::size_t memory_budget) {
            new (self) bq::Automatic({tolerance, seed, memory_budget});
          },
          "tolerance"_a, "seed"_a, "memory_budget"_a);
  nb::class_<bq::Analytic>(module, "Analytic").def(nb::init<>());
  nb::class_<bq::Separable>(module, "Separable")
      .def(
          "__init__",
          [](bq::Separable* self, Tolerance tolerance) {
            new (self) bq::Separable({.tolerance = tolerance});
          },
          "tolerance"_a);
  nb::class_<bq::FixedGrid>(module, "FixedGrid")
      .def(nb::init<const Vector&, const Vector&, Index>());
  bind_fft<bq::Fft<bq::Lagrange>>(module, "LagrangeFft");
  bind_fft<bq::Fft<bq::Pchip>>(module, "PchipFft");
  bind_sampling_operator<bq::MonteCarlo>(module, "MonteCarlo");
  bind_sampling_operator<bq::QuasiMonteCarlo>(module, "QuasiMonteCarlo");

  nb::class_<bq::Embedding>(module, "Embedding")
      .def(
          "at", [](const bq::Embedding& means, const Matrix& x) { return means.at(x); }, Unlocked())
      .def("total", &bq::Embedding::total, Unlocked())
      .def("error", &bq::Embedding::error, Unlocked())
      .def("method", &bq::Embedding::method)
      .def("warnings", &bq::Embedding::warnings);
  module.def(
      "embed",
      [](const Kernel& kernel, const Measure& measure, const OperatorOr<>& op) {
        return std::visit([&](const auto& chosen) { return bq::embed(kernel, measure, chosen); },
                          op);
      },
      Unlocked());
}

void bind_low_rank(nb::module_& module) {
  nb::class_<bq::SparseSpectrum<>>(module, "SparseSpectrum")
      .def("__init__", [](bq::SparseSpectrum<>* self, Index frequencies, bool learn_frequencies,
                          std::uint64_t seed) {
        new (self) bq::SparseSpectrum<>({frequencies, learn_frequencies, seed});
      });
  nb::class_<bq::Nystrom<>>(module, "Nystrom")
      .def("__init__",
           [](bq::Nystrom<>* self, Index rank, const Matrix& inducing_points, bool train) {
             new (self) bq::Nystrom<>({rank, inducing_points, train});
           });
  nb::class_<bq::Box>(module, "Box").def(nb::init<const Vector&, const Vector&>());
  nb::class_<bq::Equispaced<>>(module, "Equispaced")
      .def(
          "__init__",
          [](bq::Equispaced<>* self, Tolerance tolerance, const std::optional<bq::Box>& bounds) {
            new (self) bq::Equispaced<>({tolerance, bounds});
          },
          "tolerance"_a, "bounds"_a);
}

}  // namespace

void bind_estimator(nb::module_& module) {
  bind_operators(module);
  bind_low_rank(module);
  nb::class_<bq::Bfgs>(module, "Bfgs").def(nb::init<Index>());
  nb::class_<bq::Adam>(module, "Adam").def(nb::init<double, Index>());

  nb::class_<Posterior>(module, "Posterior")
      .def("estimate", &Posterior::estimate)
      .def("weights", &Posterior::weights)
      .def("kernel", &Posterior::kernel)
      .def("leave_one_out", &Posterior::leave_one_out)
      .def("basis", &Posterior::basis)
      .def(
          "predict",
          [](const Posterior& posterior, const Matrix& x) { return posterior.predict(x); },
          Unlocked());

  nb::class_<Estimator>(module, "Estimator")
      .def(nb::init<const Kernel&, const Measure&, const Policy&>(), Unlocked())
      .def(
          "condition",
          [](const Estimator& estimator, const Matrix& x, const Vector& y,
             const Vector& noise_variance, bool clip_eigenvalues, std::size_t memory_budget,
             const Watcher& watcher) {
            return estimator.condition(
                x, y, {noise_variance, clip_eigenvalues, memory_budget, watcher.progress()});
          },
          Unlocked())
      .def(
          "fit",
          [](const Estimator& estimator, const Matrix& x, const Vector& y,
             const std::optional<Vector>& noise_variance,
             const std::map<Index, double>& fixed_lengthscales, bool learn_mean_and_amplitude,
             const bq::Optimiser& optimiser, std::uint64_t seed, std::size_t memory_budget,
             const Watcher& watcher) {
            return estimator.fit(
                x, y,
                {numbers_or_unset(noise_variance), fixed_lengthscales, learn_mean_and_amplitude,
                 optimiser, seed, memory_budget, watcher.progress()});
          },
          "x"_a, "y"_a, "noise_variance"_a, "fixed_lengthscales"_a, "learn_mean_and_amplitude"_a,
          "optimiser"_a, "seed"_a, "memory_budget"_a, "watcher"_a, Unlocked());
}

}  // namespace bindings
