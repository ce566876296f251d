#include "specs.hpp"

#include <bquad/measures/box.hpp>
#include <bquad/measures/distributions.hpp>

namespace programs {
namespace {

namespace marginal = bquad::marginal;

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
    require(value.has_value(), in_quotes(field), " is not a number");
    arguments.push_back(value.value_or(0));
  }
  require(std::count(family->counts.begin(), family->counts.end(), arguments.size()) == 1,
          "it has ", arguments.size(), " arguments, but must be ", family->name, "(",
          family->arguments, ")");
  return {family->make(arguments), name == "lebesgue" ? arguments[1] - arguments[0] : 1};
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
    fail("--measure ", in_quotes(text), ": ", error.what());
  }
}

std::string measure_usage() {
  std::vector<std::string> forms;
  for (const Family& family : families()) {
    forms.push_back(family.name + "(" + family.arguments + ")");
  }
  return joined(forms);
}

ProductMeasure product_measure(const std::vector<MeasureSpec>& axes) {
  std::vector<bquad::Marginal> marginals;
  std::vector<double> masses;
  for (const MeasureSpec& axis : axes) {
    marginals.push_back(axis.marginal);
    masses.push_back(axis.mass);
  }
  return {marginals, bquad::Lebesgue(0, masses).mass()};
}

bquad::NamedKernel make_kernel(const std::string& name, const Vector& lengthscales, double period) {
  return bquad::NamedKernel(name, lengthscales, {.period = require_positive("--period", period)});
}

double require_positive(const std::string& option, double value) {
  require(value > 0 && std::isfinite(value), option, " is ", value, ", but must be positive");
  return value;
}

}  // namespace programs
