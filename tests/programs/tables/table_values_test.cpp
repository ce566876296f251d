#include "support/tables.hpp"

namespace {

/// The second column of a table whose first counts the rows, and so shows no decimal mark.
Vector column_of(const std::vector<std::string>& fields, const std::string& separator = ";",
                 const programs::FormatHints& hints = {}) {
  std::string content = "n" + separator + "y\n";
  for (std::size_t i = 0; i < fields.size(); ++i) {
    content += detail::text(i % 7, separator, fields[i], "\n");
  }
  return read_text(content, hints).rows.col(1);
}

std::string in_utf16(const std::string& latin1) {
  std::string wide = "\xFF\xFE";
  for (const char c : latin1) {
    wide += {c, '\0'};
  }
  return wide;
}

}  // namespace

TEST_CASE("thousands are read where a number or a flag settles them", "[programs]") {
  const Vector grouped = vec({962, 1039, -1323.99});
  CHECK(gap(column_of({"962", "\"1,039\"", "\"-1,323.99\""}, ","), grouped) == 0);
  CHECK(gap(column_of({"962", "1.039", "-1.323,99"}), grouped) == 0);
  for (const std::string blank : {" ", "\xC2\xA0", "\xE2\x80\xAF", "'"}) {
    CHECK(gap(column_of({"962", "1" + blank + "039", "-1" + blank + "323,99"}), grouped) == 0);
  }
  CHECK(gap(column_of({"1.039", "2.000.000"}), vec({1039, 2e6})) == 0);
  CHECK(gap(column_of({"962", "1.039", "0.5"}), vec({962, 1.039, 0.5})) == 0);
  CHECK(gap(column_of({"1.039", "2.125"}, ","), vec({1.039, 2.125})) == 0);
  CHECK(gap(read_table("x;y\n0,5;1,039\n"), row({0.5, 1.039})) == 0);

  for (const std::string separator : {";", "\t", ","}) {
    CHECK_ERROR("line 3, column 2 (y): the point in \"1.039\" could mark decimals or thousands",
                column_of({"962", "1.039"}, separator));
    CHECK(gap(column_of({"962", "1.039"}, separator, {.decimal_comma = true}), vec({962, 1039})) ==
          0);
    CHECK(gap(column_of({"962", "1.039"}, separator, {.decimal_point = true}), vec({962, 1.039})) ==
          0);
  }
  CHECK_ERROR("--decimal-point", read_table("x;y\n0.25;962\n0.5;1.039\n"));
  CHECK_ERROR("--decimal-point", column_of({"1.962", "1.039"}));
  CHECK_ERROR("--decimal-point", read_table("x,y\n0.25,962\n0.5,\"1,039\"\n"));
  CHECK_ERROR("uses decimal commas", column_of({"0,5", "0.25"}));
  CHECK_ERROR("has 2 names, but line 2 has 3 fields", read_table("x,y\n3,1,039\n7,2,500\n"));

  // What the first rows do not show is still refused, in either order.
  std::vector<std::string> late(300, "962");
  late.emplace_back("1.039");
  CHECK_ERROR("line 302", column_of(late));
  late.assign(300, "1.039");
  late.emplace_back("962");
  CHECK_ERROR("decimals or thousands", column_of(late, ","));

  // Another program may have written the points.
  const programs::FormatHints points =
      programs::FormatHints{.decimal_comma = true}.secondary({}, {});
  CHECK(gap(column_of({"1.125", "2.375"}, ",", points), vec({1.125, 2.375})) == 0);
}

TEST_CASE("a lone column is not cut at its own commas or blanks", "[programs]") {
  CHECK(gap(read_table("x\n0,5\n12,25\n3\n"), vec({0.5, 12.25, 3})) == 0);
  CHECK(gap(read_table("t\n1970-01-02 12:00\n1970-01-03 06:00\n"), vec({1.5, 2.25})) == 0);
  CHECK(read_table("Survey\n0,5\n12,25\n", nullptr, {.has_header = false}).cols() == 2);
}

TEST_CASE("a spreadsheet's forms are read, or named with the way out", "[programs]") {
  const std::string latin1 =
      "T \xB0"
      "C\ty\r\n0.5\t1.5\r\n0.25\t2.5\r\n";
  for (const auto& [content, encoding] :
       {std::pair{latin1, "windows-1252"}, {in_utf16(latin1), "UTF-16"}}) {
    const TableRead read = read_text(content, {.encoding = encoding});
    CHECK(read.names[0] ==
          "T \xC2\xB0"
          "C");
    CHECK(gap(read.rows, Matrix{{0.5, 1.5}, {0.25, 2.5}}) == 0);
  }
  const ScratchFile file(latin1);
  CHECK_ERROR("--encoding windows-1252", programs::Table(file.path())
                                             .column("T \xC2\xB0"
                                                     "C"));
  CHECK_ERROR("give --encoding UTF-16", read_text(in_utf16(latin1)));
  CHECK_ERROR("line 1: it has a NUL byte", read_text(in_utf16(latin1).substr(2)));
  CHECK_ERROR("starts no character of UTF-16",
              read_text(in_utf16(latin1) + "x", {.encoding = "UTF-16"}));
  CHECK_ERROR("byte 3 starts no character", read_text(latin1, {.encoding = "UTF-8"}));
  CHECK_ERROR("iconv -l", read_text(latin1, {.encoding = "runes"}));
  CHECK_ERROR("xlsx", read_text("PK\x03\x04 and so on"));
  CHECK_ERROR("gzip -d", read_text("\x1F\x8B\x08"));

  std::string many = "x\n";
  for (int i = 0; i < 40'000; ++i) {
    many += detail::text(i, ".5\n");
  }
  CHECK(gap(read_text(in_utf16(many), {.encoding = "UTF-16"}).rows,
            Vector::LinSpaced(40'000, 0.5, 39'999.5)) == 0);

  CHECK_ERROR("line 2, column 2 (y): \"84.7%\" is a percentage", column_of({"84.7%", "12 %"}));
  CHECK_ERROR("a unit or another sign", column_of({"$1.50", "$2.25"}));
  CHECK(gap(column_of({"\xC2\xA0"
                       "1.5",
                       "2.5\xC2\xA0"}),
            vec({1.5, 2.5})) == 0);
  const ScratchFile spaced("wall\xC2\xA0gap,y\n1,2\n");
  CHECK(programs::Table(spaced.path()).column("wall gap") == 0);
}

TEST_CASE("dates are read in each form, and impossible ones are refused", "[programs]") {
  // 1 March 2024 is 54 years of 365 days, 13 leap days, and 60 days after the start of 1970.
  constexpr double noon = 54 * 365 + 13 + 60 + 0.5;
  for (const std::string date :
       {"20240301T120000Z", "20240301T1200", "20240301T173000+0530", "2024-03-01T12:00:00.000Z",
        "2024-03-01 07:00-05", "2024-03-01 11:30:00-00:30", "2024-03-01 12:00:00 UTC",
        "2024/3/1 12:00 PM", "1.3.2024 12:00", "1-MAR-2024 12:00:00", "March 1, 2024 12:00:00 pm",
        "1 Mar 2024, 12:00", "2024-03-02T02:00+14:00"}) {
    CAPTURE(date);
    CHECK(gap(column_of({date})[0], noon) < 1e-10);
  }
  CHECK(gap(column_of({"2024-03", "2024-02-29 24:00"}), vec({noon - 0.5, noon - 0.5})) == 0);
  CHECK(gap(column_of({"12:00 AM", "6:00:00 PM", "6:00"}), vec({0, 0.75, 0.25})) == 0);
  for (const std::string zone : {"+99:99", "+01:60", "-2500", "+15"}) {
    CHECK_ERROR("an impossible time zone", column_of({"2024-03-01T12:00" + zone}));
  }
  CHECK_ERROR("an impossible time", column_of({"2024-03-01 25:00"}));
  CHECK_ERROR("an impossible date", column_of({"2024-13-01"}));
  CHECK_ERROR("no year of four digits", column_of({"1-3-24"}));
  CHECK_ERROR("unlike the column's other dates", column_of({"14/03/2024", "03/15/2024"}));
  for (const std::string other : {"2024-03-01 12:00 5", "2024-03-01 12:00 CET", "2024-03-01T12",
                                  "2024-03-01 12:00:888888888888"}) {
    CHECK_ERROR("is not a date in a form that is read",
                column_of({"2024-03-01", "2024-03-02", other}));
  }
}
