#include "bindings.hpp"

namespace bindings {

void bind_results(nb::module_& module) {
  nb::class_<bq::Warning>(module, "Doubt")
      .def_ro("code", &bq::Warning::code)
      .def_ro("message", &bq::Warning::message)
      .def_ro("rows", &bq::Warning::rows)
      .def_prop_ro("remedies", [](const bq::Warning& warning) {
        std::vector<std::string> remedies;
        for (const bq::Remedy remedy : warning.advice.remedies) {
          remedies.push_back(bq::wording(remedy));
        }
        return remedies;
      });

  nb::class_<bq::Prediction>(module, "Prediction")
      .def_ro("mean", &bq::Prediction::mean)
      .def_ro("sd", &bq::Prediction::sd)
      .def_ro("lower", &bq::Prediction::lower)
      .def_ro("upper", &bq::Prediction::upper)
      .def_ro("warnings", &bq::Prediction::warnings, nb::rv_policy::copy);

  nb::class_<bq::FitSummary>(module, "FitSummary")
      .def_ro("lengthscales", &bq::FitSummary::lengthscales)
      .def_ro("signal_variance", &bq::FitSummary::signal_variance)
      .def_ro("noise_variance", &bq::FitSummary::noise_variance)
      .def_ro("leave_one_out_rmse", &bq::FitSummary::leave_one_out_rmse)
      .def_ro("leave_one_out_coverage", &bq::FitSummary::leave_one_out_coverage);

  nb::class_<bq::Estimate>(module, "Estimate")
      .def_ro("mean", &bq::Estimate::mean)
      .def_ro("sd", &bq::Estimate::sd)
      .def_ro("numerical_error", &bq::Estimate::numerical_error)
      .def_ro("model_sd", &bq::Estimate::model_sd)
      .def_ro("degrees_of_freedom", &bq::Estimate::degrees_of_freedom)
      .def_ro("n", &bq::Estimate::n)
      .def_ro("kernel", &bq::Estimate::kernel)
      .def_ro("method", &bq::Estimate::method)
      .def_ro("fit", &bq::Estimate::fit)
      .def_prop_ro("bounds", [](const bq::Estimate& estimate) { return ends(estimate.bounds); })
      .def_ro("warnings", &bq::Estimate::warnings, nb::rv_policy::copy);
  module.def("interval", [](double mean, double sd, double degrees_of_freedom, double probability) {
    const bq::Estimate estimate{.mean = mean, .sd = sd, .degrees_of_freedom = degrees_of_freedom};
    return ends(estimate.interval(probability));
  });

  nb::class_<bq::Quantity>(module, "Quantity")
      .def_ro("value", &bq::Quantity::value)
      .def_ro("warnings", &bq::Quantity::warnings, nb::rv_policy::copy)
      .def("interval", [](const bq::Quantity& quantity, double probability) {
        return ends(quantity.interval(probability));
      });
}

}  // namespace bindings
