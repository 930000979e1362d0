test('cases', executable('test_cases', 'test_cases.c', dependencies: [support_dep, verify_dep]),
  suite: 'verify', env: test_env)
test('checker', executable('test_checker', 'test_checker.c',
    dependencies: [support_dep, verify_dep],
    link_args: '-Wl,--wrap=texfft_execute'),
  suite: 'verify', env: test_env)
test('program', find_program('python3'), args: [files('test_program.py'), texfft_verify],
  suite: 'verify', env: test_env, timeout: 60)

# The same program, which also hands its shaders to the validator.
dumping_verify = executable('texfft-verify-dumping',
  objects: texfft_verify.extract_all_objects(recursive: false),
  dependencies: [support_dep, verify_dep, arguments_dep])
# Compiling is nearly all of the cost, and small cases have small shaders.
foreach name, arguments : {
  'quick': ['--quick'],
  'random': ['--random', '6', '--max-values', '64'],
  'random with low limits': ['--random', '6', '--max-values', '2048', '--low-limits'],
}
  test(name, dumping_verify, args: arguments, suite: 'verify', env: test_env, timeout: 120)
endforeach
