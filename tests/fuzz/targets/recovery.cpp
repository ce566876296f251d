#include "runner/records/recovery.hpp"
#include "fuzz/target.hpp"

namespace fuzz::recovery {
namespace {

const std::string header = "a,value,bquad_run,bquad_seconds,bquad_status\n";
const std::string journal =
    header + "0.5,0.25,1,0.011,ok\n0.75,failed,3,2.001,exit status 1\n0.25,0.0625,2,0.009,ok\n";

bool check(const std::string& input) {
  for (const auto moment : {programs::Moment::on_opening, programs::Moment::during_campaign}) {
    const auto repair_of = [&](const std::string& table, const std::string& known) {
      return programs::repair_of(table, known, {{"a"}, {"value"}}, moment, "runs.csv");
    };
    const auto repair = unless_refused([&] { return repair_of(input, journal); });
    if (!repair) {
      return false;
    }
    const std::string cut = input.substr(repair->kept);
    expect(cut == repair->torn + std::string(cut.size() - repair->torn.size(), '\0') &&
               cut.find_first_of("\r\n") == std::string::npos,
           "no whole line is cut, and what is cut is named");
    const std::string repaired = input.substr(0, repair->kept) + repair->added;
    expect(repaired.ends_with('\n') || repaired.ends_with('\r'), "a row can be appended");
    const programs::Repair again = repair_of(repaired, journal);
    expect(again.kept == repaired.size() && again.restored_rows == 0 && again.last_number >= 2,
           "every run of the journal is in the repaired table");
  }
  return true;
}

const Target target("recovery", check,
                    {journal, header + "0.5,0.25,1,0.011,ok\n0.1,0.01\n0.75,fai",
                     header + "\"0.25\",0.0625,2,9e-3,ok\r\n" + std::string(20, '\0')},
                    {"\n", "\r\n", ",", "\"", "ok", std::string(1, '\0')});

}  // namespace
}  // namespace fuzz::recovery
