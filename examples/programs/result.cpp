#include "result.hpp"

#include <utility>

namespace programs {

Result make_result(std::string target, const Inputs& inputs, const bquad::Surrogate& surrogate,
                   const InputLaw& law, const Questions& questions,
                   const std::vector<bquad::Warning>& warnings) {
  Result result{.target = std::move(target),
                .inputs = inputs.names(),
                .surrogate = surrogate,
                .law = &law,
                .estimate = surrogate.integral(),
                .members = surrogate.members(),
                .answers = {},
                .rows = {}};
  const auto scale = [&](std::initializer_list<double*> values) {
    for (double* value : values) {
      const double scaled = *value * law.factor;
      require<std::range_error>(std::isfinite(scaled) && (scaled != 0 || *value == 0), *value,
                                " times the measure's volume, ", law.factor,
                                ", is outside the range of double; rescale");
      *value = scaled;
    }
  };
  bquad::Estimate& estimate = result.estimate;
  scale({&estimate.mean, &estimate.sd, &estimate.numerical_error, &estimate.model_sd});
  for (bquad::MemberSummary& member : result.members) {
    scale({&member.mean, &member.sd});
  }
  result.answers.warnings = warnings;
  result.answers.warnings.insert(result.answers.warnings.end(), estimate.warnings.begin(),
                                 estimate.warnings.end());
  ask(surrogate, questions, result.answers);
  return result;
}

}  // namespace programs
