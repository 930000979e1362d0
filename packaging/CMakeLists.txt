# texfft @VERSION@, as written by its tools/bundle. In your own project:
#
#     add_subdirectory(texfft)
#     target_link_libraries(your_program PRIVATE texfft::texfft)
#
# The library is static, unless BUILD_SHARED_LIBS is set. It installs nothing.
cmake_minimum_required(VERSION 3.16)
project(texfft VERSION @VERSION@ LANGUAGES C)

add_library(texfft
  @SOURCES@)
add_library(texfft::texfft ALIAS texfft)
# Before the host's folders, which may have a base/error.h or a gl/state.h of their own.
target_include_directories(texfft BEFORE PUBLIC include PRIVATE src)
target_compile_definitions(texfft PRIVATE TEXFFT_VERSION="${PROJECT_VERSION}")
set_target_properties(texfft PROPERTIES
  C_STANDARD 11
  C_STANDARD_REQUIRED ON
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL TEXFFT_BUILDING_DLL
  UNITY_BUILD OFF)

if(WIN32)
  target_sources(texfft PRIVATE src/base/system_windows.c src/gl/native/wgl.c)
  target_compile_definitions(texfft PRIVATE _USE_MATH_DEFINES)
  target_link_libraries(texfft PRIVATE gdi32 user32)
elseif(EMSCRIPTEN)
  target_sources(texfft PRIVATE src/base/system_posix.c src/gl/native/webgl.c)
  target_compile_definitions(texfft PRIVATE _XOPEN_SOURCE=700)
  target_link_options(texfft INTERFACE -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH)
else()
  find_package(Threads REQUIRED)
  target_sources(texfft PRIVATE src/base/system_posix.c)
  if(APPLE)
    target_sources(texfft PRIVATE src/gl/native/cgl.c)
  else()
    target_sources(texfft PRIVATE src/gl/native/egl.c)
  endif()
  target_compile_definitions(texfft PRIVATE _XOPEN_SOURCE=700)
  target_link_libraries(texfft PUBLIC m PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(texfft PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
