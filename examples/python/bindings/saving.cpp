#include "bindings.hpp"
// After Python's header.

#include <bquad/save.hpp>
#include <sstream>

namespace bindings {
namespace {

using Path = std::string;

/// Each name ends with `kind`. `load` takes a path or a stream, and the options.
template <class Fit, class Load>
void bind_storage(nb::module_& module, const std::string& kind, Load load) {
  module.def(("save" + kind).c_str(),
             [](const Fit& fitted, const Path& path, const std::string& notes) {
               bq::save(fitted, path, {notes});
             },
             Unlocked());
  module.def(
      ("load" + kind).c_str(),
      [load](const Path& path, std::size_t memory_budget, const std::optional<Measure>& measure) {
        return load(path, {memory_budget, measure});
      },
      "path"_a, "memory_budget"_a, "measure"_a.none(), Unlocked());
  module.def(("to_text" + kind).c_str(),
             [](const Fit& fitted) {
               std::ostringstream text;
               bq::save(fitted, text);
               return text.str();
             },
             Unlocked());
  // A pickle is trusted, so the fit keeps its own budget.
  module.def(("from_text" + kind).c_str(),
             [load](const std::string& text, const std::optional<Measure>& measure) {
               std::istringstream stream(text);
               return load(stream, {std::numeric_limits<std::size_t>::max(), measure});
             },
             "text"_a, "measure"_a.none(), Unlocked());
}

}  // namespace

void bind_saving(nb::module_& module) {
  bind_storage<bq::Surrogate>(module, "", [](auto& source, const bq::LoadOptions& options) {
    return bq::load(source, options);
  });
  bind_storage<bq::Outputs>(module, "_outputs", [](auto& source, const bq::LoadOptions& options) {
    return bq::load_outputs(source, options);
  });
  module.def(
      "holds_outputs", [](const Path& path) { return bq::holds_outputs(path); }, Unlocked());
  module.def(
      "saved_notes", [](const Path& path) { return bq::saved_notes(path); }, Unlocked());
}

}  // namespace bindings
