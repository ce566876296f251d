#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/discrete.hpp>
#include <bquad/measures/distributions.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/measures/joint.hpp>
#include <bquad/measures/mixture.hpp>
#include <bquad/measures/region.hpp>
#include <bquad/measures/run_time.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/measures/truncated_normal.hpp>
#include <bquad/storage/measures.hpp>
#include <cmath>
#include <numbers>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bquad::detail {

inline Record marginal_record(const Marginal& marginal) {
  const LocalLaw& law = local_law(marginal);
  if (law.has_atoms()) {
    return {{"kind", law.family == LocalLaw::Family::categorical ? "categorical" : "discrete"},
            {"values", Numbers(law.atoms.nodes).values()},
            {"weights", Numbers(law.atoms.weights).values()}};
  }
  return law.maker != nullptr
             ? Record{{"kind", law.maker}, {"arguments", Numbers(law.arguments).values()}}
             : Record{{"kind", "own"}};
}

struct MarginalMaker {
  std::string_view name;
  Index arguments;
  Marginal (*make)(const Vector& a);
};

inline constexpr std::array<MarginalMaker, 12> marginal_makers{{
    {"uniform", 2, [](const Vector& a) { return marginal::uniform(a[0], a[1]); }},
    {"normal", 2, [](const Vector& a) { return marginal::normal(a[0], a[1]); }},
    {"truncated_normal", 4,
     [](const Vector& a) { return marginal::truncated_normal(a[0], a[1], a[2], a[3]); }},
    {"lognormal", 2, [](const Vector& a) { return marginal::lognormal(a[0], a[1]); }},
    {"loguniform", 2, [](const Vector& a) { return marginal::loguniform(a[0], a[1]); }},
    {"beta", 4, [](const Vector& a) { return marginal::beta(a[0], a[1], a[2], a[3]); }},
    {"gamma", 2, [](const Vector& a) { return marginal::gamma(a[0], a[1]); }},
    {"exponential", 1, [](const Vector& a) { return marginal::exponential(a[0]); }},
    {"weibull", 2, [](const Vector& a) { return marginal::weibull(a[0], a[1]); }},
    {"triangular", 3, [](const Vector& a) { return marginal::triangular(a[0], a[1], a[2]); }},
    {"student_t", 3, [](const Vector& a) { return marginal::student_t(a[0], a[1], a[2]); }},
    {"gumbel", 2, [](const Vector& a) { return marginal::gumbel(a[0], a[1]); }},
}};

inline std::vector<Marginal> load_marginals(const Record& record) {
  std::vector<Marginal> marginals;
  for (const Record& item : record.items()) {
    const std::string& kind = item["kind"].words();
    const auto* maker = std::find_if(marginal_makers.begin(), marginal_makers.end(),
                                     [&](const MarginalMaker& each) { return each.name == kind; });
    if (maker != marginal_makers.end()) {
      marginals.push_back(maker->make(item["arguments"].values(maker->arguments)));
    } else if (kind == "categorical") {
      marginals.push_back(marginal::categorical(item["weights"].numbers()));
    } else {
      require(kind == "discrete", "the law of input ", marginals.size() + 1,
              " is of no known kind");
      marginals.push_back(marginal::discrete(item["values"].numbers(), item["weights"].numbers()));
    }
  }
  return marginals;
}

inline Record law_record(const AnyMeasure& measure) {
  if (!measure.components.empty()) {
    return {{"kind", "mixture"},
            {"components", record_each(measure.components, law_record)},
            {"weights", measure.shares}};
  }
  if (measure.gaussian) {
    return {{"kind", "gaussian"},
            {"mean", measure.gaussian->mean()},
            {"covariance", measure.gaussian->covariance()}};
  }
  if (measure.region) {
    const RegionOptions& options = measure.region->options();
    return {{"kind", "region"},
            {"rings",
             record_each(measure.region->rings(), [](const Matrix& ring) { return Record(ring); })},
            {"on_sphere", options.on_sphere},
            {"latitude_first", options.latitude_first}};
  }
  if (measure.samples) {
    return {{"kind", "samples"},
            {"points", measure.samples->points()},
            {"weights", measure.samples->weights()},
            {"chain", measure.is_chain()}};
  }
  if (!measure.parts.empty()) {
    return {{"kind", "joint"},
            {"first", law_record(measure.parts[0])},
            {"second", law_record(measure.parts[1])},
            {"first_axes", measure.part_axes[0]}};
  }
  if (measure.copula) {
    return {{"kind", "copula"},
            {"marginals", record_each(measure.copula->marginals, marginal_record)},
            {"score_correlation", measure.copula->correlation}};
  }
  return measure.factors() ? Record{{"kind", "independent"},
                                    {"marginals", record_each(measure.marginals, marginal_record)}}
                           : Record{{"kind", "own"}};
}

/// Whether the record is, or holds, a law of the user's own.
inline bool holds_own_law(const Record& record) {
  if (record.kind() == Record::Kind::list) {
    return std::any_of(record.items().begin(), record.items().end(), holds_own_law);
  }
  if (record.kind() == Record::Kind::fields) {
    return std::any_of(record.fields().begin(), record.fields().end(),
                       [](const Record::Field& field) { return holds_own_law(field.value); });
  }
  return record.kind() == Record::Kind::text && record.words() == "own";
}

inline Gaussian load_gaussian(const Record& record) {
  const Vector& mean = record["mean"].numbers();
  return {mean, record["covariance"].matrix(mean.size(), mean.size())};
}

inline Independent load_independent(const Record& record) {
  return Independent(load_marginals(record["marginals"]));
}

template <class Component>
AnyMeasure load_mixture(const Record& record, Component (*load_component)(const Record&)) {
  std::vector<Component> components;
  for (const Record& item : record["components"].items()) {
    components.push_back(load_component(item));
  }
  return erase_measure(Mixture<Component>(std::move(components), record["weights"].numbers()));
}

inline AnyMeasure load_law(const Record& record) {
  const std::string& kind = record["kind"].words();
  if (kind == "mixture") {
    const std::vector<Record>& components = record["components"].items();
    return !components.empty() && components.front().has("mean")
               ? load_mixture(record, load_gaussian)
               : load_mixture(record, load_independent);
  }
  if (kind == "gaussian") {
    return erase_measure(load_gaussian(record));
  }
  if (kind == "region") {
    std::vector<Matrix> rings;
    for (const Record& ring : record["rings"].items()) {
      rings.push_back(ring.matrix(Record::any_size, 2));
    }
    return erase_measure(
        Region(std::move(rings), {record["on_sphere"].flag(), record["latitude_first"].flag()}));
  }
  if (kind == "samples") {
    return erase_measure(
        Samples(record["points"].matrix(), record["weights"].numbers(), {record["chain"].flag()}));
  }
  if (kind == "joint") {
    const RunTimeMeasure first{load_law(record["first"])};
    const RunTimeMeasure second{load_law(record["second"])};
    return Joint(first, second,
                 record["first_axes"].indices(first.dimension() + second.dimension()))
        .erased();
  }
  if (kind == "copula") {
    const std::vector<Marginal> marginals = load_marginals(record["marginals"]);
    return correlated_measure({marginals, record["score_correlation"].matrix(
                                              std::ssize(marginals), std::ssize(marginals))});
  }
  require(kind == "independent", "the measure is of no known kind");
  return erase_measure(load_independent(record));
}

/// A row for each of a few fixed points of the unit cube: its image, or its place in the support
/// and the density there.
inline Matrix signature_of(const AnyMeasure& measure) {
  constexpr Index count = 16;
  constexpr double tail = 1e-6;
  const Index dimension = measure.dimension;
  Matrix points = Matrix::Zero(count, dimension + 1);
  Random random(0);
  for (Index row = 0; row < count; ++row) {
    Vector point = tabulate(dimension, [&](Index axis) {
      const double turns = std::numbers::phi * static_cast<double>(1 + row + count * axis);
      return turns - std::floor(turns);
    });
    double density = 0;
    if (measure.from_unit_cube) {
      point = measure.from_unit_cube(point);
    } else if (measure.density) {
      const Box box = measure.support(tail);
      point = tabulate(dimension, [&](Index axis) {
        return std::lerp(box.lower[axis], box.upper[axis], point[axis]);
      });
      density = measure.density(point);
    } else {
      point = measure.sample(random);
    }
    set_row(points, row, join(point, Vector::Constant(1, density)));
  }
  return points;
}

inline bool has_signature(const AnyMeasure& measure, const Matrix& signature) {
  constexpr double tolerance = 1e-6;  // another build may find a quantile a little differently
  if (measure.dimension + 1 != signature.cols()) {
    return false;
  }
  const Matrix own = signature_of(measure);
  const Vector spreads = column_spreads(own);
  return own.rows() == signature.rows() &&
         sum_of(own.size(), [&](Index i) {
           return std::abs(own(i) - signature(i)) <=
                          tolerance * (spreads[i / own.rows()] + tolerance * std::abs(own(i)))
                      ? 0
                      : 1;
         }) == 0;
}

BQUAD_INLINE Record measure_record(const AnyMeasure& measure) {
  return law_record(measure).with("mass", measure.mass).with("signature", signature_of(measure));
}

BQUAD_INLINE AnyMeasure load_measure(const Record& record, const AnyMeasure* given) {
  const double mass = require_positive("mass", record["mass"].number());
  if (given != nullptr) {
    require(has_signature(*given, record["signature"].matrix()) &&
                std::abs(given->mass / mass - 1) < std::sqrt(epsilon),
            "it was made for another measure than the one that is given; load it with its own, and "
            "then ask it about the other");
  }
  if (holds_own_law(record)) {
    require(given != nullptr,
            "its measure has a marginal or a density of your own, which a file cannot hold; give "
            "that measure to load");
    return *given;
  }
  AnyMeasure measure = load_law(record);
  measure.mass = mass;
  return measure;
}

}  // namespace bquad::detail
