test('base', executable('base_test', 'base_test.c', dependencies: support_dep),
  env: test_env, suite: 'base')
test('system', executable('system_test', 'system_test.c', c_args: '-D_GNU_SOURCE',
    dependencies: support_dep),
  env: test_env, suite: 'base')
