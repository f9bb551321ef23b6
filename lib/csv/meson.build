# libbasecast-csv, the companion that reads CSV files. It needs libcsv, utf8proc and iconv.
libcsv_dep = cc.find_library('csv', has_headers: 'csv.h', required: get_option('tool'))
utf8proc_dep = cc.find_library('utf8proc', has_headers: 'utf8proc.h', required: get_option('tool'))
if not libcsv_dep.found() or not utf8proc_dep.found() or is_windows
  subdir_done()
endif

csv_sources = files(run_command(list_files, '*.c', check: true).stdout().split())
csv_deps = [libcsv_dep, utf8proc_dep, dependency('iconv'), m_dep]

# libbasecast exports none of its own helpers, so the companion has a copy of those that it uses.
csv_helpers = files(
  '../base/abi.c',
  '../base/error.c',
  '../base/memory.c',
  '../base/text.c',
  '../table/backtest_names.c',
  '../table/civil.c',
  '../table/column_facts.c',
  '../table/headings.c',
  '../table/id_checks.c',
  '../table/names.c',
  '../table/roles.c',
  '../table/time_text.c',
)
csv_settings = {
  'c_args': lib_args,
  'include_directories': [public_includes, private_includes],
  'gnu_symbol_visibility': 'hidden',
  'install': not is_built_in,
}
static_basecast_csv = static_library(
  'basecast-csv',
  csv_sources,
  dependencies: csv_deps,
  pic: true,
  kwargs: csv_settings,
)
csv_script = meson.current_source_dir() / 'basecast-csv.map'
shared_basecast_csv = shared_library(
  'basecast-csv',
  csv_helpers,
  objects: static_basecast_csv.extract_all_objects(recursive: false),
  dependencies: [basecast_dep, csv_deps],
  link_args: host_machine.system() == 'darwin' ? [] : ['-Wl,--version-script=' + csv_script],
  link_depends: csv_script,
  version: meson.project_version(),
  build_by_default: not is_built_in,
  kwargs: csv_settings,
)

basecast_csv_dep = declare_dependency(
  link_with: is_built_in ? static_basecast_csv : shared_basecast_csv,
  dependencies: basecast_dep,
)
meson.override_dependency('basecast-csv', basecast_csv_dep)

if not is_built_in
  install_headers('../../include/basecast_csv.h')
  import('pkgconfig').generate(
    name: 'basecast-csv',
    description: 'Reads a CSV file as a table of basecast',
    libraries: ['-L${libdir}', '-lbasecast-csv'],
    libraries_private: ['-lcsv', '-lutf8proc'],
    requires: 'basecast = ' + meson.project_version(),
  )
endif
