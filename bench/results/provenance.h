// Which commit a recorded run measured. The run's own file is kept unchanged, so this stands
// beside it: RUN.json has RUN.commit, which holds lines of a key, a space and a value.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace everyfloat::results {

struct Provenance {
  std::string commit;
  std::string subject;
  int64_t committed = 0;  // Seconds since 1970, or 0 if git did not know the commit.
  int64_t depth = 0;      // How many commits lead up to it. A rebase gives many the same second.
  int64_t recorded = 0;   // Microseconds since 1970.
};

// Asks the git repository of the working directory, if there is one.
std::optional<Provenance> LookUpCommit(const std::string& revision);

void WriteProvenance(const std::filesystem::path& run, const Provenance& provenance);
// Nothing, for a file that was put in the folder by hand.
std::optional<Provenance> ReadProvenance(const std::filesystem::path& run);

}  // namespace everyfloat::results
