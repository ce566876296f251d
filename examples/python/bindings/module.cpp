#include "watcher.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace bindings {
namespace {

/// The Python side keeps the evaluations itself, so all that it needs is the cause.
void raise_cause(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const bq::EvaluationError& error) {
    try {
      std::rethrow_if_nested(error);
    } catch (nb::python_error& cause) {
      cause.restore();
    } catch (const std::exception& cause) {
      PyErr_SetString(PyExc_RuntimeError, cause.what());
    }
  }
}

void bind_errors(nb::module_& module) {
  nb::exception<bq::Unsupported>(module, "Unsupported", PyExc_ValueError).doc() =
      "The method cannot serve this kernel and measure, or the measure this question.";
  nb::exception<bq::OverBudget>(module, "OverBudget", PyExc_ValueError).doc() =
      "The memory budget is too small, or the tolerance is out of reach within it.";
  nb::exception<bq::Cancelled>(module, "Cancelled", PyExc_RuntimeError).doc() =
      "A progress callback returned False.";
  nb::exception<bq::MeasureUsedUp>(module, "MeasureUsedUp", PyExc_RuntimeError).doc() =
      "A planner's measure has finitely many points, and all of them are taken.";
  nb::register_exception_translator(raise_cause);
}

/// A forked child has none of OpenMP's threads, and would wait for them for ever.
void end_idle_threads() {
#ifdef _OPENMP
  omp_pause_resource_all(omp_pause_hard);
#endif
}

}  // namespace
}  // namespace bindings

NB_MODULE(_core, module) {
  using namespace bindings;
  // A measure or a kernel that holds a user's function is in a cycle that Python cannot see.
  nb::set_leak_warnings(false);
  Py_AtExit(wait_for_busy_calls);
  module.attr("version") = bq::version;
  module.attr("default_memory_budget") = bq::default_memory_budget;
  module.attr("most_levels") = bq::most_levels;
  module.def("end_idle_threads", end_idle_threads);
  nb::class_<Watcher>(module, "Watcher")
      .def(nb::init<bq::Progress, double>(), "callback"_a, "period"_a)
      .def("rethrow", &Watcher::rethrow);

  bind_errors(module);
  bind_measures(module);
  bind_kernels(module);
  bind_results(module);
  bind_estimator(module);
  bind_sampling(module);
  bind_fit(module);
  bind_saving(module);
  bind_active(module);
  bind_reports(module);
}
