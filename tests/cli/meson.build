if not is_variable('basecast_tool')
  subdir_done()
endif

test(
  'test_fast_paths',
  executable(
    'test_fast_paths',
    'test_fast_paths.c',
    objects: basecast_tool.extract_objects(tool_reader_sources, tool_digits_source),
    include_directories: test_includes,
    link_with: support,
    dependencies: [tool_dep, cmocka_dep],
  ),
  suite: 'cli',
  timeout: 300,
)

if has_pytest
  foreach name : ['test_tables', 'test_times', 'test_commands', 'test_report', 'test_panels']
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
