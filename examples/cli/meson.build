csv_dep = cc.find_library('csv', has_headers: 'csv.h', required: get_option('tool'))
posix = get_option('tool').require(
  host_machine.system() != 'windows',
  error_message: 'the tool needs a POSIX system',
)
tool_built = csv_dep.found() and posix.allowed()
if not tool_built
  subdir_done()
endif

# The reader, which the fuzz target and the tests of its fast paths compile too.
tool_reader_sources = files(
  'common.c',
  'read/calendar.c',
  'read/columns.c',
  'read/dates.c',
  'read/headings.c',
  'read/ids.c',
  'read/marks.c',
  'read/names.c',
  'read/numbers.c',
  'read/panel.c',
  'read/records.c',
  'read/survey.c',
  'read/table.c',
  'read/times.c',
)
tool_dep = declare_dependency(
  compile_args: '-D_XOPEN_SOURCE=700',
  include_directories: include_directories('.'),
  dependencies: [basecast_dep, csv_dep, m_dep],
)
tool_digits_source = files('show/digits.c')

basecast_tool = executable(
  'basecast',
  tool_reader_sources,
  tool_digits_source,
  'arguments.c',
  'main.c',
  'run.c',
  'show/answer.c',
  'show/chart.c',
  'show/csv.c',
  'show/figures.c',
  'show/report.c',
  'show/sheet.c',
  'show/terminal.c',
  dependencies: tool_dep,
  install: true,
)
install_man('basecast.1')
