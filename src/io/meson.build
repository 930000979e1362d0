io_libraries = [
  dependency('libpng'),
  dependency('zlib'),
  dependency('libjpeg'),
  dependency('libtiff-4', version: '>=4.5'),
  dependency('cfitsio'),
  dependency('stb', include_type: 'system'),
]

io_dep = declare_dependency(
  link_with: static_library('io',
    'array.c', 'axes.c', 'encoding.c', 'fits_cards.c', 'fits_units.c', 'metadata.c', 'move.c', 'values.c', 'failure.c', 'finite.c', 'fit.c', 'format.c', 'gzip.c', 'imagej.c', 'input.c',
    'memory.c', 'orientation.c', 'output.c', 'picture.c', 'read.c', 'reorder.c', 'samples.c', 'write.c',
    'bmp.c', 'fits.c', 'gif.c', 'hdr.c', 'jpeg.c', 'npy.c', 'png.c', 'png_rows.c', 'pnm.c',
    'stb.c', 'tga.c', 'tiff.c', 'tiff_page.c', 'tiff_read.c', 'tiff_write.c',
    # O_TMPFILE and MADV_HUGEPAGE, where they exist; an inline lrint(); vectorised row loops.
    c_args: ['-D_GNU_SOURCE', cc.get_supported_arguments('-fno-math-errno', '-ftree-vectorize')],
    dependencies: [internal_dep, io_libraries]),
  dependencies: internal_dep)
