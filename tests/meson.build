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
  run_command(list_files, 'support/*.c', check: true).stdout().split(),
  include_directories: [public_includes, test_includes],
  dependencies: cmocka_dep,
)

tested_library = static_basecast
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
slow_tests = [
  'test_auto',
  'test_holes',
  'test_monitor_rates',
  'test_refits',
  'test_smoothing_reference',
  'test_spoiled',
  'test_summary',
  'test_verdict_rates',
]

# core/ sees only the public header; unit/ may include the library's own headers.
test_sources = []
foreach folder : ['core', 'unit']
  test_sources += run_command(list_files, folder / 'test_*.c', check: true).stdout().split()
endforeach
foreach source : test_sources
  name = fs.stem(source)
  if name == 'test_thread_start' and not has_threads
    continue
  endif
  inside = source.startswith('unit')
  test(
    name,
    executable(
      name,
      source,
      c_args: inside ? lib_args : [],
      include_directories: [public_includes, test_includes] + (inside ? [private_includes] : []),
      link_with: [support, inside ? static_basecast : tested_library],
      dependencies: [cmocka_dep, lib_deps],
    ),
    env: test_env,
    suite: [inside ? 'unit' : 'core'] + (name in slow_tests ? ['slow'] : []),
    timeout: 300,
  )
endforeach

if is_static_only
  subdir_done()
endif

# For the folders whose tests are written with pytest.
has_pytest = python.found() and run_command(python, '-c', 'import pytest', check: false).returncode() == 0
pytest_args = ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider']

# A sanitized or coverage build has other symbols than the one that is shipped, and needs a runtime.
is_plain = get_option('b_sanitize') == 'none' and not get_option('b_coverage')

foreach folder : ['cli', 'python', 'bench', 'fuzz', 'abi', 'project', 'report']
  subdir(folder)
endforeach
