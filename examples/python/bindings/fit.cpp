#include "watcher.hpp"

namespace bindings {
namespace {

void bind_fit_options(nb::module_& module) {
  nb::enum_<bq::Method>(module, "Method")
      .value("automatic", bq::Method::automatic)
      .value("analytic", bq::Method::analytic)
      .value("separable", bq::Method::separable)
      .value("fft", bq::Method::fft)
      .value("fft_pchip", bq::Method::fft_pchip)
      .value("monte_carlo", bq::Method::monte_carlo)
      .value("quasi_monte_carlo", bq::Method::quasi_monte_carlo)
      .value("sparse_spectrum", bq::Method::sparse_spectrum)
      .value("nystrom", bq::Method::nystrom)
      .value("equispaced", bq::Method::equispaced);
  nb::class_<bq::ModelChoice>(module, "ModelChoice")
      .def(nb::init<std::optional<Kernel>, bq::Method, std::optional<double>, std::optional<Index>,
                    bool>(),
           "kernel"_a, "method"_a, "tolerance"_a, "rank"_a, "learn_frequencies"_a);
  nb::class_<bq::IntegrateOptions>(module, "IntegrateOptions")
      .def(
          "__init__",
          [](bq::IntegrateOptions* self, const std::optional<Vector>& noise_variance,
             const std::map<Index, double>& fixed_lengthscales, std::uint64_t seed,
             std::size_t memory_budget, const Watcher& watcher, const bq::ModelChoice& model,
             const std::vector<std::string>& input_names, const Matrix& failed_points,
             const Matrix& gradients, double lower, double upper) {
            new (self) bq::IntegrateOptions{.noise_variance = numbers_or_unset(noise_variance),
                                            .fixed_lengthscales = fixed_lengthscales,
                                            .seed = seed,
                                            .memory_budget = memory_budget,
                                            .progress = watcher.progress(),
                                            .model = model,
                                            .input_names = input_names,
                                            .failed_points = failed_points,
                                            .gradients = gradients,
                                            .bounds = {lower, upper}};
          },
          "noise_variance"_a, "fixed_lengthscales"_a, "seed"_a, "memory_budget"_a, "watcher"_a,
          "model"_a, "input_names"_a, "failed_points"_a, "gradients"_a, "lower"_a, "upper"_a);
  nb::class_<bq::Level>(module, "Level")
      .def(
          "__init__",
          [](bq::Level* self, const Matrix& x, const Vector& y, double cost,
             const std::optional<Vector>& noise_variance, const Matrix& gradients) {
            new (self) bq::Level{x, y, cost, numbers_or_unset(noise_variance), gradients};
          },
          "x"_a, "y"_a, "cost"_a, "noise_variance"_a, "gradients"_a);
}

void bind_surrogate(nb::module_& module) {
  using bq::Surrogate;
  nb::class_<bq::MemberSummary>(module, "MemberSummary")
      .def_ro("name", &bq::MemberSummary::name)
      .def_ro("weight", &bq::MemberSummary::weight)
      .def_ro("mean", &bq::MemberSummary::mean)
      .def_ro("sd", &bq::MemberSummary::sd);
  nb::class_<bq::LevelSummary>(module, "LevelSummary")
      .def_ro("n", &bq::LevelSummary::n)
      .def_ro("mean", &bq::LevelSummary::mean)
      .def_ro("sd", &bq::LevelSummary::sd)
      .def_ro("variance_share", &bq::LevelSummary::variance_share)
      .def_ro("priority", &bq::LevelSummary::priority);
  nb::class_<bq::Sensitivity>(module, "Sensitivity")
      .def_ro("first", &bq::Sensitivity::first, nb::rv_policy::copy)
      .def_ro("total", &bq::Sensitivity::total, nb::rv_policy::copy)
      .def_ro("unexplained", &bq::Sensitivity::unexplained, nb::rv_policy::copy);
  nb::class_<Surrogate>(module, "Surrogate")
      .def(
          "integral", [](const Surrogate& surrogate) { return surrogate.integral(); }, Unlocked())
      .def("under", &Surrogate::under<Measure>, Unlocked())
      .def("given", &Surrogate::given, Unlocked())
      .def("difference", &Surrogate::difference<Measure, Measure>, Unlocked())
      .def(
          "draws",
          [](const Surrogate& surrogate, const Matrix& x, Index count, std::uint64_t seed) {
            return surrogate.draws(x, count, seed);
          },
          Unlocked())
      .def(
          "predict",
          [](const Surrogate& surrogate, const Matrix& x) { return surrogate.predict(x); },
          Unlocked())
      .def("without_noise", &Surrogate::without_noise)
      .def("leave_one_out", &Surrogate::leave_one_out, Unlocked())
      .def("spread", &Surrogate::spread, Unlocked())
      .def("quantile", &Surrogate::quantile, Unlocked())
      .def("probability_above", &Surrogate::probability_above, Unlocked())
      .def("probability_below", &Surrogate::probability_below, Unlocked())
      .def(
          "sensitivity", [](const Surrogate& surrogate) { return surrogate.sensitivity(); },
          Unlocked())
      .def(
          "group_sensitivity",
          [](const Surrogate& surrogate, const std::vector<std::vector<Index>>& groups) {
            return surrogate.sensitivity(groups);
          },
          Unlocked())
      .def("shapley", &Surrogate::shapley, Unlocked())
      .def(
          "main_effect",
          [](const Surrogate& surrogate, Index input, const Vector& values) {
            return surrogate.main_effect(input, values);
          },
          Unlocked())
      .def("members", &Surrogate::members, Unlocked())
      .def("measure", &Surrogate::measure, Unlocked())
      .def("levels", &Surrogate::levels)
      .def("x", &Surrogate::x)
      .def("y", &Surrogate::y);
}

void bind_outputs(nb::module_& module) {
  using bq::Outputs;
  nb::class_<Outputs>(module, "Outputs")
      .def("at", &Outputs::operator[], Unlocked())
      .def(
          "probability_within",
          [](const Outputs& outputs, const Vector& lower, const Vector& upper) {
            return outputs.probability_within(lower, upper);
          },
          Unlocked())
      .def(
          "probabilities_within",
          [](const Outputs& outputs, const Vector& lower, const Vector& upper) {
            return outputs.probabilities_within(lower, upper);
          },
          Unlocked())
      .def(
          "derived",
          [](const Outputs& outputs, const Function& summary) { return outputs.derived(summary); },
          Unlocked())
      .def("under", &Outputs::under<Measure>, Unlocked())
      .def("given", &Outputs::given, Unlocked())
      .def("without_noise", &Outputs::without_noise)
      .def(
          "draws",
          [](const Outputs& outputs, const Matrix& x, Index count, std::uint64_t seed) {
            return outputs.draws(x, count, seed);
          },
          Unlocked())
      .def("x", &Outputs::x)
      .def("size", &Outputs::size)
      .def("measure", &Outputs::measure, Unlocked())
      .def("ys", &Outputs::ys);
  module.def(
      "fit_outputs",
      [](const Matrix& x, const Matrix& ys, const Measure& measure,
         const bq::IntegrateOptions& options) { return bq::fit_outputs(x, ys, measure, options); },
      Unlocked());
}

}  // namespace

void bind_fit(nb::module_& module) {
  bind_fit_options(module);
  bind_surrogate(module);
  bind_outputs(module);
  module.def("fit_levels", bq::fit_levels<Measure>, Unlocked());
  module.def(
      "fit",
      [](const Matrix& x, const Vector& y, const Measure& measure,
         const bq::IntegrateOptions& options) { return bq::fit(x, y, measure, options); },
      Unlocked());
}

}  // namespace bindings
