test(
  'test_other_releases',
  executable(
    'test_other_releases',
    'test_other_releases.c',
    include_directories: test_includes,
    link_with: support,
    dependencies: [basecast_dep, cmocka_dep, m_dep],
  ),
  suite: 'abi',
)

if has_pytest and is_plain and host_machine.system() == 'linux' and not meson.is_cross_build()
  test(
    'abi',
    python,
    args: [pytest_args, files('test_abi.py')],
    env: {
      'BASECAST_LIBRARY': libbasecast.get_shared_lib().full_path(),
      'BASECAST_ARCHIVE': libbasecast.get_static_lib().full_path(),
      'BASECAST_VERSION': meson.project_version(),
    },
    depends: [libbasecast.get_shared_lib(), libbasecast.get_static_lib()],
    suite: 'abi',
    timeout: 120,
  )
endif
