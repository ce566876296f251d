#include "inputs/input_law.hpp"

#include <filesystem>

#include "region/compass.hpp"
#include "region/region_file.hpp"

namespace programs {
namespace {

std::vector<Index> weight_columns(const Table& samples, const LawOptions& options) {
  return options.weight_column.empty() ? std::vector<Index>()
                                       : std::vector{samples.column(options.weight_column)};
}

InputLaw sample_law(const LawOptions& options, const Inputs& inputs, const Table* data,
                    const FormatHints& format) {
  Table table(options.samples_file, format.secondary(inputs.names(), format.missing));
  const std::vector<Index> weighing = weight_columns(table, options);
  std::vector<Index> columns =
      matching_columns(table, data == nullptr || data->has_header(), inputs, weighing);
  const std::vector<Coding> codings = table.codings(columns);
  columns.insert(columns.end(), weighing.begin(), weighing.end());
  const Matrix all = table.read_all(columns, 16 * most_values_held);
  const Matrix values = all(complete_rows(all), Eigen::indexing::all);
  require(values.rows() > 0, table.file_name(), " has no rows");
  const Vector weights =
      weighing.empty() ? Vector::Ones(values.rows()) : Vector(values.rightCols(1));
  InputLaw law{
      .measure = bquad::Samples(values.leftCols(inputs.size()), weights, {.chain = options.chain}),
      .codings = codings,
      .factor = options.total ? weights.sum() : 1,
      .warnings = table.warnings()};
  if (values.rows() < all.rows()) {
    law.warnings.push_back(skipped_rows_warning(table, all.rows() - values.rows()));
  }
  return law;
}

/// The two inputs of "A,B", whose names may have commas of their own.
std::pair<Index, Index> correlated_pair(const std::string& names, const Inputs& inputs) {
  const std::size_t last = names.rfind(',');
  require(last != std::string::npos,
          "--correlation needs two inputs and a number, as in load,gap=0.6");
  const auto side = [&](std::size_t start, std::size_t size) {
    return std::string(trimmed(names.substr(start, size)));
  };
  std::size_t comma = names.find(',');
  while (comma < last &&
         !(inputs.has(side(0, comma)) && inputs.has(side(comma + 1, names.size())))) {
    comma = names.find(',', comma + 1);
  }
  return {inputs.axis("--correlation", side(0, comma)),
          inputs.axis("--correlation", side(comma + 1, names.size()))};
}

std::vector<bquad::Marginal> marginals_of(const std::map<Index, MeasureSpec>& specs) {
  std::vector<bquad::Marginal> marginals;
  for (const auto& [axis, spec] : specs) {
    marginals.push_back(spec.marginal);
  }
  return marginals;
}

/// Over the inputs that have a --measure.
bquad::Copula copula_of(const std::map<Index, MeasureSpec>& specs,
                        const std::vector<std::string>& correlations, const Inputs& inputs) {
  std::vector<Index> axes;
  for (const auto& [axis, spec] : specs) {
    axes.push_back(axis);
  }
  Matrix ranks = Matrix::Identity(inputs.size(), inputs.size());
  for (const std::string& given : correlations) {
    const auto [names, value] = parse_assignment(given);
    const auto [a, b] = correlated_pair(names, inputs);
    const double rho = parse_number(value).value_or(1);
    require(std::abs(rho) < 1, "--correlation ", in_quotes(given),
            " must end in a number strictly between -1 and 1");
    require(a != b && ranks(a, b) == 0, "--correlation ", in_quotes(given),
            " must name two inputs, and each pair only once");
    for (const Index axis : {a, b}) {
      require(specs.contains(axis) && specs.at(axis).coding.kind() != Coding::Kind::category,
              "--correlation names ", in_quotes(inputs.names()[axis]), ", but that is ",
              specs.contains(axis) ? "categorical, and has no ranks" : "an input of --region");
    }
    ranks(a, b) = ranks(b, a) = rho;
  }
  return {marginals_of(specs), ranks(axes, axes)};
}

void add_region(InputLaw& law, const LawOptions& options, const Inputs& inputs,
                const FormatHints& format) {
  std::vector<std::string> names;
  for (const Index axis : law.region_axes) {
    names.push_back(inputs.names()[axis]);
  }
  require(names.size() == 2,
          "--region serves the two inputs that no --measure covers, but there are ", names.size(),
          names.empty() ? "" : ": ", joined(names),
          ". Name the column in each --measure, and leave out others with --ignore");
  const RegionFile file = read_region(options.region_file, names, format);
  law.warnings.insert(law.warnings.end(), file.warnings.begin(), file.warnings.end());
  bquad::Region region = file.region;
  if (const bquad::RegionOptions shape = region_options(names, region.support());
      shape.on_sphere && !options.flat) {
    region = bquad::Region(region.rings(), shape);
  }
  law.factor *= options.total ? region.area() : 1;
  law.region = std::move(region);
  if (options.total && !options.flat && !law.on_sphere() &&
      (lower_case(names[0]).starts_with("lat") || lower_case(names[1]).starts_with("lat"))) {
    law.warnings.push_back({"degrees",
                            "The inputs seem to be in degrees, so the total is over square "
                            "degrees. For square metres, name them longitude and latitude."});
  }
}

InputLaw specified_law(const LawOptions& options, const Inputs& inputs, const FormatHints& format) {
  const std::map<Index, std::string> texts = inputs.assign("--measure", options.measures);
  InputLaw law{.codings = std::vector<Coding>(inputs.size())};
  std::vector<double> lengths{1};
  for (Index axis = 0; axis < inputs.size(); ++axis) {
    if (texts.contains(axis)) {
      const MeasureSpec& spec =
          law.specs.emplace(axis, parse_measure(texts.at(axis))).first->second;
      law.codings[axis] = spec.coding;
      lengths.push_back(spec.mass);
    } else {
      require(!options.region_file.empty(), "the column ", in_quotes(inputs.names()[axis]),
              " has no --measure; give it one, or leave it out with --ignore");
      law.region_axes.push_back(axis);
    }
  }
  law.factor = law.volume = bquad::Lebesgue(0, lengths).mass();
  if (!options.region_file.empty()) {
    add_region(law, options, inputs, format);
  }
  if (!law.region && options.correlations.empty()) {
    law.measure = bquad::Independent(marginals_of(law.specs));
  } else if (!law.region) {
    law.measure = copula_of(law.specs, options.correlations, inputs);
  } else if (law.specs.empty() && options.correlations.empty()) {
    law.measure = *law.region;
  } else {
    law.measure = bquad::Joint(*law.region, copula_of(law.specs, options.correlations, inputs),
                               law.region_axes);
  }
  return law;
}

bool overlap(const bquad::Box& a, const bquad::Box& b) {
  return (a.lower.cwiseMax(b.lower).array() <= a.upper.cwiseMin(b.upper).array()).all();
}

bool has_independent_inputs(const InputLaw& law) {
  const auto* copula = std::get_if<bquad::Copula>(&law.measure);
  return law.codings.size() == 1 || std::holds_alternative<bquad::Independent>(law.measure) ||
         (copula != nullptr && copula->factors());
}

}  // namespace

void check_rows(const Matrix& rows, const Inputs& inputs, const LawOptions& options,
                InputLaw& law) {
  const Matrix x = rows.leftCols(inputs.size())(complete_rows(rows.leftCols(inputs.size())),
                                                Eigen::indexing::all);
  if (!law.region) {  // which has taken exactly the columns that it needs
    inputs.refuse_row_counters(x, options.measures);
  }
  if (x.rows() == 0) {
    return;
  }
  for (const auto& [axis, spec] : law.specs) {
    constexpr double tail = 1e-3;
    const double middle = x.col(axis).mean();
    const auto is_typical = [&](const bquad::Marginal& marginal) {
      return marginal.cdf(middle) > tail && marginal.cdf(middle) < 1 - tail;
    };
    if (spec.as_moments && !is_typical(spec.marginal) && is_typical(*spec.as_moments)) {
      law.warnings.push_back(
          {"moments", text("The values of ", in_quotes(inputs.names()[axis]),
                           " do not suit its measure, but would if its two numbers were the mean "
                           "and the sd. If they are, write mean= and sd= before them.")});
    }
  }
  if (law.region) {
    const Matrix places = x(Eigen::indexing::all, law.region_axes);
    const bquad::Box box{places.colwise().minCoeff().transpose(),
                         places.colwise().maxCoeff().transpose()};
    require(overlap(box, law.region->support()) ||
                !overlap({box.lower.reverse(), box.upper.reverse()}, law.region->support()),
            "the rows lie away from the region, but would not if ",
            in_quotes(inputs.names()[law.region_axes[0]]), " and ",
            in_quotes(inputs.names()[law.region_axes[1]]), " changed places; ",
            compass_of({inputs.names()[law.region_axes[0]], inputs.names()[law.region_axes[1]]})
                ? "check the order of the region's coordinates: GeoJSON has the longitude first"
                : "list them in the region's order with --inputs");
  }
}

InputLaw read_law(const LawOptions& options, const Inputs& inputs, Table* data,
                  const FormatHints& format) {
  InputLaw law = options.samples_file.empty() ? specified_law(options, inputs, format)
                                              : sample_law(options, inputs, data, format);
  law.is_independent = has_independent_inputs(law);
  law.names = inputs.names();
  law.correlations = options.correlations;
  law.samples_file = options.samples_file;
  if (data != nullptr) {
    adopt_codings(*data, inputs.columns(), law.codings);
  }
  return law;
}

std::vector<std::string> named_inputs(const LawOptions& options, const FormatHints& format) {
  if (!options.samples_file.empty()) {
    require(std::filesystem::is_regular_file(options.samples_file),
            "with no table of runs, --samples must be a file, or --inputs must name its columns");
    const Table samples(options.samples_file, format.secondary({}, format.missing));
    return Inputs(samples, {}, weight_columns(samples, options)).names();
  }
  std::vector<std::string> names;
  if (!options.region_file.empty()) {
    names = read_region(options.region_file, {}, format).names;
  }
  for (const std::string& given : options.measures) {
    names.push_back(parse_assignment(given).column);
    require(
        !names.back().empty(),
        "with no file, name the input in each --measure, as in x='uniform(0,1)', or give --dim");
  }
  return names;
}

FormatHints with_names(const ColumnOptions& columns, const std::vector<std::string>& assignments) {
  FormatHints hints = columns.format;
  for (const std::vector<std::string>* list :
       {&columns.inputs, &columns.targets, &columns.ignored}) {
    hints.names.insert(hints.names.end(), list->begin(), list->end());
  }
  for (const std::string& given : assignments) {
    hints.names.push_back(parse_assignment(given).column);
  }
  return hints;
}

}  // namespace programs
