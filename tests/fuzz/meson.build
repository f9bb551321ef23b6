if not get_option('fuzz')
  subdir_done()
endif

foreach source : ['fuzz_backtest.c', 'fuzz_calls.c', 'fuzz_names.c', 'fuzz_snapshot.c', 'fuzz_table.c']
  name = fs.stem(source)
  if name == 'fuzz_table'
    linked = declare_dependency(
      compile_args: '-D_XOPEN_SOURCE=700',
      link_with: [static_basecast_csv, static_basecast],
      include_directories: public_includes,
      dependencies: lib_deps,
    )
  else
    linked = declare_dependency(
      link_with: [support, libbasecast.get_static_lib()],
      include_directories: [public_includes, test_includes],
      dependencies: lib_deps,
    )
  endif
  executable(name, source, dependencies: linked, link_args: '-fsanitize=fuzzer')
endforeach
