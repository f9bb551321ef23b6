sources = files(
  'base/abi.c', 'base/codec.c', 'base/crew.c', 'base/error.c', 'base/memory.c', 'base/text.c',
  'catalog/catalog.c', 'catalog/create.c', 'catalog/name.c', 'catalog/roster_methods.c',
  'catalog/roster_metrics.c', 'catalog/run.c', 'catalog/wrap.c',
  'forecaster/answers.c', 'forecaster/forecaster.c', 'forecaster/model.c', 'forecaster/running.c',
  'forecaster/snapshot.c',
  'learned/auto.c', 'learned/choose.c', 'learned/empirical.c', 'learned/misses.c', 'learned/pool.c',
  'methods/adida.c', 'methods/adjusted.c', 'methods/comb.c', 'methods/constant.c',
  'methods/croston.c', 'methods/cycle.c', 'methods/damped.c', 'methods/digest.c', 'methods/drift.c',
  'methods/ewma.c', 'methods/expanding_mean.c', 'methods/expanding_median.c', 'methods/holt.c',
  'methods/intermittent.c', 'methods/lag.c', 'methods/latest.c', 'methods/longer_period.c',
  'methods/method.c', 'methods/naive2.c', 'methods/rolling_mean.c', 'methods/rolling_median.c',
  'methods/season.c', 'methods/ses.c', 'methods/sliding.c', 'methods/sliding_digests.c',
  'methods/smoother.c', 'methods/smoother_fit.c', 'methods/theta.c', 'methods/tracing.c',
  'methods/trend.c', 'methods/tsb.c', 'methods/window.c',
  'metrics/arrays.c', 'metrics/metric.c', 'metrics/score.c', 'metrics/totals.c',
  'stats/distributions.c', 'stats/exact_sum.c', 'stats/middle.c', 'stats/minimize.c',
  'stats/queue.c', 'stats/scan.c', 'stats/select.c',
  'verdict/bootstrap.c', 'verdict/compare.c', 'verdict/comparison.c', 'verdict/confidence_set.c',
  'verdict/contrast.c', 'verdict/decision.c', 'verdict/diagnosis.c', 'verdict/diebold_mariano.c',
  'verdict/differential.c', 'verdict/loss.c', 'verdict/sample.c', 'verdict/summary.c',
  'verdict/summary_format.c', 'verdict/summary_merge.c', 'verdict/summary_read.c',
  'walk/columns.c', 'walk/grid.c', 'walk/job.c', 'walk/ledger.c', 'walk/plan.c', 'walk/result.c',
  'walk/stepwise.c', 'walk/tally.c', 'walk/walk.c',
)

# Compiled once for each instruction set; base/cpu.h chooses among them at run time.
kernel_sources = files(
  'methods/expanding_kernel.c', 'methods/latest_kernel.c', 'methods/rolling_mean_kernel.c',
  'methods/rolling_median_insertion_kernel.c', 'methods/rolling_median_tile_kernel.c',
  'methods/smoother_kernel.c',
  'metrics/totals_kernel.c',
  'stats/autocovariance_kernel.c', 'stats/scan_kernel.c', 'stats/signs_kernel.c',
  'stats/sorted_kernel.c',
  'verdict/bootstrap_kernel.c', 'verdict/loss_kernel.c',
)

private_includes = include_directories('.')
lib_deps = [m_dep, dependency('threads')]
is_windows = host_machine.system() == 'windows'
lib_args = is_windows ? [] : ['-DBASECAST_API=__attribute__((visibility("default")))']

# For madvise().
lib_args += '-D_DEFAULT_SOURCE'

# gcc would clear small structs with `rep stos`, whose start-up shows in the cost of a short series.
lib_args += cc.get_supported_arguments(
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

# The rest of -O3, and padding before jumps, add a fifth to the size and little to the speed.
if get_option('optimization') == '3'
  lib_args += ['-O2'] + cc.get_supported_arguments(
    '-ftree-vectorize',
    '-fvect-cost-model=dynamic',
    '-fpeel-loops',
    '-fno-align-jumps',
  )
endif

kernel_objects = []
foreach name, set : instruction_sets
  flags = ['-DBC_ISA=' + name]
  foreach feature : set['features']
    flags += '-m' + feature
  endforeach
  kernel_objects += static_library(
    'kernels_' + name,
    kernel_sources,
    c_args: lib_args + flags,
    include_directories: [public_includes, private_includes],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

version_script = meson.current_source_dir() / 'basecast.map'
libbasecast = both_libraries(
  'basecast',
  sources,
  objects: kernel_objects,
  c_args: lib_args,
  include_directories: [public_includes, private_includes],
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: host_machine.system() == 'darwin' ? [] : ['-Wl,--version-script=' + version_script],
  link_depends: version_script,
  version: meson.project_version(),
  install: not is_built_in,
)

basecast_dep = declare_dependency(
  link_with: is_built_in ? libbasecast.get_static_lib() : libbasecast.get_shared_lib(),
  include_directories: public_includes,
)
meson.override_dependency('basecast', basecast_dep)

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

foreach name : ['basecast-config.cmake', 'basecast-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'major': meson.project_version().split('.')[0],
      'libdir': get_option('prefix') / get_option('libdir'),
      'includedir': get_option('prefix') / get_option('includedir'),
      'link_suffix': {'windows': 'dll.a', 'darwin': 'dylib'}.get(host_machine.system(), 'so'),
    },
    install_dir: get_option('libdir') / 'cmake' / 'basecast',
  )
endforeach
