"""Text files, built into a program."""

def embed(name, files):
    """A library whose header NAME.h holds each file as a std::string_view.

    Args:
      name: the library's name.
      files: from the name of a constant in namespace everyfloat, to a file's label.
    """
    steps = ["printf '#pragma once\\n#include <string_view>\\nnamespace everyfloat {\\n'"]
    steps.append("echo 'using std::string_view_literals::operator\"\"sv;'")
    for constant, label in files.items():
        steps.append("printf 'inline constexpr auto %s = R\"embedded('" % constant)
        steps.append("cat $(location %s)" % label)
        steps.append("echo ')embedded\"sv;'")
    native.genrule(
        name = name + "_header",
        srcs = files.values(),
        outs = [name + ".h"],
        cmd = "{ %s; echo '}'; } > $@" % "; ".join(steps),
    )
    native.cc_library(name = name, hdrs = [name + ".h"])
