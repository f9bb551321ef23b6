project(
  'basecast',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'cpp_std=c++11', 'warning_level=3', 'buildtype=release'],
)

cc = meson.get_compiler('c')
m_dep = cc.find_library('m', required: false)
public_includes = include_directories('include')
python = find_program(get_option('python'), required: get_option('tests'))
fs = import('fs')

# Fused multiply-adds appear only where the source asks for them, so that results repeat.
add_project_arguments(
  cc.get_supported_arguments(
    '-ffp-contract=off',
    '-fno-math-errno',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
  ),
  language: 'c',
)

install_headers('include/basecast.h')
subdir('lib')
subdir('examples')
subdir('tests')
