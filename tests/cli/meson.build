foreach name : ['arrays', 'batch', 'parse', 'pipeline']
  test('cli-' + name, executable(name, name + '.c', dependencies: [cli_dep, support_dep]),
    env: test_env, suite: 'cli')
endforeach

# The distribution's Python may have the reference libraries when the user's own does not.
foreach candidate : ['python3', '/usr/bin/python3']
  cli_python = import('python').find_installation(candidate,
    modules: ['astropy', 'numpy', 'PIL', 'scipy', 'skimage', 'tifffile'],
    required: false)
  if cli_python.found()
    break
  endif
endforeach
if cli_python.found()
  foreach name : ['arrays', 'batch', 'metadata', 'pictures', 'replacing', 'usage', 'values', 'volumes']
    test('texfft-' + name, cli_python,
      args: ['-B', files('test_' + name + '.py')],
      depends: [texfft_cli, texfft_completion, texfft_man_page],
      env: test_env + {'TEXFFT': texfft_cli.full_path()},
      suite: 'cli',
      timeout: 300)
  endforeach
elif get_option('tests').enabled()
  error('The tests of texfft need Python with Astropy, NumPy, Pillow, SciPy, scikit-image and tifffile.')
endif
