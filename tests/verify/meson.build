test('cases', executable('test_cases', 'test_cases.c', dependencies: [support_dep, verify_dep]),
  suite: 'verify', env: test_env)
test('checker', executable('test_checker', 'test_checker.c',
    dependencies: [support_dep, verify_dep],
    link_args: '-Wl,--wrap=texfft_execute'),
  suite: 'verify', env: test_env)
test('program', find_program('python3'), args: [files('test_program.py'), texfft_verify],
  suite: 'verify', env: test_env, timeout: 60)

# Compiling is nearly all of the cost, and small cases have small shaders.
foreach name, arguments : {
  'quick': ['--quick'],
  'random': ['--random', '8', '--max-values', '64'],
  'random with low limits': ['--random', '8', '--max-values', '2048', '--low-limits'],
}
  test(name, texfft_verify, args: arguments, suite: 'verify', env: test_env, timeout: 120)
endforeach

# Every default case, and one in so many of the lengths to 2048. The fragment engine shares its
# shaders between lengths, and so affords more. They would take many minutes under the sanitizers.
foreach engine, shards : {'fragment': ['1/16', '1/16'], 'compute': ['1/80', '1/24']}
  foreach name, arguments : {
    'default': [],
    'lengths': ['--full', '--group', 'every-length', '--shard', shards[0]],
    'cosine lengths': ['--full', '--group', 'every-cosine', '--shard', shards[1]],
  }
    test(name + ', ' + engine, texfft_verify, args: ['--engine', engine] + arguments,
      suite: ['verify', 'unsanitized'], env: test_env, timeout: 600)
  endforeach
endforeach
