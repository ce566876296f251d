#include "watcher.hpp"

namespace bindings {
namespace {

using Count = std::optional<Index>;
using Sampler = std::variant<bq::Cholesky, bq::Nufft, bq::Ciq, bq::PreconditionedCiq, bq::Rff>;

/// Calls `draw` with the sampler, or with nothing to leave the choice to the library.
template <class Drawing>
auto with_sampler(const std::optional<Sampler>& sampler, const Drawing& draw) {
  return sampler ? std::visit(draw, *sampler) : draw();
}

void bind_samplers(nb::module_& module) {
  nb::class_<bq::Cholesky>(module, "Cholesky").def(nb::init<>());
  nb::class_<bq::Nufft>(module, "Nufft").def(nb::init<>());
  nb::class_<bq::Ciq>(module, "Ciq")
      .def(
          "__init__",
          [](bq::Ciq* self, Count quadrature_points, Count iterations) {
            new (self) bq::Ciq({quadrature_points, iterations});
          },
          "quadrature_points"_a, "iterations"_a);
  nb::class_<bq::PreconditionedCiq>(module, "PreconditionedCiq")
      .def(
          "__init__",
          [](bq::PreconditionedCiq* self, Count quadrature_points, Count iterations, Count rank) {
            new (self) bq::PreconditionedCiq({quadrature_points, iterations, rank});
          },
          "quadrature_points"_a, "iterations"_a, "rank"_a);
  nb::class_<bq::Rff>(module, "Rff").def("__init__", [](bq::Rff* self, Index features) {
    new (self) bq::Rff({.features = features});
  });
}

void bind_draws(nb::module_& module) {
  nb::class_<bq::RandomFunction>(module, "RandomFunction")
      .def(
          "at", [](const bq::RandomFunction& function, const Matrix& x) { return function.at(x); },
          Unlocked())
      .def("integral", &bq::RandomFunction::integral<Measure>, Unlocked());
  nb::class_<bq::Draw>(module, "Draw")
      .def_ro("y", &bq::Draw::y)
      .def_ro("total_variation_bound", &bq::Draw::total_variation_bound)
      .def_ro("method", &bq::Draw::method)
      .def_ro("iterations", &bq::Draw::iterations)
      .def_ro("rank", &bq::Draw::rank)
      .def_ro("function", &bq::Draw::function)
      .def_ro("warnings", &bq::Draw::warnings, nb::rv_policy::copy);
  nb::class_<bq::DrawWithIntegral, bq::Draw>(module, "DrawWithIntegral")
      .def_ro("integral", &bq::DrawWithIntegral::integral);
}

}  // namespace

void bind_sampling(nb::module_& module) {
  bind_samplers(module);
  bind_draws(module);
  nb::class_<bq::SampleOptions>(module, "SampleOptions")
      .def(
          "__init__",
          [](bq::SampleOptions* self, const Vector& noise_variance,
             std::optional<double> total_variation, std::uint64_t seed, std::size_t memory_budget,
             const Watcher& watcher) {
            new (self) bq::SampleOptions{noise_variance, total_variation, seed, memory_budget,
                                         watcher.progress()};
          },
          "noise_variance"_a, "total_variation"_a, "seed"_a, "memory_budget"_a, "watcher"_a);
  module.def(
      "sample_many",
      [](const Kernel& kernel, const Matrix& x, Index count, const bq::SampleOptions& options,
         const std::optional<Sampler>& sampler) {
        return with_sampler(sampler, [&](const auto&... chosen) {
          return bq::sample_many(kernel, x, count, options, chosen...);
        });
      },
      "kernel"_a, "x"_a, "count"_a, "options"_a, "sampler"_a, Unlocked());
  module.def(
      "sample_with_integral",
      [](const Kernel& kernel, const Measure& measure, const Matrix& x, Index count,
         const bq::SampleOptions& options, const std::optional<Sampler>& sampler) {
        return with_sampler(sampler, [&](const auto&... chosen) {
          return bq::sample_with_integral(kernel, measure, x, count, options, chosen...);
        });
      },
      "kernel"_a, "measure"_a, "x"_a, "count"_a, "options"_a, "sampler"_a, Unlocked());
}

}  // namespace bindings
