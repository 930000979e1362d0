fragment_tests = {
  'pieces': [],
  'schedule': case_dep,
  'classic': [],
  'plans': [],
  'transforms': verify_dep,
}
foreach name, extra_dep : fragment_tests
  test(name, executable('test_' + name, 'test_' + name + '.c',
      dependencies: [support_dep, extra_dep]),
    env: test_env, suite: 'fragment', timeout: 300)
endforeach
