// Usage: bquad-fuzz TARGET [LIBFUZZER_OPTIONS...]. It keeps its inputs in the folder TARGET.corpus.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>

#include "fuzz/target.hpp"

namespace {

const fuzz::Target* chosen_target = nullptr;

/// Writes the target's seeds and words where libFuzzer reads them, and returns its options.
std::vector<std::string> prepared_options(const fuzz::Target& target) {
  const std::string corpus = target.name + ".corpus";
  std::filesystem::create_directories(corpus);
  for (std::size_t i = 0; i < target.seeds.size(); ++i) {
    std::ofstream(corpus + "/seed" + std::to_string(i), std::ios::binary) << target.seeds[i];
  }
  std::ofstream words(target.name + ".words");
  words << "# Words for libFuzzer\n" << std::hex << std::setfill('0');
  for (const std::string& word : target.words) {
    words << '"';
    for (const unsigned char byte : word) {
      words << "\\x" << std::setw(2) << int{byte};
    }
    words << "\"\n";
  }
  return {corpus,
          "-dict=" + target.name + ".words",
          "-max_len=" + std::to_string(fuzz::longest_input),
          "-verbosity=0",
          "-print_funcs=0",
          "-print_final_stats=1"};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::string name = *count > 1 ? (*arguments)[1] : "";
  const auto found = std::find_if(fuzz::targets().begin(), fuzz::targets().end(),
                                  [&](const fuzz::Target* each) { return each->name == name; });
  if (found == fuzz::targets().end()) {
    std::cerr << "name one of the files in tests/fuzz/targets, without its ending\n";
    std::exit(2);
  }
  chosen_target = *found;
  static std::vector<std::string> options = prepared_options(*chosen_target);
  static std::vector<char*> all{(*arguments)[0]};
  for (std::string& option : options) {
    all.push_back(option.data());
  }
  all.insert(all.end(), *arguments + 2, *arguments + *count);
  *count = static_cast<int>(all.size());
  *arguments = all.data();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen_target->check(std::string(data, size));
  return 0;
}
