foreach name : ['plan', 'kernels', 'driver']
  test('compute-' + name,
    executable(name + '_test', name + '_test.c', dependencies: [support_dep, verify_dep]),
    suite: 'compute', env: test_env, timeout: 240)
endforeach
