#include "bindings.hpp"
// After Python's header.
#include <nanobind/stl/filesystem.h>

#include <bquad/save.hpp>
#include <sstream>

namespace bindings {

void bind_saving(nb::module_& module) {
  using Path = std::filesystem::path;
  module.def(
      "save",
      [](const bq::Surrogate& fitted, const Path& path, const std::string& notes) {
        bq::save(fitted, path, {notes});
      },
      Unlocked());
  module.def(
      "load",
      [](const Path& path, std::size_t memory_budget, const std::optional<Measure>& measure) {
        return bq::load(path, {memory_budget, measure});
      },
      "path"_a, "memory_budget"_a, "measure"_a.none(), Unlocked());
  module.def(
      "saved_notes", [](const Path& path) { return bq::saved_notes(path); }, Unlocked());
  module.def(
      "to_text",
      [](const bq::Surrogate& fitted) {
        std::ostringstream text;
        bq::save(fitted, text);
        return text.str();
      },
      Unlocked());
  // A pickle is trusted, so the fit keeps its own budget.
  module.def(
      "from_text",
      [](const std::string& text, const std::optional<Measure>& measure) {
        std::istringstream stream(text);
        return bq::load(stream, {std::numeric_limits<std::size_t>::max(), measure});
      },
      "text"_a, "measure"_a.none(), Unlocked());
}

}  // namespace bindings
