#include "inputs/specs.hpp"

#include <bquad/measures/discrete.hpp>
#include <bquad/measures/moments.hpp>
#include <map>

#include "table/values/dates.hpp"
#include "text/advice.hpp"

namespace programs {
namespace {

namespace marginal = bquad::marginal;

using Arguments = const std::vector<double>&;

struct Family {
  std::string name;
  std::string arguments;
  std::vector<std::size_t> counts;
  bquad::Marginal (*make)(Arguments);
  /// Null unless a mean and an sd determine the law.
  bquad::Marginal (*from_moments)(const bquad::Moments&) = nullptr;
};

const std::vector<Family>& families() {
  static const std::vector<Family> all{
      {"uniform",
       "a,b",
       {2},
       [](Arguments a) { return marginal::uniform(a[0], a[1]); },
       marginal::uniform},
      {"lebesgue", "a,b", {2}, [](Arguments a) { return marginal::uniform(a[0], a[1]); }},
      {"normal",
       "mean,sd",
       {2},
       [](Arguments a) { return marginal::normal(a[0], a[1]); },
       marginal::normal},
      {"lognormal",
       "mu,sigma",
       {2},
       [](Arguments a) { return marginal::lognormal(a[0], a[1]); },
       marginal::lognormal},
      {"beta",
       "a,b[,lower,upper]",
       {2, 4},
       [](Arguments a) {
         return a.size() == 2 ? marginal::beta(a[0], a[1]) : marginal::beta(a[0], a[1], a[2], a[3]);
       },
       [](const bquad::Moments& moments) { return marginal::beta(moments); }},
      {"gamma",
       "shape,scale",
       {2},
       [](Arguments a) { return marginal::gamma(a[0], a[1]); },
       marginal::gamma},
      {"exponential",
       "rate",
       {1},
       [](Arguments a) { return marginal::exponential(a[0]); },
       [](const bquad::Moments& moments) {
         require(moments.mean == moments.sd, "an exponential law's sd is its mean");
         return marginal::exponential(1 / require_positive("mean", moments.mean));
       }},
      {"weibull",
       "shape,scale",
       {2},
       [](Arguments a) { return marginal::weibull(a[0], a[1]); },
       marginal::weibull},
      {"gumbel",
       "location,scale",
       {2},
       [](Arguments a) { return marginal::gumbel(a[0], a[1]); },
       marginal::gumbel},
      {"loguniform",
       "a,b",
       {2},
       [](Arguments a) { return marginal::loguniform(a[0], a[1]); },
       marginal::loguniform},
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

/// A number, or a date or a time, which the coding then notes.
double parse_value(std::string_view field, Coding& coding) {
  if (const std::optional<double> number = parse_number(field)) {
    return *number;
  }
  const std::optional<WrittenDate> date = WrittenDate::parse(field);
  if (!date) {
    fail(in_quotes(field), " is not a number");
  }
  coding = Coding(date->has_day() || coding.kind() == Coding::Kind::date ? Coding::Kind::date
                                                                         : Coding::Kind::time);
  return date->days();
}

/// Each field is VALUE:WEIGHT, or else none has a weight.
MeasureSpec parse_levels(const std::vector<std::string_view>& fields, bool categorical) {
  require(std::ssize(fields) <= bquad::most_levels, "it has more than the limit of ",
          bquad::most_levels, categorical ? " categories" : " values");
  Coding coding;
  std::vector<std::string> names;
  std::vector<double> levels;
  std::vector<double> weights;
  for (const std::string_view field : fields) {
    const std::size_t colon =
        WrittenDate::parse(field) && !categorical ? std::string_view::npos : field.rfind(':');
    names.emplace_back(trimmed(field.substr(0, colon)));
    levels.push_back(categorical ? static_cast<double>(levels.size())
                                 : parse_value(names.back(), coding));
    if (colon != std::string_view::npos) {
      const std::optional<double> weight = parse_number(trimmed(field.substr(colon + 1)));
      require(weight.has_value(), in_quotes(field), " must end in a weight");
      weights.push_back(weight.value_or(0));
    }
  }
  require(weights.empty() || weights.size() == levels.size(),
          "give a weight for every level, as in a:0.7,b:0.3, or for none");
  weights.resize(levels.size(), 1);
  return {categorical ? marginal::categorical(weights) : marginal::discrete(levels, weights), 1,
          categorical ? Coding(names) : coding, levels};
}

/// mean= and sd=, and for a beta law its bounds too.
MeasureSpec parse_moments(const Family& family, const std::vector<std::string_view>& fields) {
  require(family.from_moments != nullptr, "a mean and an sd do not determine this law; write ",
          family.name, "(", family.arguments, ")");
  Coding coding;
  std::map<std::string, double> values;
  for (const std::string_view field : fields) {
    const auto [key, value] = parse_assignment(std::string(field));
    const std::string name =
        !key.empty() ? lower_case(key) : (values.contains("lower") ? "upper" : "lower");
    require(values.emplace(name, parse_value(value, coding)).second, name, " is given twice");
  }
  if (family.name == "exponential" && values.contains("mean")) {
    values.emplace("sd", values["mean"]);
  }
  const bool bounded =
      family.name == "beta" && values.contains("lower") && values.contains("upper");
  require(values.contains("mean") && values.contains("sd") && values.size() == (bounded ? 4 : 2),
          "it must be ", family.name, "(mean=M,sd=S",
          family.name == "beta" ? "[,lower=A,upper=B]" : "", ")");
  const bquad::Moments moments{values["mean"], values["sd"]};
  return {bounded ? marginal::beta(moments, values["lower"], values["upper"])
                  : family.from_moments(moments),
          1, coding};
}

MeasureSpec parse_parameters(const Family& family, const std::vector<std::string_view>& fields) {
  Coding coding;
  std::vector<double> arguments;
  for (const std::string_view field : fields) {
    arguments.push_back(parse_value(field, coding));
  }
  require(std::count(family.counts.begin(), family.counts.end(), arguments.size()) == 1, "it has ",
          arguments.size(), " arguments, but must be ", family.name, "(", family.arguments, ")");
  MeasureSpec spec{family.make(arguments),
                   family.name == "lebesgue" ? arguments[1] - arguments[0] : 1, coding};
  if ((family.name == "lognormal" || family.name == "gamma" || family.name == "weibull") &&
      arguments[1] < arguments[0] && arguments[1] > 1e-3 * arguments[0]) {
    spec.as_moments = family.from_moments({arguments[0], arguments[1]});
  }
  return spec;
}

MeasureSpec parse_family(std::string_view text) {
  const std::size_t open = text.find('(');
  require(open != std::string_view::npos && text.ends_with(')'), "it must look like uniform(0,1)");
  const std::string name = without_punctuation(std::string(text.substr(0, open)));
  Splitter splitter;
  const std::vector<std::string_view>& fields =
      splitter(text.substr(open + 1, text.size() - open - 2));
  if (name == "discrete" || name == "categorical") {
    return parse_levels(fields, name == "categorical");
  }
  const auto family = std::find_if(families().begin(), families().end(), [&](const Family& each) {
    return without_punctuation(each.name) == name;
  });
  require(family != families().end(), "there is no such measure; choose from ", measure_usage());
  return text.find('=') != std::string_view::npos ? parse_moments(*family, fields)
                                                  : parse_parameters(*family, fields);
}

}  // namespace

Assignment parse_assignment(const std::string& text) {
  // A sign inside the parentheses that end the text belongs to the value.
  std::size_t end = text.find_last_not_of(" \t") + 1;
  for (int depth = 0;
       end > 0 && (depth > 0 || (text[end - 1] == ')' && end > text.find_last_not_of(" \t")));
       --end) {
    depth += (text[end - 1] == ')' ? 1 : 0) - (text[end - 1] == '(' ? 1 : 0);
  }
  const std::size_t sign = text.rfind('=', end > 0 ? end - 1 : std::string::npos);
  if (sign == std::string::npos) {
    return {"", std::string(trimmed(text))};
  }
  return {std::string(trimmed(std::string_view(text).substr(0, sign))),
          std::string(trimmed(std::string_view(text).substr(sign + 1)))};
}

bquad::Interval parse_range(const std::string& option, const std::string& given) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  const std::size_t colon = given.find(':');
  const auto end = [](const std::string& part, double if_empty) {
    return trimmed(part).empty() ? std::optional(if_empty) : parse_number(trimmed(part));
  };
  const std::optional<double> lower = end(given.substr(0, colon), -endless);
  const std::optional<double> upper =
      colon == std::string::npos ? std::nullopt : end(given.substr(colon + 1), endless);
  require(lower && upper && *lower < *upper, option, " is ", in_quotes(given),
          ", but must be LOW:HIGH with LOW less than HIGH, such as 0:1, or 0: for no upper end");
  return {*lower, *upper};
}

MeasureSpec parse_measure(const std::string& text) {
  try {
    MeasureSpec spec = parse_family(trimmed(text));
    spec.written = text;
    return spec;
  } catch (const std::logic_error& error) {
    fail("--measure ", in_quotes(text), ": ", in_flags(error));
  }
}

std::string measure_usage() {
  std::vector<std::string> forms;
  for (const Family& family : families()) {
    forms.push_back(family.name + "(" + family.arguments + ")");
  }
  return joined(forms) + ", discrete(value:weight,...), categorical(name:weight,...)";
}

bquad::NamedKernel make_kernel(const std::string& name, const Vector& lengthscales, double period) {
  return bquad::NamedKernel(name, lengthscales, {.period = require_positive("--period", period)});
}

double require_positive(const std::string& option, double value) {
  require(value > 0 && std::isfinite(value), option, " is ", value, ", but must be positive");
  return value;
}

}  // namespace programs
