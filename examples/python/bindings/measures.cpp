#include "bindings.hpp"
#include "region/compass.hpp"

namespace bindings {
namespace {

namespace marginal = bq::marginal;

using Law = std::function<double(double)>;

/// SciPy gives every family a location, which some of ours lack.
bq::Marginal shifted(const bq::Marginal& law, double location) {
  return marginal::custom(
      {.density = [=](double x) { return law.density(x - location); },
       .cdf = [=](double x) { return law.cdf(x - location); },
       .quantile = [=](double probability) { return location + law.quantile(probability); }});
}

/// Unless told, it is on the sphere if the programs would put it there.
bq::Region named_region(const std::vector<Matrix>& rings, const std::vector<std::string>& names,
                        std::optional<bool> on_sphere) {
  const bq::Region flat(rings);
  bq::RegionOptions options = programs::region_options(names, flat.support());
  options.on_sphere = on_sphere.value_or(options.on_sphere);
  return options.on_sphere ? bq::Region(rings, options) : flat;
}

/// A family that takes either its two parameters, or its moments.
void bind_family(nb::module_& module, const std::string& name,
                 bq::Marginal (*by_parameters)(double, double),
                 bq::Marginal (*by_moments)(const bq::Moments&)) {
  module.def(name.c_str(), by_parameters);
  module.def((name + "_with_moments").c_str(), by_moments);
}

void bind_marginals(nb::module_& module) {
  nb::class_<bq::Marginal>(module, "Marginal")
      .def("density", &bq::Marginal::density)
      .def("cdf", &bq::Marginal::cdf)
      .def("quantile", &bq::Marginal::quantile);
  nb::class_<bq::Moments>(module, "Moments").def(nb::init<double, double>());

  bind_family(module, "uniform", marginal::uniform, marginal::uniform);
  bind_family(module, "normal", marginal::normal, marginal::normal);
  bind_family(module, "gumbel", marginal::gumbel, marginal::gumbel);
  bind_family(module, "lognormal", marginal::lognormal<>, marginal::lognormal);
  bind_family(module, "loguniform", marginal::loguniform, marginal::loguniform);
  bind_family(module, "gamma", marginal::gamma<>, marginal::gamma);
  bind_family(module, "weibull", marginal::weibull<>, marginal::weibull);
  module.def("beta", nb::overload_cast<double, double, double, double>(marginal::beta<>));
  module.def("beta_with_moments", [](const bq::Moments& moments, double lower, double upper) {
    return marginal::beta(moments, lower, upper);
  });
  module.def("exponential", marginal::exponential<>);
  module.def("triangular", marginal::triangular<>);
  module.def("student_t", marginal::student_t<>);
  module.def("truncated_normal", marginal::truncated_normal);
  module.def("discrete", [](const Vector& values, const Vector& weights) {
    return marginal::discrete(values, weights);
  });
  module.def("categorical", [](const Vector& weights) { return marginal::categorical(weights); });
  module.def("custom", [](const Law& density, const Law& cdf, const Law& quantile) {
    return marginal::custom({density, cdf, quantile});
  });
  module.def("shifted", shifted, Unlocked());
}

}  // namespace

void bind_measures(nb::module_& module) {
  bind_marginals(module);

  // The types that a mixture or a report needs as they are.
  nb::class_<bq::Independent>(module, "Independent").def(nb::init<std::vector<bq::Marginal>>());
  module.def("box", [](const Vector& lower, const Vector& upper) -> bq::Independent {
    return bq::Uniform(lower, upper);
  });
  nb::class_<bq::Gaussian>(module, "Gaussian").def(nb::init<const Vector&, const Matrix&>());
  nb::class_<bq::Region>(module, "Region")
      .def("area", &bq::Region::area)
      .def("on_sphere", [](const bq::Region& region) { return region.options().on_sphere; });
  module.def("region", named_region, "rings"_a, "names"_a, "on_sphere"_a, Unlocked());
  module.def("names_degrees", [](const std::vector<std::string>& names) {
    return programs::compass_of(names).value_or(programs::Compass()).in_degrees;
  });

  nb::class_<Measure>(module, "Measure")
      .def(nb::init<const bq::Independent&>())
      .def(nb::init<const bq::Gaussian&>())
      .def(nb::init<const bq::Region&>())
      .def("dimension", &Measure::dimension)
      .def("known_marginal", &Measure::known_marginal)
      .def("levels", &Measure::levels)
      .def("categorical_axes", &Measure::categorical_axes)
      .def("mass", &Measure::mass);
  module.def("lebesgue", [](const Vector& lower, const Vector& upper) {
    return Measure(bq::Lebesgue(lower, upper));
  });
  module.def("copula", [](const std::vector<bq::Marginal>& marginals, const Matrix& ranks) {
    return Measure(bq::Copula(marginals, ranks));
  });
  module.def("joint",
             [](const Measure& first, const Measure& second, const std::vector<Index>& first_axes) {
               return Measure(bq::Joint(first, second, first_axes));
             });
  module.def("samples", [](const Matrix& points, const Vector& weights, bool chain) {
    return Measure(bq::Samples(points, weights, {.chain = chain}));
  });
  module.def("density", [](const Function& density, const Vector& lower, const Vector& upper) {
    return Measure(bq::Density(density, lower, upper));
  });
  module.def("mixture", [](const std::vector<bq::Independent>& components, const Vector& weights) {
    return Measure(bq::Mixture(components, weights));
  });
  module.def("gaussian_mixture",
             [](const std::vector<bq::Gaussian>& components, const Vector& weights) {
               return Measure(bq::Mixture(components, weights));
             });
}

}  // namespace bindings
