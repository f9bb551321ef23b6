# Every C file in the folders here, but for the companion library in csv/. A kernel is compiled once
# for each instruction set; base/cpu.h chooses among them at run time.
sources = []
kernel_sources = []

# These run once a call or less, so a release compiles them for size.
cold_sources = []
cold_prefixes = [
  'api/find_period', 'api/forecaster_create', 'api/monitor_create', 'api/registry', 'api/report',
  'api/wrap', 'backtest/result_columns', 'backtest/stand_in', 'base/codec',
  'compose/auto/auto_fit', 'compose/auto/stored', 'compose/model', 'compose/past_errors_version_1', 'inference/diagnosis',
  'verdict/decision', 'verdict/live_test', 'report/', 'stats/distributions',
  'stream/forecaster_open', 'stream/monitor_', 'stream/snapshot', 'stream/stand_in',
  'summary/log_ratios', 'summary/summary.',
  'summary/summary_format', 'summary/summary_merge', 'summary/summary_read', 'summary/table_tests',
  'table/arrow', 'table/backtest', 'table/calendar', 'table/column_facts', 'table/decimal',
  'table/frame', 'table/headings', 'table/id_checks', 'table/packed',
  'table/marks', 'table/query', 'table/questions', 'table/roles', 'table/table', 'table/wording', 'table/written',
  'verdict/breakdown', 'verdict/comparison', 'verdict/monitor_verdict', 'verdict/panel_verdict',
  'verdict/prose', 'verdict/series_verdict', 'verdict/sentences', 'verdict/warnings',
]
foreach name : run_command(list_files, '*/**/*.c', check: true).stdout().split()
  is_cold = false
  foreach prefix : cold_prefixes
    is_cold = is_cold or name.startswith(prefix)
  endforeach
  if name.endswith('_kernel.c')
    kernel_sources += files(name)
  elif is_cold
    cold_sources += files(name)
  elif not name.startswith('csv/')
    sources += files(name)
  endif
endforeach

private_includes = include_directories('.')
has_threads = get_option('threads').require(cc.check_header('pthread.h')).allowed()
threads_dep = has_threads ? dependency('threads') : declare_dependency(compile_args: '-DBASECAST_NO_THREADS')
lib_deps = [m_dep, threads_dep]
is_windows = host_machine.system() == 'windows'
lib_args = is_windows ? [] : ['-DBASECAST_API=__attribute__((visibility("default")))']

# For madvise().
lib_args += '-D_DEFAULT_SOURCE'

# gcc would clear small structs with `rep stos`, whose start-up shows in the cost of a short series.
copy_args = cc.get_supported_arguments(
  '-mmemset-strategy=vector_loop:256:noalign,libcall:-1:noalign',
  '-mmemcpy-strategy=vector_loop:256:noalign,libcall:-1:noalign',
)

wide_sets = {
  'avx2': {'lanes': 4, 'features': ['avx2', 'fma', 'bmi', 'bmi2']},
  'avx512': {
    'lanes': 8,
    'features': ['avx512f', 'avx512dq', 'avx512vl', 'avx512bw', 'fma', 'bmi', 'bmi2'],
  },
}

# MinGW's gcc misaligns AVX values on the stack, so Windows keeps to SSE2.
instruction_sets = {'baseline': {'features': []}}
if host_machine.cpu_family() == 'x86_64' and not is_windows
  instruction_sets += wide_sets
  lib_args += '-DBC_WIDE_KERNELS'
endif

# An -O in CFLAGS overrides the build type. A release gets -O2 and the parts of -O3 that pay; the
# rest of it, and padding before jumps, add a fifth to the size and little to the speed.
optimization = get_option('optimization') == '3' ? '2' : get_option('optimization')
foreach flag : get_option('c_args')
  if flag.startswith('-O')
    optimization = flag.substring(2)
  endif
endforeach
kernel_args = copy_args
other_args = copy_args
if optimization == '2'
  lib_args += ['-O2'] + cc.get_supported_arguments(
    '-ftree-vectorize',
    '-fvect-cost-model=dynamic',
    '-fno-align-jumps',
    '-fno-align-functions',
    '-fno-asynchronous-unwind-tables', # a tenth of the size; nothing may unwind through the library
  )
  kernel_args += cc.get_supported_arguments('-fpeel-loops')
  other_args += cc.get_supported_arguments(
    '-fno-align-loops',
    '-fno-inline-functions',
    '-fno-thread-jumps',
    '-fno-tree-pre',
    '-freorder-blocks-algorithm=simple',
    '--param=vect-epilogues-nomask=0',
  )
endif

part_settings = {
  'include_directories': [public_includes, private_includes],
  'dependencies': lib_deps,
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}
part_objects = [
  static_library(
    'cold',
    cold_sources,
    c_args: optimization == '2' ? lib_args + cc.first_supported_argument('-Oz', '-Os') : lib_args,
    kwargs: part_settings,
  ).extract_all_objects(recursive: false),
]
foreach name, set : instruction_sets
  flags = ['-DBC_ISA=' + name]
  # Beside the wide kernels, the baseline ones serve only processors from before 2013.
  if name == 'baseline' and instruction_sets.keys().length() > 1 and optimization == '2'
    flags += '-Os'
  endif
  foreach feature : set['features']
    flags += '-m' + feature
  endforeach
  part_objects += static_library(
    'kernels_' + name,
    kernel_sources,
    c_args: lib_args + kernel_args + flags,
    kwargs: part_settings,
  ).extract_all_objects(recursive: false)
endforeach

version_script = meson.current_source_dir() / 'basecast.map'
link_args = cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions')
if host_machine.system() != 'darwin'
  link_args += '-Wl,--version-script=' + version_script
endif
# Packed relocations need glibc 2.36 where the library runs, and a wheel may go to an older system.
glibc_minor = cc.get_define('__GLIBC_MINOR__', prefix: '#include <stdlib.h>')
if glibc_minor != '' and glibc_minor.to_int() >= 36 and not get_option('wheel')
  link_args += cc.get_supported_link_arguments('-Wl,-z,pack-relative-relocs')
endif

library_settings = {
  'sources': sources,
  'objects': part_objects,
  'c_args': lib_args + other_args,
  'include_directories': [public_includes, private_includes],
  'dependencies': lib_deps,
  'gnu_symbol_visibility': 'hidden',
  'link_args': link_args,
  'link_depends': version_script,
  'install': not is_built_in,
}

# A wheel cannot hold symbolic links, so its library has no version in its name.
if get_option('wheel')
  package_dir = wheel_python.get_install_dir(pure: false) / 'basecast'
  shared_library('basecast', install_dir: package_dir, kwargs: library_settings)
  subdir_done()
endif

if is_static_only
  libbasecast = static_library('basecast', kwargs: library_settings)
  static_basecast = libbasecast
else
  libbasecast = both_libraries('basecast', version: meson.project_version(), kwargs: library_settings)
  static_basecast = libbasecast.get_static_lib()
endif

basecast_dep = declare_dependency(
  link_with: is_built_in or is_static_only ? static_basecast : libbasecast.get_shared_lib(),
  include_directories: public_includes,
)
meson.override_dependency('basecast', basecast_dep)

if fs.exists('csv/meson.build') and not is_static_only
  subdir('csv')
endif

wide_arguments = []
foreach name, set : wide_sets
  wide_arguments += '@0@=@1@:@2@'.format(name, set['lanes'], ','.join(set['features']))
endforeach
single_header = custom_target(
  output: 'basecast_single.h',
  input: 'single_header.py',
  depfile: 'basecast_single.d',
  command: [find_program('python3', native: true), '@INPUT@', '@OUTPUT@', '@DEPFILE@', wide_arguments],
  build_by_default: not meson.is_subproject(),
)

if is_built_in
  subdir_done()
endif

install_headers('../include/basecast.h')

import('pkgconfig').generate(
  libbasecast,
  description: 'Baseline forecasts, and whether a model beats them',
)

shared_suffix = {'windows': 'dll.a', 'darwin': 'dylib'}.get(host_machine.system(), 'so')
foreach name : ['basecast-config.cmake', 'basecast-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'major': meson.project_version().split('.')[0],
      'libdir': get_option('prefix') / get_option('libdir'),
      'includedir': get_option('prefix') / get_option('includedir'),
      'link_suffix': is_static_only ? 'a' : shared_suffix,
      'has_threads': has_threads.to_int(),
      'pointer_bytes': cc.sizeof('void *'),
    },
    install_dir: get_option('libdir') / 'cmake' / 'basecast',
  )
endforeach
