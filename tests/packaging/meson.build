# Most of these build the project afresh, so a plain `meson test` leaves them out, and also
# zink, whose Vulkan driver few machines have.
add_test_setup('quick', exclude_suites: ['packaging', 'zink'], is_default: true)

foreach name : ['Install', 'Archive', 'Subproject', 'Bundle', 'WithoutEgl', 'WithoutWindow']
  test(name.to_lower(), import('python').find_installation(),
    args: ['-B', files('test_packaging.py'), name],
    env: test_env + {'BUILD_ROOT': meson.project_build_root()},
    suite: 'packaging', timeout: 600)
endforeach
