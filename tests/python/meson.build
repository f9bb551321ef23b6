# A sanitized library cannot be loaded into a plain interpreter.
if not has_pytest or get_option('b_sanitize') != 'none' or meson.is_cross_build()
  subdir_done()
endif
if run_command(python, '-c', 'from typing import Self', check: false).returncode() != 0
  message('The Python package needs Python 3.11, so its tests are left out')
  subdir_done()
endif

table_host = executable('table_host', 'table_host.c', dependencies: basecast_dep)

tool = is_variable('basecast_tool') ? [basecast_tool] : []

test(
  'python',
  python,
  args: pytest_args + [meson.current_source_dir()],
  env: test_env + {
    'BASECAST_LIBRARY': libbasecast.get_shared_lib().full_path(),
    'BASECAST_TABLE_HOST': table_host.full_path(),
    'BASECAST_TOOL': tool.length() > 0 ? tool[0].full_path() : '',
    'PYTHONPATH': meson.project_source_root() / 'examples' / 'python',
  },
  depends: [libbasecast.get_shared_lib(), table_host, tool],
  suite: 'python',
  timeout: 600,
)
