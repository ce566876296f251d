#include "runner/simulators/output.hpp"

#include <algorithm>

#include "table/fields.hpp"

namespace programs {
namespace {

constexpr std::string_view line_ends = "\r\n";
constexpr std::string_view blanks = " \t\f\v\r\n";
constexpr std::string_view between_words = " \t\f\v\r\n=:,;()[]{}<>|\"'";
constexpr std::string_view numerals = "0123456789";

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

/// Whether the mark between two pieces may be inside one number or time, as in 1,100.5, 100,5 and
/// 12:30. No number has two decimal points, so 0.5,0.25 is a list.
bool may_join(std::string_view before, char mark, std::string_view after) {
  return is_one_of(mark, ",:'") && !after.empty() && is_one_of(after.front(), numerals) &&
         is_one_of(before.back(), numerals) &&
         before.find_first_not_of("+-.0123456789") == std::string_view::npos &&
         !(is_one_of('.', before) && is_one_of('.', after));
}

std::vector<std::string_view> words_of(std::string_view line) {
  const auto piece_at = [&](std::size_t start) {
    return line.substr(start, line.find_first_of(between_words, start) - start);
  };
  std::vector<std::string_view> words;
  for (std::size_t start = 0, end = 0;
       (start = line.find_first_not_of(between_words, end)) != std::string_view::npos;) {
    std::string_view piece = piece_at(start);
    for (end = start + piece.size();
         end < line.size() && may_join(piece, line[end], piece_at(end + 1));
         end += 1 + piece.size()) {
      piece = piece_at(end + 1);
    }
    words.push_back(line.substr(start, end - start));
  }
  return words;
}

/// It may end a sentence. Fortran drops the E from an exponent of three digits, as in 1.0-108.
std::optional<double> number_in(std::string_view word) {
  word.remove_suffix(word.ends_with('.') ? 1 : 0);
  std::string number(word);
  if (const std::size_t sign = word.find_last_not_of(numerals);
      sign != std::string_view::npos && sign > 0 && sign + 4 == word.size() &&
      is_one_of(word[sign], "+-") && is_one_of(word[sign - 1], numerals) && is_one_of('.', word)) {
    number.insert(sign, "e");
  }
  return parse_number(number);
}

/// Takes the last line that is not empty off the text.
std::string_view take_last_line(std::string_view& lines) {
  lines = lines.substr(0, lines.find_last_not_of(blanks) + 1);
  const std::string_view line = lines.substr(lines.find_last_of(line_ends) + 1);
  lines.remove_suffix(line.size());
  return line;
}

TrialResult unread(std::string failure) {
  return {.failure = std::move(failure), .fault = Fault::output};
}

TrialResult result_in(std::string_view word, std::string_view line) {
  constexpr std::size_t longest_line_kept = 200;
  if (const std::optional<double> value = number_in(word)) {
    line = trimmed(line);
    return {
        .values = {value},
        .said = std::string(line.substr(line.size() - std::min(line.size(), longest_line_kept)))};
  }
  const bool has_marks = !word.empty() && is_one_of(word.back(), numerals) &&
                         word.find_first_of(",'") != std::string_view::npos;
  return unread(has_marks ? "printed an ambiguous number with a comma or a group mark"
                          : "printed no number");
}

TrialResult after_label(std::string_view label, std::string_view output) {
  for (std::size_t end = output.size(), start = 0;
       end > 0 && (start = output.rfind(label, end - 1)) != std::string_view::npos; end = start) {
    std::string_view rest = output.substr(start + label.size());
    if ((start == 0 || is_one_of(output[start - 1], between_words)) &&
        (rest.empty() || is_one_of(rest[0], between_words) ||
         is_one_of(label.back(), between_words))) {
      rest = rest.substr(0, rest.find_first_of(line_ends));
      const std::string_view line = output.substr(start, label.size() + rest.size());
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t=:\"'"), rest.size()));
      // In "stress(3) = 5" and "stress < 5", the number that comes next is not the value.
      const bool is_next = !rest.empty() && !is_one_of(rest[0], between_words);
      return result_in(is_next ? words_of(rest).front() : "", line);
    }
  }
  return unread("printed no line with the label of --output");
}

}  // namespace

ResultReader::ResultReader(std::vector<std::string> labels, std::vector<std::string> categories)
    : labels_(std::move(labels)), categories_(std::move(categories)) {}

TrialResult ResultReader::read(std::string_view output) {
  const std::scoped_lock lock(mutex_);
  TrialResult result = labels_.empty() ? last_word(output) : after_labels(output);
  if (!result.has_failed() && !usual_line_) {
    usual_line_ = result.said;
  }
  return result;
}

void ResultReader::recall(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  usual_line_ = line;
}

std::optional<std::string> ResultReader::usual_line() const {
  const std::scoped_lock lock(mutex_);
  return usual_line_;
}

std::string ResultReader::name() const {
  if (!labels_.empty()) {
    return labels_.size() == 1 ? labels_[0] : "";
  }
  const std::string line = usual_line().value_or("");
  const std::vector<std::string_view> labels = labels_in(line);
  // Of a sentence, no one word is the name.
  return labels.size() == 1 ? std::string(labels[0]) : "";
}

TrialResult ResultReader::after_labels(std::string_view output) const {
  RunValues values;
  std::optional<TrialResult> first;
  for (const std::string& label : labels_) {
    const TrialResult one = after_label(label, output);
    values.push_back(one.has_failed() ? std::nullopt : one.values[0]);
    if (!first || (first->has_failed() && !one.has_failed())) {
      first = one;
    }
  }
  return first->has_failed() ? *first : TrialResult{.values = values, .said = first->said};
}

TrialResult ResultReader::last_word(std::string_view output) {
  const std::string_view line = take_last_line(output);
  const std::vector<std::string_view> words = words_of(line);
  // This is how R prints a vector with nothing in it.
  TrialResult result =
      result_in(words.empty() || line.ends_with("numeric(0)") ? "" : words.back(), line);
  if (result.has_failed()) {
    return result;
  }
  const std::vector<std::string_view> labels = labels_in(result.said);
  if (!usual_line_) {
    return !labels.empty() && has_rival(output, line)
               ? unread("printed several numbers that could be the result")
               : result;
  }
  const std::vector<std::string_view> usual = labels_in(*usual_line_);
  const bool is_alike = (labels.empty() && usual.empty()) ||
                        std::ranges::find_first_of(labels, usual) != labels.end();
  return is_alike ? result : unread("ended with a line unlike that of the first result");
}

std::vector<std::string_view> ResultReader::labels_in(std::string_view line) const {
  std::vector<std::string_view> words = words_of(line);
  while (!words.empty() && !number_in(words.back())) {
    words.pop_back();
  }
  std::erase_if(words, [&](std::string_view word) {
    return is_one_of(word.front(), "+-.0123456789") || number_in(word) ||
           std::ranges::count(categories_, word) > 0;
  });
  return words;
}

/// A rival is another labelled number, or the only number that stands alone on a line.
bool ResultReader::has_rival(std::string_view earlier, std::string_view last_line) const {
  int assigned = 0;
  for (const std::string_view word : words_of(last_line)) {
    const std::string_view before = trimmed(last_line.substr(0, word.data() - last_line.data()));
    assigned += (before.ends_with('=') || before.ends_with(':')) && number_in(word) ? 1 : 0;
  }
  int alone = 0;
  while (!earlier.empty()) {
    const std::string_view line = take_last_line(earlier);
    if (!labels_in(line).empty()) {
      return true;
    }
    const std::vector<std::string_view> words = words_of(line);
    alone += words.size() == 1 && number_in(words[0]) ? 1 : 0;
  }
  return assigned > 1 || alone == 1;
}

}  // namespace programs
