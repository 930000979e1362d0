bench_sources = files('compare.c', 'edit.c', 'fragment.c', 'groups.c', 'options.c',
  'planning.c', 'probe.c', 'probe_cosine.c', 'random.c', 'report.c', 'texture.c', 'timing.c',
  'transfer.c', 'with_texfft.c', 'workload.c')
bench_deps = [arguments_dep, case_dep, imaging_dep]

bench_fftw = dependency('fftw3f', required: get_option('fftw'))
bench_fftw_threads = cc.find_library('fftw3f_threads', required: get_option('fftw'))
have_fftw = bench_fftw.found() and bench_fftw_threads.found()
if have_fftw
  bench_sources += files('with_fftw.c')
  bench_deps += [bench_fftw, bench_fftw_threads]
endif

fftw_flag = '-DBENCH_HAVE_FFTW=@0@'.format(have_fftw.to_int())
plain_bench_dep = declare_dependency(
  link_with: static_library('bench', bench_sources,
    c_args: [fftw_flag, '-DBENCH_HAVE_CUDA=0', '-DBENCH_HAVE_VKFFT=0'],
    dependencies: bench_deps),
  dependencies: bench_deps)
bench_dep = plain_bench_dep

# The toolkit is where nvidia_toolkit says, or else among the system's libraries.
cuda_path = get_option('nvidia_toolkit')
cuda_deps = []
have_cuda = true
foreach name : ['cudart', 'cufft', 'nvrtc', 'cuda']
  cuda_library = cc.find_library(name, required: false,
    dirs: [cuda_path / 'lib64', cuda_path / 'lib64' / 'stubs'])
  if not cuda_library.found()
    cuda_library = cc.find_library(name, required: get_option('cuda'))
  endif
  have_cuda = have_cuda and cuda_library.found() and get_option('cuda').allowed()
  cuda_deps += cuda_library
endforeach
if have_cuda
  cuda_headers = declare_dependency(compile_args: '-isystem' + cuda_path / 'include')
  bench_sources += [files('cuda_memory.c', 'cuda_multiply.c', 'with_cufft.c'),
    embed.process('multiply.cu')]
  bench_deps += [cuda_deps, cuda_headers]
  have_vkfft = cc.has_header('vkFFT.h')
  if have_vkfft
    bench_sources += files('with_vkfft.c')
  endif
  bench_dep = declare_dependency(
    link_with: static_library('bench_cuda', bench_sources,
      c_args: [fftw_flag, '-DBENCH_HAVE_CUDA=1',
        '-DBENCH_HAVE_VKFFT=@0@'.format(have_vkfft.to_int())],
      dependencies: bench_deps),
    dependencies: bench_deps)
endif

texfft_bench = executable('texfft-bench', 'main.c', dependencies: bench_dep, install: true)
# The manual is written on the build machine, which may have CUDA's toolkit but no driver.
manuals += {'texfft-bench': {'syntax': 'bench_syntax', 'template': files('texfft-bench.1.in'),
  'dependencies': plain_bench_dep}}
