test('output', executable('output_test', 'output_test.c', dependencies: [support_dep, io_dep]),
  env: test_env, suite: 'io')

io_python = import('python').find_installation(
  modules: ['numpy', 'PIL', 'png', 'tifffile', 'astropy'], required: get_option('tests'))
if not io_python.found()
  subdir_done()
endif

io_convert = executable('io_convert', 'convert.c', dependencies: [io_dep, common_dep])
foreach name : ['read', 'write', 'values', 'fits', 'stacks', 'photographs', 'replacing', 'samples',
                'damage', 'limits']
  test(name, io_python, args: ['-B', files('test_@0@.py'.format(name))],
    env: test_env + {'IO_CONVERT': io_convert.full_path()}, depends: io_convert,
    suite: name == 'limits' ? ['io', 'unsanitized'] : 'io', timeout: 60)
endforeach
