support_dep = declare_dependency(
  link_with: static_library('support', 'support.c',
    dependencies: [test_deps, common_dep]),
  dependencies: [test_deps, common_dep])
