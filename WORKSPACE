workspace(name = "everyfloat")

load("//third_party:repositories.bzl", "everyfloat_repositories")

everyfloat_repositories()
