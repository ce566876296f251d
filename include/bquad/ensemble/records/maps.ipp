#pragma once

#include <bquad/ensemble/records/maps.hpp>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Record map_record(const InputMap& map) {
  const InputChanges& changes = map.changes();
  const auto axis_record = [](const LogarithmicAxis& each) {
    return Record{
        {"axis", each.axis}, {"origin", each.origin}, {"width", each.width}, {"shift", each.shift}};
  };
  return {{"normal_scores", changes.normal_scores},
          {"logarithms", changes.logarithms},
          {"decorrelation", changes.decorrelation},
          {"shifted_logarithms", record_each(changes.shifted_logarithms, axis_record)},
          {"reweighting", changes.reweighting},
          {"summed_axes", changes.sums.axes},
          {"centre", changes.sums.centre},
          {"scales", changes.sums.scales},
          {"weights", changes.sums.weights}};
}

BQUAD_INLINE SharedMap load_map(const Record& record, const AnyMeasure& measure) {
  const Index dimension = measure.dimension;
  const std::vector<Index> axes = record["summed_axes"].indices(dimension);
  const Index count = std::ssize(axes);
  const InputSums sums{axes, record["centre"].numbers(count), record["scales"].values(count),
                       record["weights"].matrix(count)};
  InputChanges changes{record["normal_scores"].flag(), record["logarithms"].indices(dimension),
                       record["decorrelation"].flag(), {},
                       record["reweighting"].flag(),   sums};
  require(count <= dimension && changes.sums.weights.cols() <= count,
          "a map has more sums than inputs");
  for (const Record& each : record["shifted_logarithms"].items()) {
    changes.shifted_logarithms.push_back({each["axis"].index(dimension), each["origin"].number(),
                                          each["width"].number(),
                                          require_positive("shift", each["shift"].number())});
  }
  return input_map(measure, std::move(changes));
}

}  // namespace bquad::detail
