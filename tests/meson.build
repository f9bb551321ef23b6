cmocka_dep = dependency('cmocka', required: get_option('tests'))
if not cmocka_dep.found()
  subdir_done()
endif

test_env = {
  'BASECAST_SHARED': get_option('shared_dir'),
  'BASECAST_FIXTURES': meson.current_source_dir() / 'fixtures',
}
test_includes = include_directories('.')
support = static_library(
  'support',
  'support/check.c', 'support/competition.c', 'support/fitted.c', 'support/models.c',
  'support/runs.c', 'support/shared.c', 'support/twin.c',
  include_directories: [public_includes, test_includes],
  dependencies: cmocka_dep,
)

tested_library = libbasecast.get_static_lib()
if get_option('test_single_header')
  tested_library = static_library(
    'single',
    ['consumers/implementation.c', single_header],
    dependencies: lib_deps,
    # As a host would compile it: in the compiler's own dialect, which fuses multiply-adds.
    c_args: '-ffp-contract=fast',
    override_options: 'c_std=none',
  )
endif

# Each takes a second, and minutes under an emulator.
slow_tests = ['test_auto', 'test_smoothing_reference', 'test_summary', 'test_verdict_rates']

# core/ sees only the public header; unit/ may include the library's own headers.
test_sources = [
  'core/test_auto.c', 'core/test_edges.c', 'core/test_ewma.c', 'core/test_extremes.c',
  'core/test_false_wins.c', 'core/test_faults.c', 'core/test_grid.c', 'core/test_intermittent.c',
  'core/test_interval_scores.c', 'core/test_intervals.c', 'core/test_m4_methods.c',
  'core/test_medians.c', 'core/test_models.c', 'core/test_panel.c', 'core/test_properties.c',
  'core/test_reference.c', 'core/test_refusals.c', 'core/test_seasonal_adjustment.c',
  'core/test_significance.c', 'core/test_significance_reference.c', 'core/test_sliding.c',
  'core/test_smoothing_reference.c', 'core/test_snapshots.c', 'core/test_summary.c',
  'core/test_summary_format.c', 'core/test_threads.c', 'core/test_twins.c', 'core/test_verdict.c',
  'core/test_verdict_edges.c', 'core/test_verdict_rates.c',
  'unit/test_confidence_set.c', 'unit/test_distributions.c', 'unit/test_exact_sum.c',
  'unit/test_median_paths.c', 'unit/test_minimize.c', 'unit/test_queue.c', 'unit/test_select.c',
  'unit/test_smoother.c', 'unit/test_thread_start.c',
]
foreach source : test_sources
  name = fs.stem(source)
  inside = source.startswith('unit')
  test(
    name,
    executable(
      name,
      source,
      c_args: inside ? lib_args : [],
      include_directories: [public_includes, test_includes] + (inside ? [private_includes] : []),
      link_with: [support, inside ? libbasecast.get_static_lib() : tested_library],
      dependencies: [cmocka_dep, lib_deps],
    ),
    env: test_env,
    suite: [inside ? 'unit' : 'core'] + (name in slow_tests ? ['slow'] : []),
    timeout: 300,
  )
endforeach

# For the folders whose tests are written with pytest.
has_pytest = python.found() and run_command(python, '-c', 'import pytest', check: false).returncode() == 0
pytest_args = ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider']

# A sanitized or coverage build has other symbols than the one that is shipped, and needs a runtime.
is_plain = get_option('b_sanitize') == 'none' and not get_option('b_coverage')

foreach folder : ['cli', 'python', 'bench', 'fuzz', 'abi', 'project']
  subdir(folder)
endforeach
