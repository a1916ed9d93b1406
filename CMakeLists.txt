# Builds mxnet._core.kernels._native. Where it cannot be built, the package installs without it.
cmake_minimum_required(VERSION 3.20)
project(regluon LANGUAGES NONE)

option(REGLUON_REQUIRE_NATIVE "Fail if the native kernels cannot be built" OFF)

macro(skip_native reason)
  if(REGLUON_REQUIRE_NATIVE)
    message(FATAL_ERROR "The native kernels cannot be built: ${reason}.")
  endif()
  message(WARNING "Installing without the native kernels: ${reason}. Regluon will use PyTorch's.")
  return()
endmacro()

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  unset(CMAKE_CXX_COMPILER CACHE) # so that a compiler installed later is found
  skip_native("no working C++ compiler was found")
endif()
enable_language(CXX)
if(WIN32 OR NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  skip_native("they need GCC or Clang on Linux or macOS")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)
  skip_native("they need GCC 9 or later")
endif()

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_Development.Module_FOUND)
  skip_native("Python's header files were not found (on Debian, install python3-dev)")
endif()
execute_process(
  COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  skip_native("nanobind is not installed")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(csrc "${PROJECT_SOURCE_DIR}/src/mxnet/_core/kernels/csrc")
file(GLOB shared_sources CONFIGURE_DEPENDS "${csrc}/*.cpp" "${csrc}/bindings/*.cpp")
file(GLOB kernel_sources CONFIGURE_DEPENDS "${csrc}/kernels/*.cpp")

nanobind_add_module(_native NB_STATIC NOMINSIZE ${shared_sources})
target_include_directories(_native PRIVATE "${csrc}")
target_compile_options(_native PRIVATE -O2 -Wall -Wextra)
target_link_libraries(_native PRIVATE ${CMAKE_DL_LIBS})

# Every file in kernels/ is compiled once per instruction set, into a namespace of that name.
function(add_instruction_set name)
  if(kernel_sources)
    add_library(kernels_${name} OBJECT ${kernel_sources})
    target_include_directories(kernels_${name} PRIVATE "${csrc}")
    target_compile_definitions(kernels_${name} PRIVATE REGLUON_ISA=${name})
    # Multiply-adds are fused only where the source says so: a backward pass must repeat its forward pass exactly.
    target_compile_options(kernels_${name} PRIVATE
      -O2 -Wall -Wextra -Wno-psabi -ffp-contract=off -fno-math-errno ${ARGN})
    target_link_libraries(_native PRIVATE kernels_${name})
  endif()
endfunction()

add_instruction_set(baseline)
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#ifndef __x86_64__\n#error\n#endif\nint main() {}" REGLUON_X86)
if(REGLUON_X86)
  target_compile_definitions(_native PRIVATE REGLUON_X86)
  # Assemblers older than binutils 2.36 lack AVX-VNNI.
  check_cxx_source_compiles("int main() { asm(\"{vex} vpdpbusd %ymm0, %ymm1, %ymm2\"); }" REGLUON_AVX_VNNI)
  if(REGLUON_AVX_VNNI)
    set_property(SOURCE "${csrc}/kernels/int8_tile.cpp" "${csrc}/bindings/int8.cpp"
      PROPERTY COMPILE_DEFINITIONS REGLUON_AVX_VNNI)
  endif()
  add_instruction_set(avx2 -mavx2 -mfma -mf16c)
  add_instruction_set(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mf16c)
endif()

install(TARGETS _native LIBRARY DESTINATION mxnet/_core/kernels)
