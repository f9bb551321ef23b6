if not has_pytest or not is_plain or meson.is_cross_build()
  subdir_done()
endif

report_pages = executable(
  'pages',
  'pages.c',
  include_directories: [public_includes, test_includes],
  link_with: [support, static_basecast],
  dependencies: [cmocka_dep, lib_deps],
)
test(
  'test_browser',
  python,
  args: [pytest_args, files('test_browser.py')],
  env: {'BASECAST_PAGES': report_pages.full_path()},
  depends: report_pages,
  suite: 'report',
  timeout: 300,
)
