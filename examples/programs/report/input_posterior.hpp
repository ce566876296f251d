#pragma once

#include <algorithm>

#include "report/evidence_report.hpp"
#include "text/digits.hpp"

namespace programs {

/// One input's posterior, from its draws.
struct InputPosterior {
  InputPosterior(const EvidenceResult& result, Index input)
      : coding(result.codings[input]),
        values(result.draws.col(input)),
        mean(values.mean()),
        sd((values.array() - mean).matrix().stableNorm() /
           std::sqrt(static_cast<double>(values.size()))) {
    std::sort(values.begin(), values.end());
  }

  [[nodiscard]] double lower() const { return values[values.size() / 40]; }
  [[nodiscard]] double upper() const { return values[values.size() - 1 - values.size() / 40]; }
  [[nodiscard]] bool is_categorical() const { return coding.kind() == Coding::Kind::category; }

  [[nodiscard]] double share_of(const std::string& category) const {
    const std::vector<std::string>& names = coding.categories();
    const auto code =
        static_cast<double>(std::find(names.begin(), names.end(), category) - names.begin());
    return (values.array() == code).cast<double>().mean();
  }

  [[nodiscard]] std::string summary() const {
    if (is_categorical()) {
      std::vector<std::string> shares;
      for (const std::string& category : coding.categories()) {
        shares.push_back(text(category, " ", std::lround(100 * share_of(category)), "%"));
      }
      return joined(shares);
    }
    const auto shown = [&](double value) {
      return coding.kind() == Coding::Kind::number ? supported_text(value, sd)
                                                   : coding.text_of(value);
    };
    return text(shown(mean), " +- ", error_text(sd), " (", shown(lower()), " to ", shown(upper()),
                ")");
  }

  Coding coding;
  Vector values;
  double mean;
  double sd;
};

}  // namespace programs
