#include "specs.hpp"

#include <bquad/kernels/axiswise.hpp>
#include <bquad/kernels/brownian.hpp>
#include <bquad/kernels/spectral_mixture.hpp>
#include <bquad/measures/box.hpp>
#include <bquad/measures/distributions.hpp>

namespace programs {
namespace {

namespace marginal = bquad::marginal;
using bquad::detail::AnyKernel;
using Arguments = const std::vector<double>&;

struct Family {
  std::string name;
  std::string arguments;
  std::vector<std::size_t> counts;
  bquad::Marginal (*make)(Arguments);
};

const std::vector<Family>& families() {
  static const std::vector<Family> all{
      {"uniform", "a,b", {2}, [](Arguments a) { return marginal::uniform(a[0], a[1]); }},
      {"lebesgue", "a,b", {2}, [](Arguments a) { return marginal::uniform(a[0], a[1]); }},
      {"normal", "mean,sd", {2}, [](Arguments a) { return marginal::normal(a[0], a[1]); }},
      {"lognormal", "mu,sigma", {2}, [](Arguments a) { return marginal::lognormal(a[0], a[1]); }},
      {"beta",
       "a,b[,lower,upper]",
       {2, 4},
       [](Arguments a) {
         return a.size() == 2 ? marginal::beta(a[0], a[1]) : marginal::beta(a[0], a[1], a[2], a[3]);
       }},
      {"gamma", "shape,scale", {2}, [](Arguments a) { return marginal::gamma(a[0], a[1]); }},
      {"exponential", "rate", {1}, [](Arguments a) { return marginal::exponential(a[0]); }},
      {"weibull", "shape,scale", {2}, [](Arguments a) { return marginal::weibull(a[0], a[1]); }},
      {"triangular",
       "lower,mode,upper",
       {3},
       [](Arguments a) { return marginal::triangular(a[0], a[1], a[2]); }},
      {"truncated_normal",
       "mean,sd,lower,upper",
       {4},
       [](Arguments a) { return marginal::truncated_normal(a[0], a[1], a[2], a[3]); }},
      {"student_t",
       "dof[,location,scale]",
       {1, 3},
       [](Arguments a) {
         return a.size() == 1 ? marginal::student_t(a[0]) : marginal::student_t(a[0], a[1], a[2]);
       }},
  };
  return all;
}

std::string without_punctuation(std::string name) {
  std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return lower_case(name);
}

MeasureSpec parse_family(std::string_view text) {
  using bquad::detail::require;
  const std::size_t open = text.find('(');
  require(open != std::string_view::npos && text.ends_with(')'), "it must look like uniform(0,1)");
  const std::string name = without_punctuation(std::string(text.substr(0, open)));
  const auto family = std::find_if(families().begin(), families().end(), [&](const Family& each) {
    return without_punctuation(each.name) == name;
  });
  require(family != families().end(), "there is no such measure; choose from ", measure_usage());
  std::vector<double> arguments;
  Splitter splitter;
  for (const std::string_view field : splitter(text.substr(open + 1, text.size() - open - 2))) {
    const std::optional<double> value = parse_number(field);
    require(value.has_value(), quoted(field), " is not a number");
    arguments.push_back(value.value_or(0));
  }
  require(std::count(family->counts.begin(), family->counts.end(), arguments.size()) == 1,
          "it has ", arguments.size(), " arguments, but must be ", family->name, "(",
          family->arguments, ")");
  return {family->make(arguments), name == "lebesgue" ? arguments[1] - arguments[0] : 1};
}

using KernelMaker = AnyKernel (*)(const Vector& lengthscales, double period);

template <class K>
std::pair<std::string, KernelMaker> by_lengthscales() {
  return {K::name(), [](const Vector& lengthscales, double /*period*/) {
            return AnyKernel(K(lengthscales), lengthscales.size());
          }};
}

const std::vector<std::pair<std::string, KernelMaker>>& kernel_makers() {
  using namespace bquad;
  static const std::vector<std::pair<std::string, KernelMaker>> all{
      by_lengthscales<Rbf>(),
      by_lengthscales<Matern12>(),
      by_lengthscales<Matern32>(),
      by_lengthscales<Matern52>(),
      by_lengthscales<RationalQuadratic>(),
      by_lengthscales<ProductMatern12>(),
      by_lengthscales<ProductMatern32>(),
      by_lengthscales<ProductMatern52>(),
      by_lengthscales<AnovaRbf>(),
      by_lengthscales<AnovaMatern12>(),
      by_lengthscales<AnovaMatern32>(),
      by_lengthscales<AnovaMatern52>(),
      by_lengthscales<Taper>(),
      {Periodic::name(),
       [](const Vector& lengthscales, double period) {
         return AnyKernel(Periodic(lengthscales, {.period = period}), lengthscales.size());
       }},
      {SpectralMixture::name(),
       [](const Vector& lengthscales, double period) {
         const Vector ones = Vector::Ones(lengthscales.size());
         return AnyKernel(
             SpectralMixture{{0.5, lengthscales, bquad::detail::two_pi / period * ones},
                             {0.5, lengthscales, 0 * ones}},
             ones.size());
       }},
      {Brownian::name(),
       [](const Vector& lengthscales, double /*period*/) {
         return AnyKernel(Brownian(), lengthscales.size());
       }},
  };
  return all;
}

}  // namespace

Assignment parse_assignment(const std::string& text) {
  const std::size_t sign = text.rfind('=');
  if (sign == std::string::npos) {
    return {"", std::string(trimmed(text))};
  }
  return {std::string(trimmed(std::string_view(text).substr(0, sign))),
          std::string(trimmed(std::string_view(text).substr(sign + 1)))};
}

MeasureSpec parse_measure(const std::string& text) {
  try {
    return parse_family(trimmed(text));
  } catch (const std::logic_error& error) {
    bquad::detail::fail("--measure ", quoted(text), ": ", error.what());
  }
}

std::string measure_usage() {
  std::vector<std::string> forms;
  for (const Family& family : families()) {
    forms.push_back(family.name + "(" + family.arguments + ")");
  }
  return joined(forms);
}

bquad::detail::AnyMeasure product_measure(const std::vector<MeasureSpec>& axes) {
  std::vector<bquad::Marginal> marginals;
  Vector masses(std::ssize(axes));
  for (const MeasureSpec& axis : axes) {
    masses[std::ssize(marginals)] = axis.mass;
    marginals.push_back(axis.marginal);
  }
  bquad::detail::AnyMeasure measure = bquad::detail::erase_measure(bquad::Independent(marginals));
  measure.mass = bquad::detail::volume(masses);
  return measure;
}

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const auto& [name, make] : kernel_makers()) {
    names.push_back(name);
  }
  return names;
}

AnyKernel make_kernel(const std::string& name, const Vector& lengthscales, double period) {
  for (const auto& [known, make] : kernel_makers()) {
    if (known == name) {
      return make(lengthscales, bquad::detail::require_positive("--period", period));
    }
  }
  bquad::detail::fail("there is no kernel ", quoted(name), "; choose from ",
                      joined(kernel_names()));
}

}  // namespace programs
