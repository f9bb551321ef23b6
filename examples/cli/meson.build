get_option('tool').require(
  host_machine.system() != 'windows',
  error_message: 'the tool needs a POSIX system',
)
tool_built = is_variable('basecast_csv_dep')
if not tool_built
  subdir_done()
endif

tool_dep = declare_dependency(
  compile_args: '-D_XOPEN_SOURCE=700',
  include_directories: include_directories('.'),
  dependencies: [basecast_csv_dep, libcsv_dep, m_dep],
)
tool_digits_sources = files('common.c', 'show/digits.c')

basecast_tool = executable(
  'basecast',
  tool_digits_sources,
  'arguments.c',
  'data.c',
  'main.c',
  'run.c',
  'show/columns.c',
  'show/csv.c',
  'show/forecasts.c',
  'show/report.c',
  'show/summary.c',
  dependencies: tool_dep,
  install: true,
)
install_man('basecast.1')
