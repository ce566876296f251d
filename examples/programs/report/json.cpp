#include "report/json.hpp"

#include "text/advice.hpp"

namespace programs {

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Json estimate_json(const std::string& target, const std::vector<std::string>& inputs,
                   const bquad::Estimate& estimate, bquad::Index skipped) {
  const auto [lower, upper] = estimate.interval(0.95);
  return {{"target", target},
          {"inputs", inputs},
          {"mean", estimate.mean},
          {"sd", estimate.sd},
          {"lower", lower},
          {"upper", upper},
          {"numerical_error", estimate.numerical_error},
          {"n", estimate.n},
          {"skipped", skipped},
          {"kernel", estimate.kernel},
          {"method", estimate.method}};
}

Json warnings_json(const std::vector<bquad::Warning>& warnings) {
  Json json = Json::array();
  for (const bquad::Warning& warning : warnings) {
    json.push_back({{"code", warning.code}, {"message", in_flags(warning)}});
    for (const std::ptrdiff_t row : warning.rows) {
      json.back()["rows"].push_back(row + 1);
    }
  }
  return json;
}

}  // namespace programs
