#include "watcher.hpp"

namespace bindings {
namespace {

template <class Planner>
nb::class_<Planner, bq::BasicPlanner> planner_class(nb::module_& module, const char* name) {
  return nb::class_<Planner, bq::BasicPlanner>(module, name)
      .def("estimate", &Planner::estimate, Unlocked());
}

void bind_planners(nb::module_& module) {
  using Planner = bq::BasicPlanner;
  nb::class_<Planner>(module, "BasicPlanner")
      .def("ask", &Planner::ask, Unlocked())
      .def(
          "expect", [](Planner& planner, const Matrix& x) { planner.expect(x); }, Unlocked())
      .def(
          "tell", [](Planner& planner, const Matrix& x, const Matrix& y) { planner.tell(x, y); },
          Unlocked())
      .def(
          "tell_failed", [](Planner& planner, const Matrix& x) { planner.tell_failed(x); },
          Unlocked())
      .def("x", &Planner::x)
      .def("y", &Planner::y);
  planner_class<bq::Planner>(module, "Planner")
      .def(
          "__init__",
          [](bq::Planner* self, const Measure& measure, std::optional<double> noise_variance,
             std::uint64_t seed) {
            new (self) bq::Planner(measure, {noise_variance, seed});
          },
          "measure"_a, "noise_variance"_a, "seed"_a, Unlocked())
      .def("surrogate", &bq::Planner::surrogate, Unlocked());
  planner_class<bq::EvidencePlanner>(module, "EvidencePlanner")
      .def(
          "__init__",
          [](bq::EvidencePlanner* self, const Measure& prior, std::uint64_t seed,
             Index planned_evaluations) {
            new (self) bq::EvidencePlanner(prior, {seed, planned_evaluations});
          },
          Unlocked())
      .def("is_refining", &bq::EvidencePlanner::is_refining);
  planner_class<bq::ProbabilityPlanner>(module, "ProbabilityPlanner")
      .def(
          "__init__",
          [](bq::ProbabilityPlanner* self, bq::ThresholdSide side, double threshold,
             const Measure& measure, std::uint64_t seed) {
            new (self) bq::ProbabilityPlanner(side, threshold, measure, {seed});
          },
          Unlocked())
      .def(
          "__init__",
          [](bq::ProbabilityPlanner* self, const Vector& lower, const Vector& upper,
             const Measure& measure, std::uint64_t seed) {
            new (self) bq::ProbabilityPlanner(lower, upper, measure, {seed});
          },
          Unlocked())
      .def("limits", &bq::ProbabilityPlanner::limits, Unlocked())
      .def("has_probed", &bq::ProbabilityPlanner::has_probed, Unlocked());
}

template <class Active, class Answer>
nb::class_<Active, Answer> bind_active_result(nb::module_& module, const char* name) {
  return nb::class_<Active, Answer>(module, name)
      .def_prop_ro(
          "x", [](const Active& result) { return result.x; }, nb::rv_policy::move)
      .def_prop_ro(
          "y", [](const Active& result) { return result.y; }, nb::rv_policy::move)
      .def_ro("stopped", &Active::stopped);
}

void bind_runs(nb::module_& module) {
  nb::enum_<bq::Stop>(module, "Stop")
      .value("max_evaluations", bq::Stop::max_evaluations)
      .value("absolute_tolerance", bq::Stop::absolute_tolerance)
      .value("relative_tolerance", bq::Stop::relative_tolerance)
      .value("cancelled", bq::Stop::cancelled)
      .value("measure_used_up", bq::Stop::measure_used_up);
  nb::enum_<bq::ThresholdSide>(module, "ThresholdSide")
      .value("below", bq::ThresholdSide::below)
      .value("above", bq::ThresholdSide::above);
  bind_active_result<bq::ActiveEstimate, bq::Estimate>(module, "ActiveEstimate");
  bind_active_result<bq::ActiveQuantity, bq::Quantity>(module, "ActiveQuantity")
      .def_prop_ro(
          "outputs", [](const bq::ActiveQuantity& result) { return result.outputs; },
          nb::rv_policy::move)
      .def_ro("limits", &bq::ActiveQuantity::limits);
  nb::class_<bq::Evidence, bq::ActiveEstimate>(module, "Evidence")
      .def("draws", &bq::Evidence::draws, Unlocked());
  nb::class_<bq::ActiveOptions>(module, "ActiveOptions")
      .def("__init__",
           [](bq::ActiveOptions* self, std::optional<Index> max_evaluations,
              double absolute_tolerance, double relative_tolerance, const Matrix& known_x,
              const Matrix& known_y, std::uint64_t seed, const Watcher& watcher) {
             new (self) bq::ActiveOptions{.max_evaluations = max_evaluations,
                                          .absolute_tolerance = absolute_tolerance,
                                          .relative_tolerance = relative_tolerance,
                                          .known = {known_x, known_y.col(0), known_y},
                                          .seed = seed,
                                          .progress = watcher.progress()};
           });

  module.def(
      "integrate",
      [](const Function& f, const Measure& measure, const bq::ActiveOptions& options) {
        return bq::integrate(f, measure, options);
      },
      Unlocked());
  module.def(
      "log_evidence",
      [](const Function& f, const Measure& prior, const bq::ActiveOptions& options) {
        return bq::log_evidence(f, prior, options);
      },
      Unlocked());
  module.def(
      "probability",
      [](bq::ThresholdSide side, double threshold, const Function& f, const Measure& measure,
         const bq::ActiveOptions& options) {
        return side == bq::ThresholdSide::below
                   ? bq::probability_below(f, threshold, measure, options)
                   : bq::probability_above(f, threshold, measure, options);
      },
      Unlocked());
  module.def(
      "probability_outside",
      [](const std::function<Vector(Vector)>& f, const Vector& lower, const Vector& upper,
         const Measure& measure, const bq::ActiveOptions& options) {
        return bq::probability_outside(f, lower, upper, measure, options);
      },
      Unlocked());
}

}  // namespace

void bind_active(nb::module_& module) {
  bind_runs(module);
  bind_planners(module);
  module.def("sobol_design", bq::sobol_design<Measure>, Unlocked());
  module.def("lattice_design", bq::lattice_design<Measure>, Unlocked());
  module.def(
      "greedy_design",
      [](const Kernel& kernel, const Measure& measure, Index count, const Matrix& taken,
         double noise_variance, std::uint64_t seed) {
        return bq::greedy_design(kernel, measure, count, taken, {noise_variance, seed});
      },
      Unlocked());
}

}  // namespace bindings
