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
    const bool is_number = coding.kind() == Coding::Kind::number;
    // A time is given to the day, the minute or the second, where its sd is ten of those or more.
    double per_day = 0;
    for (const double parts : {86'400, 1'440, 1}) {
      per_day = sd * parts >= 10 ? parts : per_day;
    }
    const auto shown = [&](double value) {
      return is_number
                 ? supported_text(value, sd)
                 : coding.text_of(per_day > 0 ? std::round(value * per_day) / per_day : value);
    };
    return text(shown(mean), " +- ", error_text(sd), is_number ? " (" : " days (", shown(lower()),
                " to ", shown(upper()), ")");
  }

  Coding coding;
  Vector values;
  double mean;
  double sd;
};

}  // namespace programs
