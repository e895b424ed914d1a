// A profile as a document to change. Users' comments, and sections that are not changed, stay.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "everyfloat.h"

namespace everyfloat {

class ProfileFile {
 public:
  // Each throws Error, with the line at fault. `origin` names the text in that message.
  static ProfileFile Parse(std::string_view text, const std::string& origin);
  static ProfileFile Read(const std::string& path);
  // For a file that is about to be replaced: empty if there is none, or it holds nothing.
  static ProfileFile ReadIfAny(const std::string& path);

  // Makes sure that the CPU has a section. A new one has the comment beside its key.
  void AddCpu(const std::string& cpu, std::string_view comment);
  // Gives the CPU's function and tier this line, or with an empty one, leaves it to the default.
  void SetPick(const std::string& cpu, const std::string& function, ef_accuracy accuracy,
               const std::string& line);

  // Takes the other's sections, and returns the CPUs whose picks that changed.
  std::vector<std::string> Merge(const ProfileFile& other);

  std::vector<std::string> Cpus() const;
  std::string Text() const;

 private:
  struct Line {
    std::string text;
    std::string slot;  // "<function> <tier>", if the line is a pick.
    std::string pick;  // What the line says, without its spacing and comment.
  };
  struct Section {
    std::string comments;  // Those above it.
    std::string opening;
    std::vector<Line> lines;
    std::string closing = "end";

    std::map<std::string, std::string> Picks() const;
  };

  std::map<std::string, Section> sections_;
  std::string last_comments_;
};

// Whether the file is meant as a profile rather than a result: it does not open as JSON does. A
// pipe cannot be looked into, and is taken for a result.
bool IsProfile(const std::string& path);

// Joins machines' profiles into `out`, and keeps the other CPUs that `out` already has. Of two
// sections for one CPU the later wins. Returns what to tell the user.
std::string MergeProfiles(const std::vector<std::string>& paths, const std::string& out);

}  // namespace everyfloat
