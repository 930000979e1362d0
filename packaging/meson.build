# What pkg-config and CMake need to find an installed texfft.
import('pkgconfig').generate(libtexfft,
  description: 'Fast Fourier transforms inside an OpenGL context')
if system == 'emscripten'
  subdir_done()
endif

prefix = get_option('prefix')
shared_folder = prefix / get_option(system == 'windows' ? 'bindir' : 'libdir')
foreach name : ['texfftConfig.cmake', 'texfftConfigVersion.cmake']
  configure_file(input: name + '.in', output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'POINTER_BYTES': cc.sizeof('void *'),
      'INCLUDEDIR': prefix / get_option('includedir'),
      'LIBDIR': prefix / get_option('libdir'),
      'SHARED': shared_folder / import('fs').name(libtexfft.full_path()),
      'IMPLIB': cc.get_argument_syntax() == 'msvc' ? 'texfft.lib' : 'libtexfft.dll.a',
    },
    install_dir: get_option('libdir') / 'cmake' / 'texfft')
endforeach
