foreach name : ['relay', 'schedule', 'shapes']
  test(name, executable(name + '_test', name + '_test.c', dependencies: [support_dep, verify_dep]),
    suite: 'compute', env: test_env, timeout: 180)
endforeach
