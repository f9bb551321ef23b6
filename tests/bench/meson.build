# The verdict's error rates; its first lines give the usage.
executable(
  'verdict_rates',
  'verdict_rates.c',
  include_directories: [public_includes, test_includes],
  link_with: [support, tested_library],
  dependencies: [cmocka_dep, lib_deps],
)

# What streams and monitors cost. A few monitors are enough to check that they restore.
test('monitors', executable('monitors', 'monitors.c', dependencies: [basecast_dep, m_dep]), args: '20', suite: 'slow', timeout: 300)

# The C side of the benchmark. tests/bench/run builds the target `bench`, and does the timing.
gsl_dep = dependency('gsl', required: false)
if not gsl_dep.found() or host_machine.system() != 'linux'
  subdir_done()
endif

posix = '-D_XOPEN_SOURCE=700'
bench_programs = [
  executable('time_calls', 'time_calls.c', 'series.c', c_args: posix, dependencies: [basecast_dep, gsl_dep]),
  executable('time_defaults', 'time_defaults.c', 'series.c', dependencies: basecast_dep),
  executable('count_memory', 'count_memory.c', 'series.c', dependencies: basecast_dep),
  executable('peak_memory', 'peak_memory.c', c_args: posix),
]
alias_target('bench', bench_programs, get_variable('basecast_tool', []))
