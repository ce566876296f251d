#include "support/tables.hpp"

namespace {

using ColumnNames = std::vector<std::string>;

const Matrix three_rows{{0.5, 1.5}, {0.25, 2.5}, {0.75, 4.5}};

void check_three_rows(const std::string& content, const ColumnNames& names,
                      const std::string& said = "", const programs::FormatHints& hints = {}) {
  CAPTURE(content);
  const TableRead read = read_text(content, hints, std::ssize(names) - 2);
  CHECK(gap(read.rows, three_rows) == 0);
  CHECK(read.names == names);
  CHECK(read.said.empty() == said.empty());
  check_mentions(read.said, said);
}

}  // namespace

TEST_CASE("a line with the table's fields is a row, or is named", "[programs]") {
  const ColumnNames labelled{"id", "x", "y"};
  for (const std::string content : {"id,x,y\n#7,0.5,1.5\nA2,0.25,2.5\n#12,0.75,4.5\n",
                                    "id x y\n#1 0.5 1.5\n#2 0.25 2.5\n#3 0.75 4.5\n",
                                    "# id,x,y\n#1,0.5,1.5\nb,0.25,2.5\n#3,0.75,4.5\n",
                                    "#id;x;y\n#1;0,5;1,5\n#2;0,25;2,5\n#3;0,75;4,5\n",
                                    "id,x,y\n#NAME?,0.5,1.5\n######,0.25,2.5\nc,0.75,4.5\n",
                                    "id\tx\ty\n######\t0.5\t1.5\nb\t0.25\t2.5\nc\t0.75\t4.5\n"}) {
    check_three_rows(content, labelled);
  }
  check_three_rows("#,x,y\n1,0.5,1.5\n2,0.25,2.5\n3,0.75,4.5\n", {"x", "y"});
  check_three_rows("#1,0.5,1.5\nb,0.25,2.5\nc,0.75,4.5\n", {"column1", "column2", "column3"});
  for (const std::string sign : {"#", "%", "!", "//"}) {
    const std::string content = "id,x,y\n" + sign + "a,0.5,1.5\nb,0.25,2.5\nc,0.75,4.5\n";
    CHECK_ERROR(
        "line 2: \"" + sign + "a\" could be a row's label or start a comment; give --comments",
        read_text(content, {}, 1));
    check_three_rows(content, labelled, "", {.signs_comment = false});
    CHECK(gap(read_text(content, {.signs_comment = true}, 1).rows, three_rows.bottomRows(2)) == 0);
    check_three_rows("x,y\n0.5,1.5\n" + sign + "0.1,9\n0.25,2.5\n0.75,4.5\n", {"x", "y"},
                     "with the table's fields: line 3");
  }
  check_three_rows("id,x,y\na,0.5,1.5\n# d,0.1,9\nb,0.25,2.5\nc,0.75,4.5\n", labelled, "line 3");
  check_three_rows("x,y\n0.5,1.5\n# a note, here\n0.25,2.5\n0.75,4.5\n", {"x", "y"},
                   "comment: line 3");
  for (const std::string mark : {"#NAME?", "######", "#N/A", "#WERT!"}) {
    CHECK_ERROR("line 2, column 1 (x): \"" + mark,
                read_text("x,y\n" + mark + ",1\n0.5,2\n0.7,3\n"));
    CHECK_ERROR("line 3, column 1 (x): \"" + mark,
                read_text("x y\n0.5 2\n" + mark + " 1\n0.7 3\n"));
    CHECK_ERROR("line 3, column 1 (x): \"" + mark, read_text("x\n0.5\n" + mark + "\n0.7\n"));
  }
}

TEST_CASE("the categories tell a label from a comment", "[programs]") {
  const ScratchFile file("paint,y\n#f00,1\nplain,2\n#plain,9\n#f00,3\n");
  programs::Table table(file.path());
  table.set_coding(0, programs::Coding({"plain", "#f00", "tin"}));
  CHECK(gap(table.read_all({0, 1}), Matrix{{1, 1}, {0, 2}, {1, 3}}) == 0);
  check_mentions(table.warnings().at(0).message, "line 4");
}

TEST_CASE("a second line of the header is never taken for a row", "[programs]") {
  const std::string rows = "0,0.5,1.5\n1,0.25,2.5\n2,0.75,4.5\n";
  check_three_rows(",x,y\n,0,0\n" + rows, {"x", "y"}, "header, though like a row: line 2");
  check_three_rows(",x,y\n,0.05,0.95\nrun,,\n" + rows, {"x", "y"}, "line 2");
  check_three_rows(",in,out\n,x,y\nrun,,\n" + rows, {"x", "y"}, "", {.names = {"x"}});
  check_three_rows(",x,y\n,mean,mean\n" + rows, {"x", "y"});
  check_three_rows("Inputs,\nx,y\n0.5,1.5\n0.25,2.5\n0.75,4.5\n", {"x", "y"});

  const std::string named_levels = "name,x,y\nrepeat,0,0\n" + rows;
  CHECK_ERROR("give --first-row 2 or --first-row 3", read_text(named_levels, {}, 1));
  check_three_rows(named_levels, {"name", "x", "y"}, "", {.first_row = 3});
  CHECK(read_text(named_levels, {.first_row = 2}, 1).rows.rows() == 4);
  CHECK_ERROR("line 2 reads", read_text("y,y\n0,1\n0.5,1.5\n0.25,2.5\n"));

  CHECK_ERROR("--first-row 3", read_text("id,x,y\n,0,0\n" + rows, {}, 1));
  check_three_rows("a,b,c\n1,2,3\n\nx,y\n0.5,1.5\n0.25,2.5\n0.75,4.5\n", {"x", "y"}, "line 2");

  const std::string years = "site,2020,2021\na,0.5,1.5\nb,0.25,2.5\nc,0.75,4.5\n";
  check_three_rows(years, {"site", "2020", "2021"}, "", {.names = {"site"}});
  CHECK_ERROR("--header yes", read_text("x,100\n0.5,1.5\n0.25,2.5\n"));
  CHECK_ERROR("--header yes", read_text(years, {}, 1));
}

TEST_CASE("a faulty first row is not lost in the header", "[programs]") {
  for (const std::string first : {"NA,NA,NA", "tin,NA,NA", "A,,", "steel,diverged,diverged"}) {
    CAPTURE(first);
    CHECK_ERROR("line 2, column 2",
                read_text("metal,x,y\n" + first + "\nsteel,1,2\nbrass,3,5\n", {}, 1));
  }
  check_mentions(read_text("x,y\n1,NA\nx,y\n0.5,1.5\n0.25,2.5\n0.75,4.5\n").said, "line 2");
  CHECK_ERROR("line 2: a quote opens here and closes on line 4",
              read_text("note,x,y\n\",1,2\na,3,4\n\",5,6\nb,7,8\n", {}, 1));
  CHECK(read_text("note,x,y\n\"two\nlines\",1,2\nb,7,8\n", {}, 1).rows.rows() == 2);
}

TEST_CASE("a simulator's export keeps its names", "[programs]") {
  const std::string rows = "0.5          1.5\n0.25         2.5\n0.75         4.5\n";
  const std::string comsol = "% Model:      beam.mph\n% Dimension:  2\n% Nodes:      3\n";
  check_three_rows(comsol + "% gap (mm)   load (N)\n" + rows, {"gap (mm)", "load (N)"});
  check_three_rows(
      comsol +
          "% gap in wall T (K) @ t=1\n0.5           1.5\n0.25          2.5\n0.75          4.5\n",
      {"gap in wall", "T (K) @ t=1"});
  check_three_rows("gap [mm] load [kN m]\n0.5 1.5\n0.25 2.5\n0.75 4.5\n",
                   {"gap [mm]", "load [kN m]"});
  check_three_rows(comsol + "% gap (mm),load (N)\n0.5,1.5\n0.25,2.5\n0.75,4.5\n",
                   {"gap (mm)", "load (N)"});

  const std::string rule = std::string(80, '-') + "\n";
  const std::string names = "Index   v-sweep         v(out)          \n" + rule;
  const std::string printed =
      "   rc filter 2\n   DC transfer characteristic  Thu Dec 31 09:04:51  2026\n" + rule + names +
      "0\t5.000000e-01\t1.500000e+00\t\n1\t2.500000e-01\t2.500000e+00\t\n\f\n" + names +
      "2\t7.500000e-01\t4.500000e+00\t\n";
  const ColumnNames spice{"Index", "v-sweep", "v(out)"};
  check_three_rows(printed, spice);
  check_three_rows("No. of Data Rows : 3\n" + printed +
                       "\nTotal elapsed time (seconds) = 0.023\n\nStack = 0 bytes.\n",
                   spice, "under the table: lines 14, 16");
  CHECK_ERROR("line 13",
              read_text(printed + "\f\nIndex   v-sweep   v(in)\n" + rule + "0\t0.5\t9\t\n"));
  check_three_rows("x,y\n0.5,1.5\n\xEF\xBB\xBFx,y\n0.25,2.5\n0.75,4.5\n", {"x", "y"});
  check_three_rows("| x | y |\n|---|---|\n| 0.5 | 1.5 |\n| 0.25 | 2.5 |\n| 0.75 | 4.5 |\n",
                   {"x", "y"});
}

TEST_CASE("only a line that nothing ends is torn from a table of runs", "[programs]") {
  const std::string runs =
      "x,value,bquad_run,bquad_seconds,bquad_status\n0.5,1.5,1,3,ok\n0.25,2.5\n";
  check_three_rows(runs + "0.75,4.5\n", {"x", "value"});
  for (const std::string& end : {std::string("0.1,7"), std::string(9, '\0')}) {
    check_three_rows(runs + "0.75,4.5,2,3,ok\n" + end, {"x", "value"},
                     "torn, with too few fields: line 5");
  }
  CHECK_ERROR("line 4: it has 1 fields", read_text(runs + "0.75\n", {.missing = {.skip = true}}));
}

TEST_CASE("a row of sums can be kept, and a point is never lost", "[programs]") {
  const std::string sums = "x\n10\n20\n30\n40\n100\n";
  const Matrix all = vec({10, 20, 30, 40, 100});
  check_mentions(read_text(sums).said, "line 6");
  check_mentions(read_text(sums).said, "--keep-totals");
  CHECK(gap(read_text(sums, {.keeps_totals = true}).rows, all) == 0);
  const TableRead samples = read_text(sums, programs::FormatHints().secondary({}, {}));
  CHECK(gap(samples.rows, all) == 0);
  check_mentions(samples.said, "Kept");

  const ColumnNames labelled{"id", "x", "y"};
  check_three_rows("id,x,y\na,0.5,1.5\nb,0.25,2.5\nSubtotal,0.75,4\nc,0.75,4.5\n", labelled,
                   "line 4");
  check_three_rows("id,x,y\na,0.5,1.5\nb,0.25,2.5\nc,0.75,4.5\nsd,0.25,1.53\n", labelled, "line 5");
  check_three_rows("id,x,y\ntotal,0.5,1.5\ndirect,0.25,2.5\ntotal,0.75,4.5\n", labelled);

  const ScratchFile runs("x,y\n0,1\n25,51\n50,101\n75,151\n110,221\n");
  const ScratchFile points(sums);
  const auto answer = [&](const std::vector<std::string>& more) {
    std::vector<std::string> arguments{runs.path(), "--json"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return run_program(programs::integrate_main, arguments).json();
  };
  const nlohmann::json predicted =
      answer({"--measure", "uniform(0,110)", "--predict", points.path()})["predictions"];
  REQUIRE(predicted.size() == 5);
  CHECK(gap(predicted[4]["mean"].get<double>(), 201) < 0.01);
  CHECK(gap(answer({"--samples", points.path()})["mean"].get<double>(), 81) < 0.01);
}
