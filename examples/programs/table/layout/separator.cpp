#include "table/layout/separator.hpp"

#include <algorithm>
#include <set>

#include "table/layout/cells.hpp"

namespace programs {
namespace {

/// The share of a line's parts that are values. A word counts for each part that another separator
/// would make of it.
double purity(const SplitLine& line, char separator) {
  double values = 0;
  double parts = 0;
  for (std::size_t i = 0; i < line.fields.size(); ++i) {
    const std::string& field = line.fields[i];
    // Cut at its commas, "0,335 748,5" has a middle that looks like a number with thousands.
    const bool is_whole =
        is_value(line.cells[i]) &&
        (separator != ',' || line.cells[i] == Cell::date || field.find(' ') == std::string::npos);
    const auto is_sign = [](char c) { return c == ',' || c == ';' || c == '\t' || c == '|'; };
    values += is_whole ? 1 : 0;
    parts += (field.empty() ? 0 : 1) +
             (is_whole ? 0 : static_cast<double>(std::ranges::count_if(field, is_sign)));
  }
  return values / std::max(parts, 1.0);
}

struct SeparatorFit {
  double score = 0;
  /// Whether most of the lines that hold values have as many fields as some line of text.
  bool has_header = false;
};

SeparatorFit fit_of(const std::vector<const Record*>& records, char separator) {
  constexpr std::size_t fields_to_look_at = 64;
  // These only break ties: a split beats none, and a sign beats blanks.
  const double for_a_split = separator == ' ' ? 1e-6 : 1e-4;
  constexpr double share_unsplit = 0.9;
  const auto starts_as_number = [](const std::string& field) {
    return field.find_first_of("0123456789-") == 0;
  };
  double score = 0;
  std::set<std::size_t> text_widths;
  std::ptrdiff_t lead = 0;
  for (const Record* record : records) {
    const SplitLine line(record->text, separator, 0, fields_to_look_at);
    score += line.fields.size() > 1 ? purity(line, separator) + for_a_split
                                    : share_unsplit * purity(line, separator);
    if (line.values() > 0) {
      lead +=
          text_widths.contains(line.used()) || text_widths.contains(line.fields.size()) ? 1 : -1;
    } else if (line.used() > 1 && std::ranges::none_of(line.fields, starts_as_number)) {
      text_widths.insert(line.used());
    }
  }
  return {score, lead > 0};
}

}  // namespace

char likeliest_separator(const std::vector<const Record*>& records) {
  char best = ',';
  SeparatorFit best_fit;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    // Blanks would find more numbers in labels such as "run 7".
    if (separator == ' ' && best_fit.has_header) {
      break;
    }
    if (const SeparatorFit fit = fit_of(records, separator); fit.score > best_fit.score) {
      best = separator;
      best_fit = fit;
    }
  }
  return best;
}

}  // namespace programs
