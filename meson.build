project(
  'basecast',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'cpp_std=c++11', 'warning_level=3', 'buildtype=release'],
)

cc = meson.get_compiler('c')
m_dep = cc.find_library('m', required: false)
public_includes = include_directories('include')
python = find_program(get_option('python'), native: true, required: get_option('tests'))
fs = import('fs')

# Prints the files of the calling folder that match a pattern.
list_files = [
  find_program('python3', native: true),
  '-c',
  '''import os, pathlib, sys
folder = pathlib.Path(os.environ["MESON_SOURCE_ROOT"], os.environ["MESON_SUBDIR"])
print(*sorted(file.relative_to(folder).as_posix() for file in folder.glob(sys.argv[1])))''',
]

# Fused multiply-adds appear only where the source asks for them, so that results repeat.
add_project_arguments(
  cc.get_supported_arguments(
    '-ffp-contract=off',
    '-fno-math-errno',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wno-pass-failed', # clang may decline to unroll a loop, as under a sanitizer
  ),
  language: 'c',
)

# The x87 unit rounds twice, which would give other results than every other processor.
if host_machine.cpu_family() == 'x86'
  add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# A parent project that links basecast statically has nothing of ours to install.
is_built_in = meson.is_subproject() and get_option('default_library') == 'static'

# WebAssembly has no shared libraries.
is_static_only = host_machine.cpu_family().startswith('wasm')

if get_option('wheel')
  wheel_python = import('python').find_installation()
endif

subdir('lib')
if get_option('wheel')
  subdir('examples/python')
elif not meson.is_subproject()
  subdir('examples')
  subdir('tests')
endif
