#include <map>

#include "runner/dispatcher.hpp"
#include "runner/simulators/output.hpp"
#include "runner/simulators/pattern.hpp"
#include "support/testing.hpp"

namespace {

std::optional<double> lone_result(const programs::TrialResult& result) {
  return result.has_failed() ? std::nullopt : result.values.at(0);
}

}  // namespace

TEST_CASE("the last word is the result only where nothing else could be", "[programs]") {
  for (const auto& [output, value] : std::map<std::string, double>{{"4.5\n\n  \n", 4.5},
                                                                   {"step 3 of 7\n4.5", 4.5},
                                                                   {"[1] 4.5\n", 4.5},
                                                                   {"np.float64(4.5)\n", 4.5},
                                                                   {"Solving\nf(0.1) = 4.5", 4.5},
                                                                   {"It is 4.5.\r\n", 4.5},
                                                                   {"0.5,4.5\n", 4.5},
                                                                   {"10%\r90%\r4.5\n", 4.5},
                                                                   {" 1.0-108\n", 1e-108},
                                                                   {"-0.25+101\n", -2.5e100},
                                                                   {"1.5D+03\n", 1500}}) {
    CAPTURE(output);
    CHECK(lone_result(programs::ResultReader().read(output)) == value);
  }
  for (const char* output :
       {"", "iterations 12\nstress = *******\n", "12\nNone\n", "[1] NA\n", "numeric(0)\n",
        "1,100.5", "100,5", "1'100.5", "4.5\nElapsed time: 0.03 s\n", "4.5\nElapsed time: 0.03\n",
        "stress = 4.5\ntime = 0.03\n", "stress = 4.5, time = 0.03\n", "Done at 12:30:05\n",
        "2024-03-01\n", "12-100\n"}) {
    CAPTURE(output);
    CHECK(!lone_result(programs::ResultReader().read(output)));
  }
}

TEST_CASE("later results must look like the first", "[programs]") {
  programs::ResultReader reader({}, {"steel", "brass"});
  CHECK(lone_result(reader.read("steel stress = 4.5\n")) == 4.5);
  CHECK(reader.name() == "stress");
  CHECK(lone_result(reader.read("retries: 2\nbrass stress = 5\n")) == 5.0);
  CHECK(!lone_result(reader.read("steel diverged at step 12\n")));
  CHECK(!lone_result(reader.read("12\n")));
}

TEST_CASE("--output takes the word after the last whole label", "[programs]") {
  const auto read = [](const char* label, const char* output) {
    return lone_result(programs::ResultReader({label}).read(output));
  };
  CHECK(read("stress", "stress 1\nstress = 4.5 MPa\nmax_stress = 9\nstress2: 7\n") == 4.5);
  CHECK(read("stress", R"({"stress": 4.5, "time": 3})") == 4.5);
  CHECK(read("v(out)", "v(out)=4.5\n") == 4.5);
  CHECK(read("peak load", "peak load: 1.0-108\n") == 1e-108);
  for (const char* output : {"stress = 1\nstress = ****\n", "stress\n4.5\n", "stress = 1,100.5\n",
                             "stress(3) = 5\n", "stress < 5\n", "strain = 4.5\n"}) {
    CAPTURE(output);
    CHECK(!read("stress", output));
  }
}

TEST_CASE("a run keeps those of its outputs that it prints", "[programs]") {
  programs::ResultReader reader({"gain", "phase", "q"});
  CHECK(reader.read("q=3 gain=1\nphase: 2\n").values == programs::RunValues{1, 2, 3});
  CHECK(reader.read("gain = ***\nq = 3\n").values == programs::RunValues{{}, {}, 3});
  CHECK(reader.read("nothing 4\n").has_failed());
}

TEST_CASE("braces that name no input are copied, unless they nearly do", "[programs]") {
  const auto filled = [](const char* written) {
    return programs::Pattern(written, {"load", "x"}, "in.txt").filled({"40", "0.5"});
  };
  CHECK(filled(R"({"a": {"load": {load}}})") == R"({"a": {"load": 40}})");
  CHECK(filled("U\n{\n  v {x};\n}\n") == "U\n{\n  v 0.5;\n}\n");
  CHECK(filled("${HOME} ${i} {} {1} {{other}} }} {x: 1}") ==
        "${HOME} ${i} {} {1} {{other}} }} {x: 1}");
  CHECK(filled("{{load}} {{y}} {load}") == "{load} {y} 40");
  for (const char* slip : {"\n{Load}", "\n{ load }", "\n{lod}", "\n{laod}", "\n{load:.3f}"}) {
    CHECK_ERROR("in.txt, line 2", filled(slip));
  }
}

TEST_CASE("no outage is held against a point, and every point's own failure is", "[programs]") {
  using programs::Fault;
  bq::Random random(GENERATE(range(0, 200)));
  constexpr Index count = 40;
  const auto jobs = static_cast<std::size_t>(1 + random() % 6);
  const auto is_bad = [](double point) { return static_cast<int>(point) % 7 == 3; };
  const Fault own_fault = random() % 2 == 0 ? Fault::point : Fault::unsure;
  // One that looks like the points' fault lasts for good, and one that does not may end.
  const auto outage_fault = static_cast<Fault>(std::array{0, 2, 3}[random() % 3]);
  const auto outage_start = static_cast<int>(5 + random() % 20);
  const auto outage_end =
      outage_fault == Fault::point ? 1000 : outage_start + static_cast<int>(random() % 12);

  programs::Dispatcher dispatcher(std::nullopt, true);
  for (Index point = 0; point < count; ++point) {
    dispatcher.add(vec(static_cast<double>(point)));
  }
  dispatcher.expect_more(false);
  std::vector<programs::Task> running;
  std::vector<programs::EndedRun> recorded;
  for (int time = 0; !dispatcher.is_idle(); ++time) {
    REQUIRE(time < 4 * count);
    for (std::optional<programs::Task> task;
         running.size() < jobs && (task = dispatcher.start());) {
      running.push_back(*task);
    }
    std::swap(running[random() % running.size()], running.back());
    programs::EndedRun run{running.back(), time, 0, {.values = {running.back().point[0]}}};
    running.pop_back();
    if (time >= outage_start && time < outage_end) {
      run.result = {.failure = "outage", .fault = outage_fault};
    } else if (is_bad(run.task.point[0])) {
      run.result = {.failure = "own", .fault = own_fault};
    }
    const std::vector<programs::EndedRun> settled = dispatcher.finish(run);
    recorded.insert(recorded.end(), settled.begin(), settled.end());
  }
  if (!dispatcher.obstacle()) {
    const std::vector<programs::EndedRun> last = dispatcher.last_failures();
    recorded.insert(recorded.end(), last.begin(), last.end());
    CHECK(std::ssize(recorded) == count);
  }
  std::map<double, int> rows;
  for (const programs::EndedRun& run : recorded) {
    CHECK(run.result.has_failed() == is_bad(run.task.point[0]));
    CHECK(++rows[run.task.point[0]] == 1);
  }
}
