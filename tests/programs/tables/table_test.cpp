#include "support/tables.hpp"

TEST_CASE("files as people save them give the clean file's numbers", "[programs]") {
  const Matrix clean{{0.5, 1}, {-0.25, 2500}, {0.125, 3}};
  const std::vector<std::string> named{
      "x,y\n0.5,1\n-0.25,2500\n0.125,3\n",
      "x;y\r\n0,5;1\r\n-0,25;2500\r\n0,125;3",
      "\xEF\xBB\xBFx\ty\n0.5\t1\n-0.25\t2.5e3\n0.125\t3\n",
      "  x     y\n 5.0D-01  1.0D+00\n-2.5D-01  2.5D+03\n 1.25d-01  +3\n",
      "x|y\r0.5|1\r-0.25|2500\r0.125|3\r",
      "\"x\",\"y\"\n\"0,5\",\"1\"\n\"-0,25\",\"2500\"\n\"0,125\",\"3\"\n",
      "Survey of 2024,\n,\n\nx, y\n0.5, 1\n\n-0.25, 2500\n,\n0.125, 3\n\n",
      "Runs 1 to 3\n# a comment, with a comma\nx,y\n(m),(s)\n0.5,1\n# "
      "another\n-0.25,2500\n0.125,3\n",
      "x,y\n-,m\n0.5,1\n-0.25,2500\n0.125,3\n",
      "sep=;\nx;y;\n0.5;1;\n-0.25;2500;\n0.125;3;\n",
      "# x y\n5.000e-01 1.000e+00\n-2.500e-01 2.500e+03\n1.250e-01 3.000e+00\n",
      "\"\",\"x\",\"y\"\n\"1\",0.5,1\n\"2\",-0.25,2500\n\"3\",0.125,3\n",
      "\"x\" \"y\"\n\"1\" 0.5 1\n\"2\" -0.25 2500\n\"3\" 0.125 3\n",
      ",x,y\n0,0.5,1\n1,-0.25,2500\n2,0.125,3\n",
  };
  for (const std::string& content : named) {
    CAPTURE(content);
    std::vector<std::string> names;
    CHECK(gap(read_table(content, &names), clean) == 0);
    CHECK(names == std::vector<std::string>{"x", "y"});
  }
  for (const std::string content :
       {"0.5,1\n-0.25,2500\n0.125,3\n", "My data\n0.5,1\n-0.25,2500\n0.125,3\n",
        ",0,1\n0,0.5,1\n1,-0.25,2500\n2,0.125,3\n"}) {
    CAPTURE(content);
    CHECK(gap(read_table(content), clean) == 0);
  }
  CHECK(gap(read_table("\"load,\nin kN\",y\n0.5,1\n-0.25,2500\n0.125,3\n"), clean) == 0);
}

TEST_CASE("doubles survive being written and read", "[programs]") {
  const Vector numbers = bq::Random(1).normals(60'000).array().pow(9);
  std::string content = "x\r\n";
  for (const double number : numbers) {
    content += programs::exact_text(number) + "\r\n";
  }
  CHECK(gap(read_table(content + content.substr(3)), numbers.replicate(2, 1)) == 0);
}

TEST_CASE("bad and ambiguous files are refused with the line and the cause", "[programs]") {
  CHECK_ERROR("line 3: it has 1 fields, but the table has 2", read_table("x,y\n1,2\n3\n4,5\n"));
  CHECK_ERROR("line 2: it has 3 fields", read_table("x,y\n1,2,9\n3,4\n4,5\n"));
  CHECK_ERROR("line 2, column 2 (y): \"abc\" is not a number",
              read_table("x,y\n1,abc\n3,4\n4,5\n"));
  CHECK_ERROR("line 1, column 2", read_table("1,abc\n3,4\n4,5\n"));
  CHECK_ERROR("line 3, column 2 (y): the value is missing", read_table("x,y\n1,2\n3,\n4,5\n"));
  CHECK_ERROR("line 4, column 1 (x): \"nan\" is not finite",
              read_table("x,y\r\n1,2\r\n\r\nnan,1\r\n"));
  CHECK_ERROR("not finite", read_table("x,y\n1,1e999\n"));
  CHECK_ERROR("\"#DIV/0!\" is not a number", read_table("x,y\n1,2\n#DIV/0!,3\n4,5\n"));
  CHECK_ERROR("decimals or thousands", read_table("x;y\n1;1,234\n2;2,500\n"));
  CHECK(read_table("x;y\n1;1,234\n", nullptr, {.decimal_comma = true})(0, 1) == 1.234);
  CHECK_ERROR("uses decimal commas", read_table("x;y\n0,5;1.234\n"));
  CHECK_ERROR("has 2 names, but line 2 has 4 fields", read_table("x,y\n0,5,1,5\n0,25,2,5\n"));
  CHECK_ERROR("has 2 names, but line 2 has 3 fields", read_table("x,y\n0,5,1\n0,25,2\n"));
  CHECK_ERROR("--header yes", read_table("0,1,2\n0.5,0.25,3\n"));
  CHECK(read_table("0,1,2\n0.5,0.25,3\n", nullptr, {.has_header = true}).rows() == 1);
  CHECK(read_table("0,1,2\n0.5,0.25,3\n", nullptr, {.has_header = false}).rows() == 2);
  CHECK_ERROR("UTF-16", read_table(std::string("\xFF\xFEx\0,\0y\0", 8)));
  CHECK_ERROR("never closed", read_table("x,y\n\"1,2\n3,4\n"));
  CHECK_ERROR("longer than the limit", read_table(std::string(3'000'000, '1')));
  std::string wide;
  for (int i = 0; i < 5000; ++i) {
    wide += "1,";
  }
  CHECK_ERROR("limit of 4096 columns", read_table(wide));
  CHECK_ERROR("cannot open", programs::Table("/no/such/file"));
}
