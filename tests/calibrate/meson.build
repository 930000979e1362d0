test('calibrate', executable('calibrate_test', 'calibrate_test.c',
    dependencies: [support_dep, calibrate_dep]),
  suite: 'calibrate', env: test_env, timeout: 120)
