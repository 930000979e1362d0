foreach name : ['math', 'transforms']
  test(name, executable(name + '_test', name + '_test.c', dependencies: support_dep),
    env: test_env, suite: 'math')
endforeach
