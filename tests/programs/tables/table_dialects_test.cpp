#include <random>

#include "support/tables.hpp"

namespace {

/// A random table, written in a random one of the ways that the manual lists.
class RandomTable {
 public:
  explicit RandomTable(unsigned seed) : random_(seed) {
    separator_ = one_of({",", ";", "\t", "|", " ", "   "});
    quotes_all_ = chance(5);
    has_decimal_commas = chance(3);
    groups_ = chance(3);
    ending_ = one_of({"\n", "\r\n", "\r"});
    const bool has_header = !chance(5);
    labels = has_header && chance(3) ? 1 : 0;
    values.resize(3 + below(chance(10) ? 400 : 30), 2 + below(4));
    content = one_of({"", "", "\xEF\xBB\xBF"});
    if (has_header) {
      write_header();
    }
    std::vector<Kind> kinds;
    for (Index column = 0; column < values.cols(); ++column) {
      kinds.push_back({static_cast<int>(below(5)), static_cast<int>(1 + below(7)),
                       column + 1 < values.cols() && chance(6)});
    }
    for (Index row = 0; row < values.rows(); ++row) {
      std::vector<std::string> fields;
      if (labels > 0) {
        fields.push_back(one_of({"run ", "A", row > 0 ? "#" : "B"}) + std::to_string(row));
      }
      for (Index column = 0; column < values.cols(); ++column) {
        fields.push_back(drawn(kinds[column], values(row, column)));
      }
      write_line(fields);
      if (chance(20)) {
        content += one_of({"", "# a note, and more", "% checked"}) + ending_;
      }
    }
  }

  std::string content;
  Matrix values;
  std::vector<std::string> names;
  Index labels = 0;
  bool has_decimal_commas = false;

 private:
  struct Kind {
    int decimals;
    int digits;
    bool is_date;
  };

  std::size_t below(std::size_t count) { return random_() % count; }
  bool chance(std::size_t one_in) { return below(one_in) == 0; }
  std::string one_of(const std::vector<std::string>& all) { return all[below(all.size())]; }

  void write_header() {
    content += one_of({"", "", "Survey" + ending_ + ending_, "# Exported: 3 May" + ending_});
    names.assign(labels, "label");
    for (Index column = 0; column < values.cols(); ++column) {
      names.push_back(one_of({"load", "gap (mm)", "wall_width"}) + std::to_string(column));
    }
    write_line(names);
    if (chance(4)) {
      write_line(std::vector<std::string>(names.size(), "kPa"));
    }
  }

  void write_line(const std::vector<std::string>& fields) {
    for (const std::string& field : fields) {
      const bool is_quoted = quotes_all_ || field.find(separator_[0]) != std::string::npos;
      content += (is_quoted ? '"' + field + '"' : field) +
                 (&field != &fields.back() ? separator_ : ending_);
    }
  }

  std::string drawn(const Kind& kind, double& value) {
    if (kind.is_date) {
      constexpr int end_of_1999 = 10'956;
      const int day = static_cast<int>(1 + below(31));
      value = end_of_1999 + day;
      return kind.decimals % 2 == 0 ? detail::text("2000-01-", day) : detail::text(day, ".1.2000");
    }
    const auto count = static_cast<int>(below(static_cast<std::size_t>(std::pow(10, kind.digits))));
    const bool is_negative = chance(4);
    value = std::stod(detail::text(is_negative ? -count : count, "e-", kind.decimals));
    std::string digits = detail::text(std::setw(kind.decimals + 1), std::setfill('0'), count);
    int at = static_cast<int>(digits.size()) - kind.decimals;
    if (kind.decimals > 0) {
      digits.insert(at, has_decimal_commas ? "," : ".");
    }
    // Except between semicolons, a table of numbers such as 146.439 shows no sign of thousands.
    const bool is_grouped =
        groups_ && (!has_decimal_commas || kind.decimals > 0 || separator_ == ";");
    while (is_grouped && (at -= 3) > 0) {
      digits.insert(at, has_decimal_commas ? "." : ",");
    }
    return (is_negative ? "-" : "") + digits;
  }

  std::mt19937 random_;
  std::string separator_;
  std::string ending_;
  bool quotes_all_ = false;
  bool groups_ = false;
};

}  // namespace

TEST_CASE("random tables in random dialects read back", "[programs]") {
  constexpr int tables = 2000;
  int refused = 0;
  for (int seed = 0; seed < tables; ++seed) {
    const RandomTable table(seed);
    CAPTURE(seed, table.content);
    programs::FormatHints hints{.missing = {.values = {"none"}}, .keeps_totals = true};
    TableRead read;
    const auto attempt = [&] { read = read_text(table.content, hints, table.labels); };
    // The one doubt that such a table may leave is settled by the flag that the message names.
    if (const std::string refusal = error_of(attempt); !refusal.empty()) {
      ++refused;
      check_mentions(refusal, "--decimal-point or --decimal-comma");
      (table.has_decimal_commas ? hints.decimal_comma : hints.decimal_point) = true;
      attempt();
    }
    REQUIRE(gap(read.rows, table.values) == 0);
    REQUIRE((table.names.empty() || read.names == table.names));
  }
  CHECK(refused < tables / 5);
}
