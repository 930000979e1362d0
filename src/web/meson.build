# Emscripten 4 exports its memory only on request, and Debian 12's warns of that request.
web_exports = 'GL,ccall,UTF8ToString' + (cc.version().version_compare('>=4') ? ',HEAPU8' : '')

# Each build is an ES module whose default export makes an instance, for runtime.js.
web_link_args = [
  '--no-entry',
  '-sMODULARIZE',
  '-sEXPORT_ES6',
  '-sENVIRONMENT=web',
  '-sFILESYSTEM=0',
  '-sDYNAMIC_EXECUTION=0',
  '-sMIN_WEBGL_VERSION=2',
  '-sMAX_WEBGL_VERSION=2',
  '-sALLOW_MEMORY_GROWTH',
  '-sTOTAL_STACK=5MB', # Later versions give 64 KiB, and descreening has frames of over 20.
  '-sEXPORTED_FUNCTIONS=_malloc,_free,_texfft_last_error,_texfft_version,_texfft_plan_destroy,_texfft_context_destroy',
  '-sEXPORTED_RUNTIME_METHODS=' + web_exports,
]

executable('texfft-core', 'binding.c', dependencies: internal_dep, link_args: web_link_args)
