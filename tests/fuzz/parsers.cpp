// A libFuzzer target for the parsers. Any input must be read or refused with std::invalid_argument.

#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

#include "inputs/specs.hpp"
#include "region/geojson.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string text(data, size);
  try {
    const programs::MeasureSpec spec =
        programs::parse_measure(programs::parse_assignment(text).value);
    static_cast<void>(spec.marginal.cdf(0.5));
  } catch (const std::invalid_argument&) {
  }

  try {
    static_cast<void>(programs::geojson_region(text));
  } catch (const std::invalid_argument&) {
  }

  static const int file = memfd_create("table", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) {
    std::abort();
  }
  try {
    programs::Table table("/proc/self/fd/" + std::to_string(file));
    std::vector<programs::Index> columns(table.names().size());
    std::iota(columns.begin(), columns.end(), 0);
    if (!columns.empty() && !table.read_all(columns).allFinite()) {
      std::abort();
    }
  } catch (const std::invalid_argument&) {
  }
  return 0;
}
