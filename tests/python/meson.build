foreach candidate : ['python3', '/usr/bin/python3']
  package_python = import('python').find_installation(candidate,
    modules: ['numpy', 'pytest', 'scipy'], required: false)
  if package_python.found()
    break
  endif
endforeach
if not package_python.found()
  assert(not get_option('tests').enabled(),
    'The tests of the Python package need NumPy, SciPy and pytest.')
  subdir_done()
endif

package_env = test_env + {
  'PYTHONPATH': meson.project_build_root() / 'src' / 'python',
  'PYTHONDONTWRITEBYTECODE': '1',
  'PYTEST_DISABLE_PLUGIN_AUTOLOAD': '1',
  'TEXFFT': texfft_cli.full_path(),
}
pytest = ['-m', 'pytest', '-q', '-p', 'no:cacheprovider']

foreach name : ['backend', 'dask', 'pictures', 'runtime', 'transforms']
  test('python-' + name, package_python,
    args: [pytest, files('test_@0@.py'.format(name))],
    depends: [python_package, texfft_cli],
    env: package_env,
    suite: ['python', 'unsanitized'],
    timeout: 200)
endforeach

# Both take minutes, so they run once, with the other tests that a plain `meson test` leaves out.
test('python-install', package_python,
  args: [pytest, files('test_install.py')],
  env: package_env,
  suite: 'packaging',
  timeout: 600)
test('python-scipy', package_python,
  args: [files('scipy_suite.py'), '-q'],
  depends: python_package,
  env: package_env,
  suite: 'packaging',
  priority: 10,
  timeout: 900)
