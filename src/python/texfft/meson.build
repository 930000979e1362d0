package_files = files(
  '__init__.py',
  '_arguments.py',
  '_backend.py',
  '_context.py',
  '_devices.py',
  '_execute.py',
  '_fft.py',
  '_library.py',
  '_lower.py',
  '_memory.py',
  '_transforms.py',
  'py.typed',
)

package_install = {}
if get_option('wheel')
  python = import('python').find_installation(pure: false)
  python.install_sources(package_files, subdir: 'texfft')
  package_install = {'install': true, 'install_dir': python.get_install_dir() / 'texfft'}
endif

# ctypes loads it, so it suits every Python, and abi3 in its name tags the wheel so.
python_package = [shared_module('libtexfft.abi3', bridge_sources,
  name_prefix: '',
  name_suffix: 'so',
  dependencies: internal_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: export_args,
  kwargs: package_install)]
foreach file : package_files
  python_package += import('fs').copyfile(file)
endforeach
alias_target('python', python_package)
