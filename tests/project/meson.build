if not has_pytest or meson.is_cross_build()
  subdir_done()
endif

test('sources', python, args: [pytest_args, files('test_sources.py')], suite: 'project')

# A sample is built as a user would build it, so it cannot link an instrumented library.
if is_plain and is_variable('basecast_tool')
  test(
    'samples',
    python,
    args: [pytest_args, files('test_samples.py')],
    env: {'BASECAST_BUILD': meson.project_build_root()},
    depends: [libbasecast.get_shared_lib(), libbasecast.get_static_lib(), single_header, basecast_tool],
    suite: 'project',
    timeout: 300,
  )
endif
