// Adds a result to a history folder.
#pragma once

#include <optional>
#include <string>

namespace everyfloat::results {

struct RecordOptions {
  std::string folder;
  std::optional<std::string> commit;   // Else the result's own, else HEAD.
  std::optional<std::string> message;  // Else git's.
};

struct Recorded {
  std::string path;
  bool is_new;
};

// A file is named for its commit and contents and appears whole, so writers need no lock.
Recorded Record(const std::string& result_path, const RecordOptions& options);

}  // namespace everyfloat::results
