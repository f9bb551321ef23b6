if not is_variable('basecast_tool')
  subdir_done()
endif

test(
  'test_fast_paths',
  executable(
    'test_fast_paths',
    'test_fast_paths.c',
    objects: basecast_tool.extract_objects(tool_digits_sources),
    include_directories: [test_includes, private_includes],
    link_with: [support, static_basecast_csv, static_basecast],
    dependencies: [tool_dep, cmocka_dep, lib_deps],
  ),
  suite: 'cli',
  timeout: 300,
)

test(
  'test_csv_library',
  executable(
    'test_csv_library',
    'test_csv_library.c',
    include_directories: test_includes,
    link_with: support,
    dependencies: [tool_dep, cmocka_dep],
  ),
  suite: 'cli',
)

if has_pytest
  foreach name : ['test_tables', 'test_times', 'test_commands', 'test_report', 'test_panels', 'test_cases', 'test_backtests', 'test_backtest_faults']
    test(
      name,
      python,
      args: pytest_args + files(name + '.py'),
      env: test_env + {
        'BASECAST_TOOL': basecast_tool.full_path(),
        'BASECAST_SANITIZERS': get_option('b_sanitize'),
      },
      depends: basecast_tool,
      suite: 'cli',
      timeout: 300,
    )
  endforeach
endif
