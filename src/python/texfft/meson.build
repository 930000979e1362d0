package_files = files(
  '__init__.py',
  '_arguments.py',
  '_backend.py',
  '_context.py',
  '_devices.py',
  '_execute.py',
  '_fft.py',
  '_frames.py',
  '_library.py',
  '_lower.py',
  '_memory.py',
  '_pictures.py',
  '_task.py',
  '_transforms.py',
  'py.typed',
)

package_install = {}
if get_option('wheel')
  python = import('python').find_installation(pure: false)
  python.install_sources(package_files, subdir: 'texfft')
  package_install = {'install': true, 'install_dir': python.get_install_dir() / 'texfft'}
endif

libraries = {'libtexfft': bridge_sources}
if jansson_dep.found()
  libraries += {'librecipe': recipe_sources}
endif

# ctypes loads them, so they suit every Python, and abi3 in their names tags the wheel so.
python_package = []
foreach name, sources : libraries
  python_package += shared_module(name + '.abi3', sources,
    name_prefix: '',
    name_suffix: 'so',
    dependencies: imaging_dep,
    gnu_symbol_visibility: 'hidden',
    link_args: export_args,
    kwargs: package_install)
endforeach
foreach file : package_files
  python_package += import('fs').copyfile(file)
endforeach
alias_target('python', python_package)
