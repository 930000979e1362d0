io_libraries = [
  dependency('libpng'),
  dependency('zlib'),
  dependency('libjpeg'),
  dependency('libtiff-4', version: '>=4.5'),
  dependency('cfitsio'),
  dependency('expat'),
  dependency('jansson'),
  dependency('stb', include_type: 'system'),
  cc.find_library('gif', has_headers: ['gif_lib.h']),
]

io_dep = declare_dependency(
  link_with: static_library('io',
    'access.c', 'array.c', 'axes.c', 'encoding.c', 'exif.c', 'failure.c', 'finite.c', 'fit.c',
    'format.c', 'gzip.c', 'input.c', 'memory.c', 'metadata.c', 'move.c', 'npy.c', 'order.c',
    'orientation.c', 'output.c', 'picture.c', 'read.c', 'reorder.c', 'samples.c', 'tags.c',
    'values.c', 'write.c', 'xml.c',
    'fits/cards.c', 'fits/numbers.c', 'fits/read.c', 'fits/streams.c', 'fits/tiles.c',
    'fits/units.c', 'fits/write.c',
    'photo/animation.c', 'photo/bmp.c', 'photo/gif.c', 'photo/hdr.c', 'photo/jpeg.c',
    'photo/png_read.c', 'photo/png_rows.c', 'photo/png_write.c', 'photo/pnm.c', 'photo/stb.c',
    'photo/tga.c',
    'tiff/carry.c', 'tiff/geo.c', 'tiff/imagej.c', 'tiff/ome.c', 'tiff/page.c', 'tiff/read.c',
    'tiff/shaped.c', 'tiff/stack.c', 'tiff/tiff.c', 'tiff/write.c',
    # O_TMPFILE and MADV_HUGEPAGE, where they exist; an inline lrint(); vectorised row loops
    # at -O2. Not -ftree-vectorize, with which GCC 12 makes wrong code at -O1.
    c_args: ['-D_GNU_SOURCE',
      cc.get_supported_arguments('-fno-math-errno', '-fvect-cost-model=cheap')],
    dependencies: [internal_dep, io_libraries]),
  dependencies: internal_dep)
